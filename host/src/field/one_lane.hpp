#pragma once

#include <array>
#include <cstddef>

namespace optimsm {

/// Gives an element of the field `F` the interface of Lanes, so that one source serves both.
template <class F>
struct OneLane : F {
  struct Mode {};
  static constexpr std::size_t kWidth = 1;

  void load(const std::array<F*, 1>& places) { static_cast<F&>(*this) = *places[0]; }
  void store(const std::array<F*, 1>& places) const { *places[0] = *this; }
};

}  // namespace optimsm
