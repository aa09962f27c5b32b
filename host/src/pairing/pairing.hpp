#pragma once

#include <array>
#include <vector>

#include "curve/group.hpp"
#include "support/secret.hpp"

namespace optimsm::pairing {

// Every point must lie in its subgroup, and may be infinity. The constructors throw InputError if
// the curve has no G2 here.

/// What a pairing needs of a point of G2, and which is about half the work of its Miller loop.
struct Lines {
  Lines(const Curve& curve, const Sum& g2);

  SecretVector<Limb> coefficients;  // none for infinity
};

struct Pair {
  Sum g1;
  const Lines& g2;
};

/// A product of pairings, whose final exponentiation waits until it is asked whether it is one.
class Product {
 public:
  /// The pairs share the squarings of their loop.
  Product(const Curve& curve, const std::vector<Pair>& pairs);

  Product operator*(const Product& other) const;

  [[nodiscard]] bool is_one() const;

 private:
  const Curve* curve_;
  Secret<std::array<Limb, 6 * kMaxLimbs>> value_;
};

}  // namespace optimsm::pairing
