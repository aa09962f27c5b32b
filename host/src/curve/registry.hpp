#pragma once

#include "curve/group.hpp"

namespace optimsm {

// Defined in curve_of.hpp and group_of.hpp, and compiled once, in generated translation units.

template <class C>
const Curve& curve_of();

template <class C>
const Group& group_of();

}  // namespace optimsm
