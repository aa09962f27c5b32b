#pragma once

#include <array>
#include <optional>

#include "curve/fastest_batch.hpp"

namespace optimsm {

/// The first of these points in memory form that has a coordinate out of range or is off the curve.
template <class C>
std::optional<Rejection> check_equation(std::span<const Limb> points) {
  using Base = Field<typename C::Base>;
  constexpr std::size_t kLimbs = C::kInfo.point_limbs();
  constexpr std::size_t kElements = kLimbs / Base::kLimbs;
  constexpr std::size_t kRun = 64;
  const auto is_in_range = [&](std::size_t point) {
    for (std::size_t i = point * kElements; i < (point + 1) * kElements; ++i) {
      if (!Base::in_range(load_limbs<Base::kLimbs>(points, i))) return false;
    }
    return true;
  };

  const std::size_t count = points.size() / kLimbs;
  std::array<Affine<C>, kRun> finite;
  std::array<std::size_t, kRun> indices{};
  for (std::size_t next = 0; next < count;) {
    if (!is_in_range(next)) return Rejection{next, Fault::kCoordinateRange};
    std::size_t taken = 0;
    do {
      finite[taken] = Affine<C>::load(points, next);
      indices[taken] = next;
      if (!finite[taken].is_infinity()) ++taken;
    } while (++next < count && taken < kRun && is_in_range(next));

    fastest_batch<C>(taken).subtract_sides(std::span(finite).first(taken));
    for (std::size_t i = 0; i < taken; ++i) {
      if (!finite[i].y.is_zero()) return Rejection{indices[i], Fault::kOffCurve};
    }
  }
  return std::nullopt;
}

}  // namespace optimsm
