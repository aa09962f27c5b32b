#pragma once

#include <array>
#include <cstddef>

namespace optimsm {

/// Gives an element of the field `F` the interface of Lanes, so that one source serves both.
template <class F>
struct OneLane : F {
  using Element = F;
  struct Mode {};
  static constexpr std::size_t kWidth = 1;

  template <class Places = std::array<F*, 1>>
  void load(const Places& places) {
    static_cast<F&>(*this) = *places[0];
  }

  template <class Places = std::array<F*, 1>>
  void store(const Places& places) const {
    *places[0] = *this;
  }
};

}  // namespace optimsm
