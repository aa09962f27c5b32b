#include "groth16/readers.hpp"

#include <algorithm>

#include "groth16/holes.hpp"
#include "support/files.hpp"

namespace optimsm::groth16 {
namespace {

Buffer<std::byte> contents(const iden3::Input& input, iden3::Array array, std::size_t stride,
                           Progress& progress, Contents kind = Contents::kPublic) {
  constexpr std::size_t kPiece = std::size_t{1} << 22;
  Buffer<std::byte> bytes(array.count * stride, kind);
  for (std::size_t done = 0; done < bytes.span().size(); done += kPiece) {
    progress.advance(0);
    const std::span rest = bytes.span().subspan(done);
    input.read(array.offset + done, rest.first(std::min(kPiece, rest.size())));
  }
  return bytes;
}

/// A zkey whose headers have been read.
class Zkey {
 public:
  Zkey(const std::string& path, Workers workers)
      : file_(path),
        input_(iden3::Input::of(file_)),
        header_(iden3::read_groth16_zkey(input_)),
        workers_(workers) {}

  /// The parts that a verifier needs too.
  [[nodiscard]] Key start() const {
    constexpr Validation kAlways = Validation::kSubgroup;
    Key key;
    key.fixed_g1 = decode("alpha, beta and delta in G1", *header_.group, header_.fixed_g1, kAlways);
    key.fixed_g2 = decode("beta and delta in G2", *header_.g2, header_.fixed_g2, kAlways);
    key.gamma = decode("gamma", *header_.g2, header_.gamma, kAlways);
    key.ic = section("ic", *header_.group, header_.ic, kAlways);
    file_.check_unchanged();
    return key;
  }

  [[nodiscard]] Key whole(Validation validation) const {
    check_domain(header_);
    Key key = start();
    Progress& progress = workers_.progress;
    progress.expect(3 * header_.a.count + header_.c.count + header_.h.count);
    std::vector<Stretch> sets;
    const auto set = [&](const char* name, const Group& group, iden3::Array array) {
      progress.retract(array.count);
      return sets.emplace_back(Stretch{name, section(name, group, array, validation)}).points;
    };
    key.a = set("a", *header_.group, header_.a);
    key.b1 = set("b1", *header_.group, header_.b1);
    key.b2 = set("b2", *header_.g2, header_.b2);
    key.c = set("c", *header_.group, header_.c);
    key.h = set("h", *header_.group, header_.h);
    key.circuit = read_circuit(input_, header_, progress);
    key.check();
    refuse_holes(input_, header_, sets, progress, key.circuit.get());
    file_.check_unchanged();
    return key;
  }

 private:
  [[nodiscard]] Points decode(const std::string& name, const Group& group,
                              std::span<const std::byte> bytes, Validation validation) const {
    const PointLayout layout = point_layout(group.info(), "montgomery", false);
    return blaming(name, [&] {
      return decode_points(group, {bytes, layout.bytes()}, layout, validation, workers_);
    });
  }

  [[nodiscard]] Points section(const std::string& name, const Group& group, iden3::Array array,
                               Validation validation) const {
    const Buffer bytes = contents(input_, array, group.info().point_bytes(), workers_.progress);
    return decode("section " + name, group, bytes.span(), validation);
  }

  InputFile file_;
  iden3::Input input_;
  iden3::Groth16Key header_;
  Workers workers_;
};

}  // namespace

Key read_key(const std::string& zkey, Validation validation, Workers workers) {
  Key key = blaming(zkey, [&] { return Zkey(zkey, workers).whole(validation); });
  key.name = zkey;
  return key;
}

VerifyingKey read_verifying_key(const std::string& zkey, Workers workers) {
  return blaming(zkey, [&] {
    VerifyingKey key = Zkey(zkey, workers).start().verifying_key();
    key.check();
    return key;
  });
}

LimbBuffer read_witness(const iden3::Input& wtns, const Prover& prover, Progress& progress) {
  const iden3::Witness header = iden3::read_wtns(wtns);
  const Group& group = *prover.key().a.group;
  if (header.curve != &group.curve()) {
    throw InputError("is for the curve " + std::string(header.curve->name()) +
                     ", and the key for " + std::string(group.curve().name()));
  }
  prover.check_length(header.values.count);
  const unsigned width = header.value_bytes;
  const Buffer values = contents(wtns, header.values, width, progress, Contents::kSecret);
  const Workers workers{prover.threads(), progress};
  // No verifier takes a public value that is not reduced.
  const std::span shown = values.span().first(prover.key().ic.size() * width);
  decode_scalars(group, {shown, width}, {.bytes = width}, workers);
  LimbBuffer witness =
      decode_scalars(group, {values.span(), width}, {.bytes = width, .reduce = true}, workers);
  prover.check_witness(witness.limbs, progress);
  return witness;
}

LimbBuffer read_witness(const std::string& wtns, const Prover& prover, Progress& progress) {
  return blaming(wtns, [&] {
    const InputFile file(wtns);
    LimbBuffer witness = read_witness(iden3::Input::of(file), prover, progress);
    file.check_unchanged();
    return witness;
  });
}

}  // namespace optimsm::groth16
