#pragma once

#include "kernels/homogeneous.hpp"

namespace optimsm::gpu {

template <class F, int kSlot>
using InRegisters = F;

/// The point (X / ZZ, Y / ZZZ) with ZZ^3 = ZZZ^2, or infinity if ZZ is zero. Every operation takes
/// every point. `Kept` holds a coordinate, to which it converts and from which it is assigned.
template <class C, template <class, int> class Kept = InRegisters>
struct Xyzz {
  using Group = C;
  using F = typename C::Coordinate;
  static constexpr int kWords = C::kWords;
  static constexpr bool kSkipsInfinity = true;

  F x;
  Kept<F, 0> y;
  Kept<F, 1> zz;
  Kept<F, 2> zzz;

  OPTIMSM_INLINE static Xyzz<C> from(const Affine<C>& point) {
    if (point.is_infinity()) return {};
    return {point.x, point.y, F::one(), F::one()};
  }

  template <class Other>
  OPTIMSM_INLINE void assign(const Other& other) {
    x = other.x;
    y = read(other.y);
    zz = read(other.zz);
    zzz = read(other.zzz);
  }

  [[nodiscard]] OPTIMSM_INLINE bool is_infinity() const { return read(zz).is_zero(); }

  [[nodiscard]] OPTIMSM_INLINE Homogeneous<C> homogeneous() const {
    if (is_infinity()) return {{}, F::one(), {}};
    return {x * zzz, y * zz, zz * zzz};
  }

  OPTIMSM_CALLED static Xyzz twice(Xyzz point) {
    point.double_in_memory();
    return point;
  }

  /// From this point to another, times this one's denominators.
  struct Chord {
    F run, rise;
  };

  template <class Products>
  [[nodiscard]] OPTIMSM_INLINE Chord chord_to(const Affine<C>& other) const {
    return {Products::multiply(other.x, read(zz)) - x,
            Products::multiply(other.y, read(zzz)) - read(y)};
  }

  /// Eight products, two squares and nine reductions.
  template <class Products>
  OPTIMSM_INLINE void add(const Affine<C>& other) {
    if (other.is_infinity()) return;
    if (is_infinity()) {
      assign(from(other));
      return;
    }
    add<Products>(chord_to<Products>(other));
  }

  /// Twelve products and two squares.
  OPTIMSM_INLINE void add(const Xyzz& other) {
    if (other.is_infinity()) return;
    if (is_infinity()) {
      *this = other;
      return;
    }
    x = x * other.zz;
    const F run = other.x * zz - x;
    zz = zz * other.zz;
    y = y * other.zzz;
    const F rise = other.y * zzz - y;
    zzz = zzz * other.zzz;
    add<CalledProducts>(Chord{run, rise});
  }

  /// Adds the point at the chord's end, unless that is this point. Carry chains run in the order
  /// written, and this order keeps at most seven values alive besides the one that is being formed.
  template <class Products>
  OPTIMSM_INLINE void follow(const Chord& chord) {
    const F square = Products::square(chord.run);
    const F cube = Products::multiply(square, chord.run);
    zz = Products::multiply(read(zz), square);
    const F scaled_x = Products::multiply(x, square);
    zzz = Products::multiply(read(zzz), cube);
    x = Products::square(chord.rise) - cube - scaled_x - scaled_x;
    y = Products::dot(chord.rise, scaled_x - x, -read(y), cube);
  }

 private:
  OPTIMSM_INLINE static F read(const F& kept) { return kept; }

  /// The point stays in local memory and few values are alive at once, so that nothing is spilled.
  OPTIMSM_CALLED void double_in_memory() {
    const F square = squared(y + y);
    const F cube = square * (y + y);
    y = y * cube;
    zzz = zzz * cube;
    F slope{};
    if constexpr (C::kHasA) slope = squared(zz) * F::from(C::a());
    zz = zz * square;
    const F scaled_x = x * square;
    const F xx = squared(x);
    slope = slope + xx + xx + xx;
    x = squared(slope) - scaled_x - scaled_x;
    y = slope * (scaled_x - x) - y;
  }

  template <class Products>
  OPTIMSM_INLINE void add(const Chord& chord) {
    if (!chord.run.is_zero()) {
      follow<Products>(chord);
    } else if (chord.rise.is_zero()) {
      assign(Xyzz<C>::twice({x, read(y), read(zz), read(zzz)}));
    } else {
      zz = F{};
    }
  }
};

}  // namespace optimsm::gpu
