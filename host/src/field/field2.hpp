#pragma once

#include "field/field.hpp"
#include "field/quadratic.hpp"

namespace optimsm {

/// An element of F_p^2, where p = 3 modulo 4, with the interface of Field. c0 has the lower limbs.
template <class P>
struct Field2 : Quadratic<Field<P>> {
  static constexpr std::size_t kLimbs = 2 * P::kLimbs;
  using Base = Field<P>;
  using Factor = Field2;
  using Quadratic<Base>::c0;
  using Quadratic<Base>::c1;

  static constexpr Field2 from(const Base& real, const Base& imaginary = Base::zero()) {
    return {{real, imaginary}};
  }

  static constexpr Field2 from_montgomery(const Limbs<kLimbs>& stored) {
    Field2 value{};
    std::copy_n(stored.begin(), P::kLimbs, value.c0.limbs.begin());
    std::copy_n(stored.begin() + P::kLimbs, P::kLimbs, value.c1.limbs.begin());
    return value;
  }

  static constexpr Field2 zero() { return from(Base::zero()); }
  static constexpr Field2 one() { return from(Base::one()); }

  /// Two equally long integers, each modulo p.
  static Field2 reduce(std::span<const Limb> value) {
    const std::size_t half = value.size() / 2;
    return from(Base::reduce(value.first(half)), Base::reduce(value.last(half)));
  }

  [[nodiscard]] bool is_zero() const { return c0.is_zero() && c1.is_zero(); }
  [[nodiscard]] bool is_large() const { return (c1.is_zero() ? c0 : c1).is_large(); }
  [[nodiscard]] bool is_odd() const { return (c0.is_zero() ? c1 : c0).is_odd(); }

  [[gnu::always_inline]] void set_signed(const Field2& a, bool negative) {
    c0.set_signed(a.c0, negative);
    c1.set_signed(a.c1, negative);
  }

  friend bool operator==(const Field2& a, const Field2& b) { return a.c0 == b.c0 && a.c1 == b.c1; }

  [[nodiscard]] Field2 twice() const { return *this + *this; }

  [[nodiscard]] Field2 square() const {
    Field2 result;
    result.set_square(*this);
    return result;
  }

  [[nodiscard]] Field2 conjugate() const { return from(c0, -c1); }

  /// The product with the conjugate.
  [[nodiscard]] Base norm() const {
    Base result;
    result.set_dot(c0, c0, c1, c1);
    return result;
  }

  /// The multiplicative inverse, or zero for zero.
  [[nodiscard]] Field2 inverse() const {
    const Base scale = norm().inverse();
    return from(c0 * scale, -(c1 * scale));
  }
};

}  // namespace optimsm
