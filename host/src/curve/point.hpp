#pragma once

#include <span>

#include "curve/group.hpp"
#include "field/field2.hpp"
#include "field/invert_all.hpp"
#include "support/secret.hpp"

namespace optimsm {

/// A point of the curve `C` in memory form. Infinity is (0, 0), which is on none of the curves.
template <class C>
struct Affine {
  using Fp = typename C::Coordinate;

  Fp x, y;

  static constexpr Affine infinity() { return {Fp::zero(), Fp::zero()}; }

  static constexpr Affine generator() {
    return {Fp::from_montgomery(C::kGeneratorX), Fp::from_montgomery(C::kGeneratorY)};
  }

  static Affine load(std::span<const Limb> points, std::size_t index = 0) {
    return std::bit_cast<Affine>(load_limbs<2 * Fp::kLimbs>(points, index));
  }

  void store(std::span<Limb> points, std::size_t index = 0) const {
    store_limbs(std::bit_cast<Limbs<2 * Fp::kLimbs>>(*this), points, index);
  }

  /// The right-hand side of the curve's equation.
  static Fp y_squared(const Fp& x) {
    return (x.square() + Fp::from_montgomery(C::kA)) * x + Fp::from_montgomery(C::kB);
  }

  [[nodiscard]] bool is_infinity() const { return y.is_zero() && x.is_zero(); }
  [[nodiscard]] bool satisfies_equation() const { return y.square() == y_squared(x); }

  /// The image under the endomorphism, which multiplies the subgroup by the GLV eigenvalue.
  [[nodiscard]] Affine image() const { return {x * Fp::from_montgomery(C::kBeta), y}; }

  [[gnu::always_inline]] void set_signed(const Affine& point, bool negative) {
    x = point.x;
    y.set_signed(point.y, negative);
  }

  Affine operator-() const { return {x, -y}; }
};

/// Doubles a point in Jacobian coordinates, which may be lanes of them. `a` is the curve's.
template <class C, class F>
void double_point(F& x, F& y, F& z, const F& a) {
  F slope, term, two_y, two_yy, scaled_x;
  typename F::Factor factor;
  term.set_square(x);
  two_y.set_sum(y, y);
  two_yy.set_product(two_y, y);
  slope.set_sum(term, term);
  slope.set_sum(slope, term);
  if constexpr (!all_zero(C::kA)) {
    factor.set_square(z);
    factor.set_square(factor);
    term.set_product(factor, a);
    slope.set_sum(slope, term);
  }
  z.set_product(z, two_y);
  term.set_sum(two_yy, two_yy);
  scaled_x.set_product(x, term);
  x.set_square(slope);
  x.set_difference(x, scaled_x);
  x.set_difference(x, scaled_x);
  term.set_product(term, two_yy);
  factor.set_difference(scaled_x, x);
  y.set_product(slope, factor);
  y.set_difference(y, term);
}

/// The point (X / Z^2, Y / Z^3), or infinity if Z is zero. Every operation takes every point.
template <class C>
struct Jacobian {
  using Fp = typename C::Coordinate;

  Fp x = Fp::zero(), y = Fp::zero(), z = Fp::zero();

  static Jacobian from(const Affine<C>& point) {
    return point.is_infinity() ? Jacobian{} : Jacobian{point.x, point.y, Fp::one()};
  }

  static Jacobian from(const Sum& sum) {
    return std::bit_cast<Jacobian>(load_limbs<3 * Fp::kLimbs>(sum.limbs));
  }

  [[nodiscard]] Sum to_sum() const {
    Sum sum;
    store_limbs(std::bit_cast<Limbs<3 * Fp::kLimbs>>(*this), sum.limbs);
    return sum;
  }

  [[nodiscard]] bool is_infinity() const { return z.is_zero(); }

  /// Infinity has the inverse zero, and so comes out as (0, 0).
  [[nodiscard, gnu::noinline]] Affine<C> to_affine(const Fp& z_inverse) const {
    const Fp square = z_inverse.square();
    return {x * square, y * square * z_inverse};
  }

  [[nodiscard]] Affine<C> to_affine() const {
    return z == Fp::one() ? Affine<C>{x, y} : to_affine(z.inverse());
  }

  /// Multiplies by 2^doublings.
  [[gnu::noinline]] void shift(unsigned doublings) {
    constexpr Fp kA = Fp::from_montgomery(C::kA);
    for (; doublings > 0 && !is_infinity(); --doublings) double_point<C>(x, y, z, kA);
  }

  [[gnu::noinline]] Jacobian& operator+=(const Affine<C>& other) {
    if (other.is_infinity()) return *this;
    if (is_infinity()) return *this = from(other);
    const Fp zz = z.square();
    add_at_same_z(other.x * zz, other.y * zz * z);
    return *this;
  }

  [[gnu::noinline]] Jacobian& operator+=(const Jacobian& other) {
    if (other.is_infinity()) return *this;
    if (is_infinity()) return *this = other;
    if (other.z == Fp::one()) return *this += Affine<C>{other.x, other.y};
    const Fp zz = z.square();
    const Fp other_x = other.x * zz;
    const Fp other_y = other.y * zz * z;
    const Fp other_zz = other.z.square();
    *this = {x * other_zz, y * other_zz * other.z, z * other.z};
    add_at_same_z(other_x, other_y);
    return *this;
  }

  [[nodiscard, gnu::noinline]] Jacobian times(std::span<const Limb> factor) const {
    Jacobian product;
    for (unsigned bit = bit_length(factor); bit-- > 0;) {
      product.shift(1);
      if ((bits_from(factor, bit) & 1) != 0) product += *this;
    }
    return product;
  }

 private:
  void add_at_same_z(const Fp& other_x, const Fp& other_y) {
    const Fp run = other_x - x;
    const Fp rise = other_y - y;
    if (run.is_zero() && rise.is_zero()) {
      shift(1);
      return;
    }
    const Fp run_squared = run.square();
    const Fp run_cubed = run_squared * run;
    const Fp scaled_x = x * run_squared;
    z.set_product(z, run);  // zero if the points are opposite
    x.set_difference(rise.square() - run_cubed, scaled_x.twice());
    y.set_difference(rise * (scaled_x - x), y * run_cubed);
  }
};

/// Writes the points in memory form, with one inversion for all of them.
template <class C>
void normalize(std::span<const Jacobian<C>> points, std::span<Limb> out) {
  using Fp = typename C::Coordinate;
  SecretVector<Fp> inverses(points.size());
  SecretVector<Fp> z(points.size());
  std::ranges::transform(points, z.begin(), &Jacobian<C>::z);
  invert_all<Fp>(z, inverses);
  for (std::size_t i = 0; i < points.size(); ++i) points[i].to_affine(inverses[i]).store(out, i);
}

}  // namespace optimsm
