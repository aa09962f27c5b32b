#pragma once

#include "field/vector/target.hpp"

namespace optimsm {

/// Multiplies digits of 48 bits exactly, by fused multiply-adds on doubles.
template <class Registers>
struct DoubleUnit : Registers {
  using Vector = typename Registers::Vector;
  using Operand = typename Registers::Doubles;
  using Digit = double;
  using Mode = DefaultFloatingPoint;

  static constexpr unsigned kDigitBits = 48;
  static constexpr unsigned kMostDigits = 15;

  /// From 2^52 to 2^53 the doubles are the integers, and their low bits count them.
  static constexpr double kIntegers = 0x1p52;

  /// Likewise, from 2^100 to 2^101 they are the multiples of 2^48.
  static constexpr double kMultiples = 0x1p100;

  OPTIMSM_INLINE static Operand broadcast(Digit digit) { return digit - Operand{}; }

  OPTIMSM_INLINE static Operand operand(Vector digit) {
    return Operand(digit | std::bit_cast<Limb>(kIntegers)) - kIntegers;
  }

  /// The lowest digit of the product.
  OPTIMSM_INLINE static Operand low_product(Vector value, Limb digit) {
    return operand(value * digit & ((Limb{1} << kDigitBits) - 1));
  }

  /// A sum of up to kMostDigits products, which is high() * 2^48 + low(). Each product is rounded
  /// into `multiples`, and a second multiply-add recovers the error, of at most 2^47.
  struct Column {
    Operand multiples;
    Operand errors;

    OPTIMSM_INLINE Column() : multiples(Operand{} + kMultiples), errors(Operand{} + kNoError) {}

    OPTIMSM_INLINE void add(Operand a, Operand b) {
      const Operand rounded = Registers::multiply_add(a, b, multiples);
      errors += Registers::multiply_add(a, b, multiples - rounded);
      multiples = rounded;
    }

    OPTIMSM_INLINE void twice() {
      multiples += multiples - kMultiples;
      errors += errors - kNoError;
    }

    // To keep low() from being negative, it borrows 2^51 from high().
    static constexpr double kNoError = kIntegers + 0x1p51;
    [[nodiscard]] OPTIMSM_INLINE Vector low() const {
      return Vector(errors) - std::bit_cast<Limb>(kIntegers);
    }
    [[nodiscard]] OPTIMSM_INLINE Vector high() const {
      return Vector(multiples) - std::bit_cast<Limb>(kMultiples + 0x1p51);
    }
  };
};

}  // namespace optimsm
