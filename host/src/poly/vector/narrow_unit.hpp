#pragma once

#include "field/vector/target.hpp"

namespace optimsm::poly {

/// Multiplies digits of 29 bits into whole products, so a column needs no high half.
/// A bit fewer than Avx2::Unit has leaves room to add up five columns before their carries.
///
/// `Registers::multiply` takes the low 32 bits of each lane, and `repeat` fills them.
template <class Registers>
struct NarrowUnit : Registers {
  using Vector = typename Registers::Vector;
  using Operand = Vector;
  using Digit = std::uint32_t;

  static constexpr unsigned kDigitBits = 29;
  static constexpr unsigned kMostDigits = 31;

  OPTIMSM_INLINE static Operand broadcast(Digit digit) { return Registers::repeat(digit); }
  OPTIMSM_INLINE static Operand operand(Vector digit) { return digit; }

  OPTIMSM_INLINE static Operand low_product(Vector value, Limb digit) {
    return Registers::multiply(value, broadcast(digit)) & ((Limb{1} << kDigitBits) - 1);
  }

  struct Column {
    Vector sum;

    OPTIMSM_INLINE Column() : sum{} {}

    OPTIMSM_INLINE void add(Operand a, Operand b) {
      sum += Registers::multiply(a, b);
      asm("" : "+v"(sum));  // or GCC makes all the products first, and spills them
    }

    OPTIMSM_INLINE void twice() { sum += sum; }
    [[nodiscard]] OPTIMSM_INLINE Vector low() const { return sum; }
    [[nodiscard]] OPTIMSM_INLINE Vector high() const { return Vector{}; }
  };
};

}  // namespace optimsm::poly
