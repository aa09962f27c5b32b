#pragma once

#include <memory>
#include <span>
#include <string>

#include "groth16/circuit.hpp"

namespace optimsm::groth16 {

/// Whether α, in memory form, is the generator. Such a setup has had no contribution, and its keys
/// are mostly infinity. In any other, zeros where a point is needed are a hole in the file.
bool lacks_contribution(const Group& g1, std::span<const std::byte> alpha);

/// All its points lie in their subgroups.
struct VerifyingKey {
  Points alpha;               // one point of G1
  Points beta, gamma, delta;  // one point of G2 each
  Points ic;                  // in G1, for the constant 1 and for each public value

  [[nodiscard]] std::uint64_t public_values() const { return ic.size() - 1; }

  /// Throws InputError unless the parts belong together.
  void check() const;
};

/// A proving key. A witness is the constant 1, then the public values, then the private ones.
///
/// The first four parts lie in their subgroups, even where the others were not checked.
struct Key {
  Points fixed_g1;                         // α, β and δ
  Points fixed_g2;                         // β and δ
  Points gamma, ic;                        // as in a verifying key
  Points a, b1, b2;                        // a point for each value of a witness
  Points c;                                // one for each private value
  Points h;                                // one for each scalar of the quotient
  std::shared_ptr<const Circuit> circuit;  // null if the caller computes the quotient
  std::string name = "the key";            // for messages

  [[nodiscard]] std::uint64_t public_values() const { return a.size() - c.size() - 1; }
  [[nodiscard]] VerifyingKey verifying_key() const;

  /// Throws InputError unless the parts belong together.
  void check() const;
};

}  // namespace optimsm::groth16
