#pragma once

#include <span>

#include "curve/group.hpp"

namespace optimsm::pairing {

/// A point of each group. Both must lie in their subgroups, and either may be infinity.
struct Pair {
  Sum g1, g2;
};

/// Whether the pairings of these multiply to one. Throws InputError if the curve has no G2 here.
bool product_is_one(const Curve& curve, std::span<const Pair> pairs);

}  // namespace optimsm::pairing
