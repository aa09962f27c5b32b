#include "groth16/snarkjs.hpp"

#include <algorithm>

#include "engine/encodings.hpp"
#include "support/files.hpp"
#include "support/joined.hpp"

namespace optimsm::groth16 {
namespace {

iden3::Input input_of(const InputFile& file) {
  return {file.size(), [&](std::uint64_t offset, std::size_t length) {
            std::vector<std::byte> bytes(length);
            file.read(offset, bytes);
            return bytes;
          }};
}

Buffer<std::byte> contents(const InputFile& file, iden3::Array array, std::size_t stride,
                           Contents kind = Contents::kPublic) {
  Buffer<std::byte> bytes(array.count * stride, kind);
  file.read(array.offset, bytes.span());
  return bytes;
}

/// Zeros decode as infinity, so a hole in the file shows only where no point can be that. A key
/// whose α is the generator has had no contribution, and is mostly infinity.
void refuse_holes(const Key& key) {
  std::vector<Limb> generator(key.a.group->info().point_limbs());
  Progress unwatched;
  key.a.group->progression(Limbs<1>{1}, Limbs<1>{0}, generator, {1, unwatched});
  if (std::ranges::equal(key.fixed_g1.at(0), generator)) return;

  const auto scan = [](const std::string& name, const Points& points, const auto& is_used) {
    for (std::uint64_t i = 0; i < points.size(); ++i) {
      if (!is_used(i) || !all_zero(points.at(i))) continue;
      throw InputError("section " + name + ": point " + std::to_string(i) +
                       " is infinity, although the circuit uses it: the file is damaged, or has a "
                       "hole of zeros from a download that did not finish");
    }
  };
  const auto in_a = [&](std::uint64_t i) { return key.circuit->uses(0, i); };
  const auto in_b = [&](std::uint64_t i) { return key.circuit->uses(1, i); };
  const std::uint64_t skipped = key.public_values() + 1;
  scan("a", key.a, in_a);
  scan("b1", key.b1, in_b);
  scan("b2", key.b2, in_b);
  scan("c", key.c, [&](std::uint64_t i) { return in_a(skipped + i) || in_b(skipped + i); });
  scan("h", key.h, [](std::uint64_t) { return true; });
}

std::string decimal(std::span<const Limb> value) {
  constexpr unsigned kBase = 10;
  std::vector<Limb> rest(value.begin(), value.end());
  std::string digits;
  do {
    DoubleLimb remainder = 0;
    for (std::size_t i = rest.size(); i-- > 0;) {
      remainder = remainder << kLimbBits | rest[i];
      rest[i] = low(remainder / kBase);
      remainder %= kBase;
    }
    digits.insert(digits.begin(), static_cast<char>('0' + remainder));
  } while (!all_zero(rest));
  return digits;
}

/// Integers of `limbs` limbs each, as a JSON array of strings.
std::string json_array(std::span<const Limb> values, std::size_t limbs) {
  std::vector<std::string> items;
  for (; !values.empty(); values = values.subspan(limbs)) {
    items.push_back('"' + decimal(values.first(limbs)) + '"');
  }
  return "[" + joined(items, ", ") + "]";
}

/// x, y and a z of 1, where a coordinate in G2 is an array itself.
std::string json_point(const Group& group, const Sum& sum) {
  const std::size_t limbs = group.info().limbs;
  std::vector<Limb> xyz(3 * limbs);
  const PointLayout plain{.big_endian = false,
                          .coordinate_bytes = static_cast<unsigned>(limbs * sizeof(Limb))};
  encode_sum(group, sum, plain, std::as_writable_bytes(std::span(xyz).first(2 * limbs)));
  xyz[2 * limbs] = 1;
  if (group.info().degree == 1) return json_array(xyz, limbs);
  std::vector<std::string> pairs;
  for (std::size_t first = 0; first < xyz.size(); first += limbs) {
    pairs.push_back(json_array(std::span(xyz).subspan(first, limbs), limbs / 2));
  }
  return "[" + joined(pairs, ", ") + "]";
}

}  // namespace

Key read_key(const std::string& zkey, Validation validation, Workers workers) {
  return blaming(zkey, [&] {
    const InputFile file(zkey);
    const iden3::Groth16Key header = iden3::read_groth16_zkey(input_of(file));
    const Group& g1 = *header.group;
    const Group& g2 = *header.g2;
    const auto decode = [&](const std::string& name, const Group& group, auto bytes) {
      const PointLayout layout = point_layout(group.info(), "montgomery", false);
      return blaming(name, [&] {
        return decode_points(group, {bytes, layout.bytes()}, layout, validation, workers);
      });
    };
    const auto section = [&](const std::string& name, const Group& group, iden3::Array array) {
      workers.progress.retract(array.count);
      return decode("section " + name, group,
                    contents(file, array, group.info().point_bytes()).span());
    };
    workers.progress.expect(3 * header.a.count + header.c.count + header.h.count);
    const std::size_t term_bytes = iden3::kTermPlaceBytes + g1.info().scalar_bytes();
    Key key{.fixed_g1 = decode("alpha, beta and delta in G1", g1, std::span(header.fixed_g1)),
            .fixed_g2 = decode("beta and delta in G2", g2, std::span(header.fixed_g2)),
            .a = section("a", g1, header.a),
            .b1 = section("b1", g1, header.b1),
            .b2 = section("b2", g2, header.b2),
            .c = section("c", g1, header.c),
            .h = section("h", g1, header.h),
            .circuit = read_circuit(header, contents(file, header.terms, term_bytes).span())};
    file.check_unchanged();
    key.check();
    refuse_holes(key);
    return key;
  });
}

LimbBuffer read_witness(const std::string& wtns, const Prover& prover, Progress& progress) {
  return blaming(wtns, [&] {
    const InputFile file(wtns);
    const iden3::Witness header = iden3::read_wtns(input_of(file));
    const Group& group = *prover.key().a.group;
    if (header.curve != &group.curve()) {
      throw InputError("is for the curve " + std::string(header.curve->name()) +
                       ", and the key for " + std::string(group.curve().name()));
    }
    prover.check_length(header.values.count);
    const Buffer<std::byte> values =
        contents(file, header.values, header.value_bytes, Contents::kSecret);
    file.check_unchanged();
    LimbBuffer witness =
        decode_scalars(group, {values.span(), header.value_bytes}, {.bytes = header.value_bytes},
                       {prover.threads(), progress});
    prover.check_witness(witness.limbs, progress);
    return witness;
  });
}

Documents to_json(const Key& key, const Proof& proof, std::span<const Limb> witness) {
  const Group& g1 = *key.a.group;
  const std::size_t limbs = g1.info().scalar_limbs;
  const std::string curve = g1.curve().name() == "bn254" ? "bn128" : "bls12381";
  return {"{\"pi_a\": " + json_point(g1, proof.a) + ",\n \"pi_b\": " +
              json_point(*key.b2.group, proof.b) + ",\n \"pi_c\": " + json_point(g1, proof.c) +
              ",\n \"protocol\": \"groth16\",\n \"curve\": \"" + curve + "\"}\n",
          json_array(witness.subspan(limbs, key.public_values() * limbs), limbs) + "\n"};
}

}  // namespace optimsm::groth16
