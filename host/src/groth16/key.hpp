#pragma once

#include <memory>
#include <vector>

#include "groth16/circuit.hpp"

namespace optimsm::groth16 {

/// A proving key. A witness is the constant 1, then the public values, then the private ones.
struct Key {
  Points fixed_g1;                         // α, β and δ
  Points fixed_g2;                         // β and δ
  Points a, b1, b2;                        // a point for each value of a witness
  Points c;                                // one for each private value
  Points h;                                // one for each scalar of the quotient
  std::shared_ptr<const Circuit> circuit;  // null if the caller computes the quotient

  [[nodiscard]] std::uint64_t public_values() const { return a.size() - c.size() - 1; }

  /// Throws InputError unless the parts belong together.
  void check() const;
};

}  // namespace optimsm::groth16
