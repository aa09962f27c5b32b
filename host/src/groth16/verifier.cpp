#include "groth16/verifier.hpp"

#include <array>
#include <utility>

namespace optimsm::groth16 {
namespace {

VerifyingKey checked(VerifyingKey key) {
  key.check();
  return key;
}

}  // namespace

ProofLayout::ProofLayout(const VerifyingKey& key, std::string_view encoding, bool compressed)
    : g1(point_layout(key.alpha.group->info(), encoding, compressed)),
      g2(point_layout(key.beta.group->info(), encoding, compressed)) {}

Verifier::Verifier(VerifyingKey key, unsigned threads, Progress& progress)
    : key_(checked(std::move(key))),
      gamma_(curve(), key_.gamma.sum(0)),
      delta_(curve(), key_.delta.sum(0)),
      alpha_beta_(curve(), {{key_.alpha.sum(0), {curve(), key_.beta.sum(0)}}}),
      ic_(Bases::bare(key_.ic), reference_options(threads), progress) {}

pairing::Product Verifier::without_c(const Sum& a, const Sum& b,
                                     std::span<const Limb> public_values, const Sum& committed,
                                     Progress& progress) {
  const Group& g1 = *key_.alpha.group;
  const Outcome weighted = ic_.run(std::array{Task{public_values, 1}}, progress).front();
  const Sum x = g1.add(g1.add(key_.ic.sum(0), weighted.sum), committed);
  return alpha_beta_ * pairing::Product(curve(), {{g1.negated(a), {curve(), b}}, {x, gamma_}});
}

bool Verifier::holds(const pairing::Product& without_c, const Sum& c) const {
  return (without_c * pairing::Product(curve(), {{c, delta_}})).is_one();
}

std::optional<std::string> Verifier::objection(std::span<const std::byte> proof,
                                               const ProofLayout& layout, Records public_values,
                                               const ScalarLayout& values_layout,
                                               Progress& progress) {
  if (public_values.size() != key_.public_values()) {
    return "the key takes " + std::to_string(key_.public_values()) +
           (key_.public_values() == 1 ? " public value" : " public values") + ", not " +
           std::to_string(public_values.size());
  }
  const Group& g1 = *key_.alpha.group;
  const Workers workers{ic_.threads(), progress};
  std::string decoding;
  const auto take = [&](const char* name, const Group& group, const PointLayout& its) {
    decoding = std::string("the proof's point ") + name;
    const Records record{proof.first(its.bytes()), its.bytes()};
    proof = proof.subspan(its.bytes());
    return decode_points(group, record, its, Validation::kSubgroup, workers).sum(0);
  };
  try {
    const ProofPoints points{take("A", g1, layout.g1), take("B", *key_.beta.group, layout.g2),
                             take("C", g1, layout.g1)};
    decoding.clear();
    const LimbBuffer values = decode_scalars(g1, public_values, values_layout, workers);
    if (holds(without_c(points.a, points.b, values.limbs, Sum{}, progress), points.c))
      return std::nullopt;
  } catch (const RejectedValue& error) {
    if (decoding.empty()) decoding = "public value " + std::to_string(error.rejection.index);
    return decoding + " " + std::string(describe(error.rejection.fault));
  }
  return "the proof fails the pairing check with this key and these public values";
}

}  // namespace optimsm::groth16
