#pragma once

#include <vector>

#include "curve/group.hpp"
#include "field/field.hpp"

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
    return {Fp::from_montgomery(load_limbs<Fp::kLimbs>(points, 2 * index)),
            Fp::from_montgomery(load_limbs<Fp::kLimbs>(points, 2 * index + 1))};
  }

  void store(std::span<Limb> points, std::size_t index = 0) const {
    store_limbs(x.limbs, points, 2 * index);
    store_limbs(y.limbs, points, 2 * index + 1);
  }

  /// The right-hand side of the curve's equation.
  static Fp y_squared(const Fp& x) {
    return (x.square() + Fp::from_montgomery(C::kA)) * x + Fp::from_montgomery(C::kB);
  }

  [[nodiscard]] bool is_infinity() const { return y.is_zero() && x.is_zero(); }
  [[nodiscard]] bool satisfies_equation() const { return y.square() == y_squared(x); }

  /// The image under the endomorphism, which multiplies the subgroup by the GLV eigenvalue.
  [[nodiscard]] Affine image() const { return {x * Fp::from_montgomery(C::kBeta), y}; }

  Affine operator-() const { return {x, -y}; }
};

/// The point (X / Z^2, Y / Z^3), or infinity if Z is zero. Every operation takes every point.
template <class C>
struct Jacobian {
  using Fp = typename C::Coordinate;

  Fp x = Fp::zero(), y = Fp::zero(), z = Fp::zero();

  static Jacobian from(const Affine<C>& point) {
    return point.is_infinity() ? Jacobian{} : Jacobian{point.x, point.y, Fp::one()};
  }

  static Jacobian from(const Sum& sum) {
    const auto [x, y] = Affine<C>::load(sum.limbs);
    return {x, y, Fp::from_montgomery(load_limbs<Fp::kLimbs>(sum.limbs, 2))};
  }

  [[nodiscard]] Sum to_sum() const {
    Sum sum;
    Affine<C>{x, y}.store(sum.limbs);
    store_limbs(z.limbs, sum.limbs, 2);
    return sum;
  }

  [[nodiscard]] bool is_infinity() const { return z.is_zero(); }

  /// Infinity has the inverse zero, and so comes out as (0, 0).
  [[nodiscard]] Affine<C> to_affine(const Fp& z_inverse) const {
    const Fp square = z_inverse.square();
    return {x * square, y * square * z_inverse};
  }

  [[nodiscard]] Affine<C> to_affine() const { return to_affine(z.inverse()); }

  /// Multiplies by 2^doublings.
  void shift(unsigned doublings) {
    for (; doublings > 0 && !is_infinity(); --doublings) {
      const Fp xx = x.square();
      Fp slope = xx.twice() + xx;
      if constexpr (!all_zero(C::kA)) {
        slope.set_sum(slope, z.square().square() * Fp::from_montgomery(C::kA));
      }
      const Fp two_y = y.twice();
      const Fp two_yy = two_y * y;
      const Fp scaled_x = x * two_yy.twice();
      z.set_product(z, two_y);
      x.set_difference(slope.square(), scaled_x.twice());
      y.set_difference(slope * (scaled_x - x), two_yy.square().twice());
    }
  }

  Jacobian& operator+=(const Affine<C>& other) {
    if (other.is_infinity()) return *this;
    if (is_infinity()) return *this = from(other);
    const Fp zz = z.square();
    add_at_same_z(other.x * zz, other.y * zz * z);
    return *this;
  }

  Jacobian& operator+=(const Jacobian& other) {
    if (other.is_infinity()) return *this;
    if (is_infinity()) return *this = other;
    const Fp zz = z.square();
    const Fp other_x = other.x * zz;
    const Fp other_y = other.y * zz * z;
    const Fp other_zz = other.z.square();
    *this = {x * other_zz, y * other_zz * other.z, z * other.z};
    add_at_same_z(other_x, other_y);
    return *this;
  }

  [[nodiscard]] Jacobian times(std::span<const Limb> factor) const {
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
void normalize(const std::vector<Jacobian<C>>& points, std::span<Limb> out) {
  using Fp = typename C::Coordinate;
  std::vector<Fp> before(points.size());
  Fp product = Fp::one();
  for (std::size_t i = 0; i < points.size(); ++i) {
    before[i] = product;
    if (!points[i].is_infinity()) product.set_product(product, points[i].z);
  }
  Fp inverse = product.inverse();
  for (std::size_t i = points.size(); i-- > 0;) {
    if (points[i].is_infinity()) {
      Affine<C>::infinity().store(out, i);
      continue;
    }
    points[i].to_affine(inverse * before[i]).store(out, i);
    inverse.set_product(inverse, points[i].z);
  }
}

}  // namespace optimsm
