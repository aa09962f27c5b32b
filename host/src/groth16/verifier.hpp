#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/encodings.hpp"
#include "engine/engine.hpp"
#include "groth16/key.hpp"
#include "pairing/pairing.hpp"

namespace optimsm::groth16 {

/// A and C in G1, and B in G2.
struct ProofPoints {
  Sum a, b, c;
};

/// How the points of a proof lie in bytes: A, B and C, one after another.
struct ProofLayout {
  ProofLayout(const VerifyingKey& key, std::string_view encoding, bool compressed);

  [[nodiscard]] std::size_t bytes() const { return 2 * g1.bytes() + g2.bytes(); }

  PointLayout g1, g2;
};

/// Checks proofs against one key. Any threads may call it at once.
class Verifier {
 public:
  /// Throws InputError unless the key's parts belong together.
  Verifier(VerifyingKey key, unsigned threads, Progress& progress);

  // A proof holds if e(A, B) = e(α, β) e(x, γ) e(C, δ), where x is the sum of 1 and the public
  // values times their points. A prover has C last, so the check is in two steps. The points lie in
  // their subgroups, and there is a value for each of the key's.

  /// e(-A, B) e(α, β) e(x + committed, γ). In plain Groth16 `committed` is infinity.
  [[nodiscard]] pairing::Product without_c(const Sum& a, const Sum& b,
                                           std::span<const Limb> public_values,
                                           const Sum& committed, Progress& progress);

  [[nodiscard]] bool holds(const pairing::Product& without_c, const Sum& c) const;

  /// Why a proof that nobody has checked is invalid, if it is. It has layout.bytes() bytes.
  [[nodiscard]] std::optional<std::string> objection(std::span<const std::byte> proof,
                                                     const ProofLayout& layout,
                                                     Records public_values,
                                                     const ScalarLayout& values_layout,
                                                     Progress& progress);

  [[nodiscard]] const VerifyingKey& key() const { return key_; }

 private:
  [[nodiscard]] const Curve& curve() const { return key_.alpha.group->curve(); }

  VerifyingKey key_;
  pairing::Lines gamma_, delta_;
  pairing::Product alpha_beta_;
  Engine ic_;
};

}  // namespace optimsm::groth16
