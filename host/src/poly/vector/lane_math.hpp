#pragma once

// Arithmetic that puts off its carries and reductions. This is compiled for one instruction set:
// see field/vector/target.hpp for how to include it.

#include "field/vector/column_products.hpp"

namespace optimsm::poly {

/// Whether the unit's products ignore the bits above a digit's.
template <class Unit>
inline constexpr bool kIgnoresExcess = false;

/// The arithmetic of KernelsIn on plain integers, one in each lane, whose digits may exceed their
/// base B = 2^kBits.
///
/// A *fresh* value is at most kFresh p, and its digits are at most kFresh kProduct. Every function
/// takes any value that is made of up to kRoom fresh ones by cross() and subtract().
template <class Unit, class P>
struct LaneMath {
  using Math = ColumnProducts<Unit, P>;
  using Vector = typename Unit::Vector;
  using Operand = typename Unit::Operand;
  using Column = typename Unit::Column;
  using Value = typename Math::Digits;
  using Operands = typename Math::Operands;
  using Fr = Field<P>;
  using Elements = std::array<Fr*, Unit::kWidth>;

  static constexpr std::size_t kWidth = Unit::kWidth;
  static constexpr unsigned kBits = Math::kBits;
  static constexpr unsigned kCount = Math::kCount;
  static constexpr unsigned kTop = kCount - 1;
  static constexpr auto kModulus = Math::kModulus;

  /// The most that one product of digits adds to a digit: itself, or else a low and a high half.
  static constexpr Limb kProduct = Limb{1} << (2 * kBits < kLimbBits ? 2 * kBits : kBits + 1);

  static constexpr Limb kFresh = kCount + 1;
  /// What a subtraction adds to each lower digit, so that none becomes negative.
  static constexpr Limb kLoan = (kFresh + 1) * kProduct;
  /// The top digit must stay below B, and every digit within its lane.
  static constexpr Limb kRoom = std::min((Math::kMask / (kModulus[kTop] + 1) - 1) / kFresh,
                                         ~Limb{0} / (kLoan + (kFresh << kBits)));
  static_assert(kRoom >= 2);

  /// A constant w, as the digits of w B^(j + 1) modulo p in row j.
  using Multiplier = std::array<std::array<typename Unit::Digit, kCount>, kCount>;
  using Multipliers = std::array<Value, kCount>;  // another in each lane

  [[gnu::noinline]] static Multiplier multiplier(const Fr& constant) {
    const Fr base = Fr::from_integer({Limb{1} << kBits});
    Fr row = Fr::from_montgomery(constant.to_integer());
    Multiplier rows;
    for (auto& digits : rows) {
      row.set_product(row, base);
      std::ranges::copy(split_digits<kCount, kBits>(row.limbs), digits.begin());
    }
    return rows;
  }

  static void set_lane(Value& out, std::size_t lane, const Fr& x) {
    const auto digits = split_digits<kCount, kBits>(x.to_integer());
    for (unsigned i = 0; i < kCount; ++i) out[i][lane] = digits[i];
  }

  static void set_lane(Multipliers& out, std::size_t lane, const Fr& w) {
    const Multiplier rows = multiplier(w);
    for (unsigned j = 0; j < kCount; ++j) {
      for (unsigned i = 0; i < kCount; ++i) out[j][i][lane] = rows[j][i];
    }
  }

  /// B^kCount, which product() divides by.
  static Fr radix() { return Fr::from_integer({2}).power(Limbs<1>{kCount * kBits}); }

  OPTIMSM_INLINE static void load(Value& out, const Elements& places) { Math::load(out, places); }

  /// `value` is carried, and below 2p.
  OPTIMSM_INLINE static void store(const Elements& places, const Value& value) {
    Math::store(places, value);
  }

  /// For a plain assignment, GCC goes through the stack with a string instruction.
  OPTIMSM_INLINE static void set(Value& out, const Value& value) {
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) out[i] = value[i];
  }

  /// Makes `lower` and `upper` the sum and the difference of `lower` and a fresh term.
  OPTIMSM_INLINE static void cross(Value& lower, Value& upper, const Value& term) {
    const auto& zero = opaque(&kConstants)->zero;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      const Vector sum = lower[i] + term[i];
      upper[i] = lower[i] + zero[i] - term[i];
      lower[i] = sum;
    }
  }

  /// a - b, plus a multiple of p that keeps every digit from being negative. `b` is fresh.
  OPTIMSM_INLINE static Value subtract(const Value& a, const Value& b) {
    const auto& zero = opaque(&kConstants)->zero;
    Value difference;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) difference[i] = a[i] + zero[i] - b[i];
    return difference;
  }

  /// The same value in digits below B.
  OPTIMSM_INLINE static Value carried(const Value& x) {
    Value value;
    set(value, x);
    OPTIMSM_UNROLL for (unsigned i = 0; i < kTop; ++i) {
      value[i + 1] += value[i] >> kBits;
      value[i] &= Math::kMask;
    }
    return value;
  }

  /// x w, which is fresh. The sum of each digit times its row is x w B and below kCount B p, so
  /// one of Montgomery's steps reduces it, where product() takes one for each digit.
  template <class Rows>
  OPTIMSM_INLINE static Value times(const Value& x, const Rows& w) {
    const auto& modulus = opaque(&kConstants)->modulus;
    const Operands digits = operands(x);
    Value result;
    Operand multiple{};
    Vector carry{};
    OPTIMSM_UNROLL for (unsigned k = 0; k < kCount; ++k) {
      Column sum;
      OPTIMSM_UNROLL for (unsigned j = 0; j < kCount; ++j) sum.add(digits[j], spread(w[j][k]));
      if (k == 0) multiple = Unit::low_product(sum.low(), kNegatedInverse);
      sum.add(multiple, Unit::operand(modulus[k]));
      if (k > 0) result[k - 1] = sum.low() + carry;
      carry = k > 0 ? sum.high() : sum.high() + (sum.low() >> kBits);
    }
    result[kTop] = carry;
    return result;
  }

  /// a b / radix(), carried. It is below 2p if `b` is shrunk.
  OPTIMSM_INLINE static Value product(const Value& a, const Value& b) {
    Value result;
    Math::template multiply<false, 1>(result, {operands(a)}, {operands(b)});
    return result;
  }

  /// Takes off the multiple of p that the top digit shows. What is left is fresh, and exceeds p by
  /// less than p (kRoom kFresh + 2) / 2^kPrecision.
  OPTIMSM_INLINE static Value shrunk(const Value& x) {
    Value result = carried(x);
    Column estimate;
    estimate.add(Unit::operand(result[kTop]), Unit::broadcast(kReciprocal));
    const Operand quotient =
        Unit::operand((estimate.high() + (estimate.low() >> kBits)) >> kPrecision);
    const auto& factors = opaque(&kConstants)->complement;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      Column part;
      part.add(quotient, Unit::operand(factors[i]));
      result[i] += i < kTop ? part.low() : -part.low();
      if (i < kTop) result[i + 1] += part.high();
    }
    return result;
  }

  /// The same residue, below p and carried.
  OPTIMSM_INLINE static Value reduced(const Value& x) {
    Value result;
    Math::wrap(result, carried(shrunk(x)), {}, -1);
    return result;
  }

 private:
  static constexpr Limb kNegatedInverse = P::kModulus.negated_inverse & Math::kMask;

  static constexpr unsigned kPrecision = std::bit_width(kModulus[kTop]) - 1;
  static constexpr Limb kReciprocal =
      low((DoubleLimb{1} << (kBits + kPrecision)) / (kModulus[kTop] + 1));
  // So the excess that shrunk() leaves does not take product() beyond 2p.
  static_assert(2 * (kRoom * kFresh + 2) * (kRoom * kFresh + 2) < Limb{1} << kPrecision);

  /// In every lane already, which makes each an operand that needs no instruction of its own.
  struct alignas(sizeof(Vector)) Constants {
    Value modulus;
    /// -p is the lower digits less the top one, so no lower digit of a value becomes negative.
    Value complement;
    /// kFresh p, in which each lower digit has borrowed more than that of a fresh value can be.
    Value zero;
  };

  static constexpr Constants constants() {
    Constants all{};
    for (unsigned i = 0; i < kCount; ++i) {
      const Limb digit = kModulus[i];
      const Limb borrowed = (i < kTop ? kLoan : 0) - (i > 0 ? kLoan >> kBits : 0);
      all.modulus[i] = Vector{} + digit;
      all.complement[i] = Vector{} + (i < kTop ? Math::kMask - digit + (i == 0) : digit + 1);
      all.zero[i] = Vector{} + (kFresh * digit + borrowed);
    }
    return all;
  }

  static constexpr Constants kConstants = constants();

  OPTIMSM_INLINE static Operands operands(const Value& x) {
    Operands result;
    Vector carry{};
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      const Vector digit = x[i] + carry;
      carry = digit >> kBits;
      result[i] = Unit::operand(i < kTop && !kIgnoresExcess<Unit> ? digit & Math::kMask : digit);
    }
    return result;
  }

  /// A multiplier is the same in all lanes, or has a vector for each digit.
  template <class Digit>
  OPTIMSM_INLINE static Operand spread(const Digit& digit) {
    if constexpr (sizeof digit == sizeof(Vector)) {
      return Unit::operand(digit);
    } else {
      return Unit::broadcast(digit);
    }
  }
};

}  // namespace optimsm::poly
