#pragma once

#include <optional>
#include <type_traits>

#include "field/divide.hpp"
#include "field/limbs.hpp"
#include "field/montgomery.hpp"
#include "field/power.hpp"

namespace optimsm {

template <class P>
struct Field;

/// Whether 4p fits the limbs, so that a product of two values below 2p is below 2p again.
template <class P>
inline constexpr bool kHasTwoSpareBits = P::kModulus.value.back() >> (kLimbBits - 2) == 0;

/// A prime field or an extension of one.
template <class F>
concept FieldElement = std::is_same_v<decltype(F::one()), F>;

template <FieldElement F>
F operator+(const F& a, const F& b) {
  F sum;
  sum.set_sum(a, b);
  return sum;
}

template <FieldElement F>
F operator-(const F& a, const F& b) {
  F difference;
  difference.set_difference(a, b);
  return difference;
}

template <FieldElement F>
F operator*(const F& a, const F& b) {
  F product;
  product.set_product(a, b);
  return product;
}

template <FieldElement F>
F operator-(const F& a) {
  return F::zero() - a;
}

/// A value modulo the prime `P` in Montgomery form, below 2p: good as a factor, and nothing else.
template <class P>
struct Unreduced {
  Limbs<P::kLimbs> limbs;

  [[gnu::noinline]] void set_product(const Unreduced& a, const Unreduced& b) {
    static_assert(kHasTwoSpareBits<P>);
    multiply_montgomery(limbs, a.limbs, b.limbs, P::kModulus);
  }

  /// The product times a constant, for where that cancels. Only lanes gain by it.
  void set_scaled_product(const Unreduced& a, const Unreduced& b) { set_product(a, b); }

  void set_square(const Unreduced& a) { set_product(a, a); }

  void set_sum(const Field<P>& a, const Field<P>& b) { add(limbs, a.limbs, b.limbs); }

  [[gnu::noinline]] void set_difference(const Field<P>& a, const Field<P>& b) {
    Limbs<P::kLimbs> difference;
    subtract(difference, a.limbs, b.limbs);
    add(difference, difference, P::kModulus.value);
    limbs = difference;
  }
};

/// A value modulo the prime `P` in Montgomery form, below p.
///
/// The set_ functions, whose operands may be the object itself, spare hot loops a copy.
template <class P>
struct Field : Unreduced<P> {
  static constexpr std::size_t kLimbs = P::kLimbs;
  using Integer = Limbs<kLimbs>;
  using Factor = std::conditional_t<kHasTwoSpareBits<P>, Unreduced<P>, Field>;
  using Unreduced<P>::limbs;

  static constexpr Field from_montgomery(const Integer& stored) { return {{stored}}; }
  static constexpr Field zero() { return from_montgomery({}); }
  static constexpr Field one() { return from_montgomery(P::kOne); }
  static constexpr bool in_range(const Integer& value) { return less(value, P::kModulus.value); }

  /// Converts a plain integer below p to Montgomery form.
  static Field from_integer(const Integer& value) {
    return from_montgomery(value) * from_montgomery(P::kRadixSquared);
  }

  /// An integer of any length, modulo p.
  static Field reduce(std::span<const Limb> value) {
    const Field limb_radix = from_integer({0, 1});
    Field total = zero();  // as a plain integer, which a Montgomery factor leaves plain
    for (std::size_t i = value.size(); i-- > 0;) {
      total = total * limb_radix + from_montgomery({value[i]});
    }
    return from_integer(total.limbs);
  }

  [[nodiscard]] Integer to_integer() const { return (*this * from_montgomery({1})).limbs; }
  [[nodiscard]] bool is_zero() const { return all_zero(limbs); }

  /// Whether this is the larger of itself and its negative.
  [[nodiscard]] bool is_large() const { return less(P::kHalf, to_integer()); }
  [[nodiscard]] bool is_odd() const { return (to_integer()[0] & 1) != 0; }

  [[gnu::noinline]] void set_sum(const Field& a, const Field& b) {
    Integer sum;
    add(sum, a.limbs, b.limbs);
    set_wrapped_difference(sum, P::kModulus.value);
  }

  [[gnu::noinline]] void set_difference(const Field& a, const Field& b) {
    set_wrapped_difference(a.limbs, b.limbs);
  }

  [[gnu::noinline]] void set_product(const Unreduced<P>& a, const Unreduced<P>& b) {
    Integer product;
    multiply_montgomery(product, a.limbs, b.limbs, P::kModulus);
    set_wrapped_difference(product, P::kModulus.value);
  }

  void set_scaled_product(const Unreduced<P>& a, const Unreduced<P>& b) { set_product(a, b); }
  void set_square(const Unreduced<P>& a) { set_product(a, a); }

  /// `a`, less up to two reduced values, which are not the object itself.
  template <class... Less>
  [[gnu::noinline]] void set_reduced(const Unreduced<P>& a, const Less&... less) {
    set_wrapped_difference(a.limbs, P::kModulus.value);
    (set_wrapped_difference(limbs, less.limbs), ...);
  }

  /// a b + c d, where no factor exceeds p.
  [[gnu::noinline]] void set_dot(const Unreduced<P>& a, const Unreduced<P>& b,
                                 const Unreduced<P>& c, const Unreduced<P>& d) {
    static_assert(kHasTwoSpareBits<P>);
#ifdef OPTIMSM_X86_64
    if (kHasAdx) [[likely]] {
      Integer sum;
      dot_adx(sum, a.limbs, b.limbs, c.limbs, d.limbs, P::kModulus);
      set_wrapped_difference(sum, P::kModulus.value);
      return;
    }
#endif
    Field first;
    first.set_product(a, b);
    set_product(c, d);
    set_sum(*this, first);
  }

  /// `a` or its negative, with no branch on which.
  [[gnu::always_inline]] void set_signed(const Field& a, bool negative) {
    const Limb mask = a.is_zero() ? 0 : -Limb{negative};
    Integer negated;
    subtract(negated, P::kModulus.value, a.limbs);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kLimbs; ++i)
      limbs[i] = a.limbs[i] ^ ((a.limbs[i] ^ negated[i]) & mask);
  }

  /// Leaves at the first limb that differs, which is nearly always the first.
  friend bool operator==(const Field& a, const Field& b) {
    return a.limbs[0] == b.limbs[0] && a.limbs == b.limbs;
  }

  [[nodiscard]] Field twice() const { return *this + *this; }
  [[nodiscard]] Field square() const { return *this * *this; }

  /// The multiplicative inverse, or zero for zero.
  [[nodiscard]] Field inverse() const {
    return from_montgomery(divide(P::kRadixSquared, limbs, P::kModulus));
  }

  [[nodiscard]] Field power(std::span<const Limb> exponent) const {
    Field result = *this;
    raise_to(result, exponent, one());
    return result;
  }

  /// Either root, by Tonelli and Shanks. `partial` is power(P::kHalfOddPart), which is nearly all
  /// of the work where p = 3 modulo 4.
  [[nodiscard]] std::optional<Field> square_root(const Field& partial) const {
    if (is_zero()) return zero();
    // root^2 = this * error, and the order of `error` divides that of `unity`, which is 2^order.
    Field root = partial * *this;
    Field error = partial * root;
    Field unity = from_montgomery(P::kRootOfUnity);
    for (unsigned order = P::kTwoAdicity; error != one();) {
      unsigned error_order = 0;
      for (Field e = error; e != one(); e.set_product(e, e)) ++error_order;
      if (error_order == order) return std::nullopt;
      while (--order > error_order) unity.set_product(unity, unity);
      root = root * unity;
      unity = unity.square();
      error = error * unity;
    }
    return root;
  }

 private:
  /// a - b, plus p if that is negative. A look-up, since a branch would be mispredicted.
  [[gnu::always_inline]] void set_wrapped_difference(const Integer& a, const Integer& b) {
    static constexpr std::array<Integer, 2> kCorrection{Integer{}, P::kModulus.value};
    Integer difference;
    const unsigned borrow = subtract(difference, a, b);
    add(difference, difference, kCorrection[borrow]);
    limbs = difference;
  }
};

}  // namespace optimsm
