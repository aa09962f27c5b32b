#pragma once

#include "kernels/field2.hpp"

namespace optimsm::gpu {

/// A point as the host stores it. Infinity is all zeros.
template <class C>
struct Affine {
  typename C::Coordinate x, y;

  /// No point of odd order has a y of zero.
  [[nodiscard]] OPTIMSM_INLINE bool is_infinity() const { return y.stored() == Words<C::kWords>{}; }
};

/// The point (X / Z, Y / Z). Infinity is (0, Y, 0), or all zeros as in a bucket that was cleared.
template <class C>
struct Homogeneous {
  using Group = C;
  using F = typename C::Coordinate;
  static constexpr int kWords = C::kWords;
  static constexpr bool kSkipsInfinity = false;

  F x, y, z;

  OPTIMSM_INLINE static Homogeneous from(const Affine<C>& point) {
    return {point.x, point.y, F::from(select(point.is_infinity(), {}, F::one().stored()))};
  }

  OPTIMSM_INLINE void assign(const Homogeneous& other) { *this = other; }

  [[nodiscard]] OPTIMSM_INLINE bool is_infinity() const { return z.is_zero(); }

  /// This point, with infinity as (0, 1, 0) where it was all zeros.
  [[nodiscard]] OPTIMSM_INLINE Homogeneous homogeneous() const {
    return {x, F::from(select(y.stored() == Words<kWords>{}, F::one().stored(), y.stored())), z};
  }

  /// The complete addition of Renes, Costello and Batina, which has no branch: twelve products and
  /// nine reductions where a = 0 and b is small.
  template <class Products = CalledProducts>
  OPTIMSM_INLINE void add(const Homogeneous& other) {
    const Homogeneous p = homogeneous();
    const Homogeneous q = other.homogeneous();
    const F xx = Products::multiply(p.x, q.x);
    const F yy = Products::multiply(p.y, q.y);
    const F xy = Products::multiply(p.x + p.y, q.x + q.y) - xx - yy;
    const F zz = Products::multiply(p.z, q.z);
    const F xz = Products::multiply(p.x + p.z, q.x + q.z) - xx - zz;
    const F yz = Products::multiply(p.y + p.z, q.y + q.z) - yy - zz;
    F u = times_three_b(zz);
    F v = times_three_b(xz);
    F w = xx + xx + xx;
    if constexpr (C::kHasA) {
      const F a = F::from(C::a());
      const F a_zz = a * zz;
      u = u + a * xz;
      v = v + a * (xx - a_zz);
      w = w + a_zz;
    }
    const F below = yy - u;
    const F above = yy + u;
    x = Products::dot(xy, below, -yz, v);
    z = Products::dot(yz, above, xy, w);
    y = Products::dot(above, below, w, v);
  }

 private:
  template <int kFactor = C::kSmallThreeB>
  OPTIMSM_INLINE static F times_three_b(const F& value) {
    if constexpr (kFactor == 0) {
      return value * F::from(C::three_b());
    } else if constexpr (kFactor == 1) {
      return value;
    } else {
      const F half = times_three_b<kFactor / 2>(value);
      return kFactor % 2 == 0 ? half + half : half + half + value;
    }
  }
};

}  // namespace optimsm::gpu
