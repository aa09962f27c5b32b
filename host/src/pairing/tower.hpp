// The extensions of F_p^2 in which a pairing takes its values. `C` is the curve's G2.
//
//     F_p^4 = F_p^2(s) with s² = ξ,    F_p^12 = F_p^4(w) with w³ = s,    where ξ = C::kXi + u.

#pragma once

#include <bit>
#include <cstdlib>
#include <span>

#include "field/field2.hpp"
#include "pairing/signed_digits.hpp"

namespace optimsm::pairing {

/// c0 + c1 s.
template <class C>
struct Field4 {
  using Fp2 = typename C::Coordinate;

  Fp2 c0 = Fp2::zero(), c1 = Fp2::zero();

  bool operator==(const Field4&) const = default;

  Field4 operator+(const Field4& other) const { return {c0 + other.c0, c1 + other.c1}; }
  Field4 operator-(const Field4& other) const { return {c0 - other.c0, c1 - other.c1}; }
  Field4 operator*(const Fp2& factor) const { return {c0 * factor, c1 * factor}; }

  [[gnu::noinline]] Field4 operator*(const Field4& other) const {
    const Fp2 low = c0 * other.c0;
    const Fp2 high = c1 * other.c1;
    return {low + times_xi(high), (c0 + c1) * (other.c0 + other.c1) - low - high};
  }

  [[nodiscard, gnu::noinline]] Field4 square() const {
    const Fp2 low = c0.square();
    const Fp2 high = c1.square();
    return {low + times_xi(high), (c0 + c1).square() - low - high};
  }

  [[nodiscard]] Field4 times_s() const { return {times_xi(c1), c0}; }
  [[nodiscard]] Field4 conjugate() const { return {c0, -c1}; }

  [[nodiscard]] Field4 inverse() const {
    return conjugate() * (c0.square() - times_xi(c1.square())).inverse();
  }

 private:
  [[gnu::noinline]] static Fp2 times_xi(const Fp2& value) {
    Fp2 multiple = value;
    for (int bit = std::bit_width(C::kXi) - 1; bit-- > 0;) {
      multiple = multiple.twice();
      if ((C::kXi >> bit & 1U) != 0) multiple = multiple + value;
    }
    return Fp2::from(multiple.c0 - value.c1, multiple.c1 + value.c0);
  }
};

/// c0 + c1 w + c2 w².
template <class C>
struct Field12 {
  using Fp2 = typename C::Coordinate;
  using Fp4 = Field4<C>;

  static constexpr std::size_t kLimbs = 6 * Fp2::kLimbs;

  Fp4 c0, c1, c2;

  static Field12 one() { return {{Fp2::one()}, {}, {}}; }

  static Field12 load(std::span<const Limb> limbs) {
    return std::bit_cast<Field12>(load_limbs<kLimbs>(limbs));
  }

  void store(std::span<Limb> limbs) const {
    store_limbs(std::bit_cast<Limbs<kLimbs>>(*this), limbs);
  }

  bool operator==(const Field12&) const = default;

  /// By Karatsuba's method, in six products.
  [[gnu::noinline]] Field12 operator*(const Field12& other) const {
    const Fp4 low = c0 * other.c0;
    const Fp4 middle = c1 * other.c1;
    const Fp4 high = c2 * other.c2;
    return {low + ((c1 + c2) * (other.c1 + other.c2) - middle - high).times_s(),
            (c0 + c1) * (other.c0 + other.c1) - low - middle + high.times_s(),
            (c0 + c2) * (other.c0 + other.c2) - low - high + middle};
  }

  /// By Chung and Hasan's second formula, in two products and three squares.
  [[nodiscard, gnu::noinline]] Field12 square() const {
    const Fp4 low = c0.square();
    const Fp4 lower = (c0 + c0) * c1;
    const Fp4 higher = (c2 + c2) * c1;
    const Fp4 high = c2.square();
    return {low + higher.times_s(), lower + high.times_s(),
            (c0 - c1 + c2).square() + lower + higher - low - high};
  }

  /// The product with constant + factor w^kPower, which is what a line looks like.
  template <unsigned kPower>
  [[nodiscard]] Field12 times_sparse(const Fp4& constant, const Fp2& factor) const {
    Field12 turned{c0 * factor, c1 * factor, c2 * factor};
    for (unsigned i = 0; i < kPower; ++i) turned = {turned.c2.times_s(), turned.c0, turned.c1};
    return {c0 * constant + turned.c0, c1 * constant + turned.c1, c2 * constant + turned.c2};
  }

  [[nodiscard]] Field12 inverse() const {
    const Field12 adjugate{c0.square() - (c1 * c2).times_s(), c2.square().times_s() - c0 * c1,
                           c1.square() - c0 * c2};
    const Fp4 scale = (*this * adjugate).c0.inverse();
    return {adjugate.c0 * scale, adjugate.c1 * scale, adjugate.c2 * scale};
  }

  /// The power p⁶, which takes w to -w.
  [[nodiscard]] Field12 conjugate() const {
    return {c0.conjugate(), Fp4{} - c1.conjugate(), c2.conjugate()};
  }

  /// The power p. It conjugates the coefficient of w^k, and multiplies it by (w^p / w)^k.
  [[nodiscard, gnu::noinline]] Field12 frobenius() const {
    Field12 image = *this;
    Fp2 factor = Fp2::one();
    for (Fp2* coefficient :
         {&image.c0.c0, &image.c1.c0, &image.c2.c0, &image.c0.c1, &image.c1.c1, &image.c2.c1}) {
      *coefficient = coefficient->conjugate() * factor;
      factor = factor * Fp2::from_montgomery(C::kFrobenius);
    }
    return image;
  }

  // The rest holds only for an element whose order divides p⁴ - p² + 1. Its inverse is its
  // conjugate.

  /// By Granger and Scott's formula, in three squares.
  [[nodiscard, gnu::noinline]] Field12 cyclotomic_square() const {
    const auto thrice_less_twice = [](const Fp4& square, const Fp4& term) {
      const Fp4 difference = square - term;
      return difference + difference + square;
    };
    const Field12 inverted = conjugate();
    return {thrice_less_twice(c0.square(), inverted.c0),
            thrice_less_twice(c2.square().times_s(), inverted.c1),
            thrice_less_twice(c1.square(), inverted.c2)};
  }

  /// This element to a power, which is not zero.
  [[nodiscard, gnu::noinline]] Field12 cyclotomic_power(Limb exponent) const {
    const std::array odd_powers{*this, cyclotomic_square() * *this};
    const std::vector<int> digits = signed_digits(exponent, 3);
    Field12 power = odd_powers[digits.front() / 2];
    for (const int digit : std::span(digits).subspan(1)) {
      power = power.cyclotomic_square();
      const Field12& factor = odd_powers[std::abs(digit) / 2];
      if (digit != 0) power = power * (digit < 0 ? factor.conjugate() : factor);
    }
    return power;
  }
};

}  // namespace optimsm::pairing
