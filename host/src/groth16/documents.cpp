#include "groth16/documents.hpp"

#include <cstring>
#include <vector>

#include "support/joined.hpp"

namespace optimsm::groth16 {
namespace {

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

/// x, y and a z of 1, or 0, 1 and 0 for infinity, where a coordinate in G2 is an array itself.
std::string json_point(const Group& group, const Sum& sum) {
  const std::size_t limbs = group.info().limbs;
  std::vector<Limb> xyz(3 * limbs);
  const PointLayout plain{.big_endian = false,
                          .coordinate_bytes = static_cast<unsigned>(limbs * sizeof(Limb))};
  encode_sum(group, sum, plain, std::as_writable_bytes(std::span(xyz).first(2 * limbs)));
  xyz[all_zero(xyz) ? limbs : 2 * limbs] = 1;
  if (group.info().degree == 1) return json_array(xyz, limbs);
  std::vector<std::string> pairs;
  for (std::size_t first = 0; first < xyz.size(); first += limbs) {
    pairs.push_back(json_array(std::span(xyz).subspan(first, limbs), limbs / 2));
  }
  return "[" + joined(pairs, ", ") + "]";
}

}  // namespace

Documents to_json(const Key& key, const ProofPoints& proof, std::span<const Limb> public_values) {
  const Group& g1 = *key.a.group;
  const std::string curve = g1.curve().name() == "bn254" ? "bn128" : "bls12381";
  return {"{\"pi_a\": " + json_point(g1, proof.a) + ",\n \"pi_b\": " +
              json_point(*key.b2.group, proof.b) + ",\n \"pi_c\": " + json_point(g1, proof.c) +
              ",\n \"protocol\": \"groth16\",\n \"curve\": \"" + curve + "\"}\n",
          json_array(public_values, g1.info().scalar_limbs) + "\n"};
}

DocumentSizes room_for_json(const Curve& curve, std::uint64_t public_values) {
  constexpr std::uint64_t kCoordinates = 8;
  constexpr std::uint64_t kRestOfProof = 192;
  return {kCoordinates * decimal(curve.p()).size() + kRestOfProof,
          public_values * (decimal(curve.r()).size() + std::strlen("\"\", ")) + sizeof "[]\n"};
}

}  // namespace optimsm::groth16
