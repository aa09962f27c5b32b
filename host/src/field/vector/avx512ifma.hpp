#pragma once

#include "field/vector/instruction_sets.hpp"
#include "field/vector/target.hpp"

OPTIMSM_BEGIN_TARGET("avx512f,avx512ifma")

#include "field/vector/lanes.hpp"
#include "field/vector/registers_512.hpp"

namespace optimsm {

/// Multiplies digits of 52 bits with AVX-512 IFMA, which ignores the bits above them.
struct Avx512ifma::Unit : Registers512 {
  using Operand [[gnu::vector_size(64)]] = long long;
  using Digit = Limb;
  struct Mode {};

  static constexpr unsigned kDigitBits = 52;
  static constexpr unsigned kMostDigits = 1024;

  OPTIMSM_INLINE static Operand broadcast(Digit digit) { return Operand(Vector{} + digit); }
  OPTIMSM_INLINE static Operand operand(Vector digit) { return Operand(digit); }

  /// The lowest digit of the product.
  OPTIMSM_INLINE static Operand low_product(Vector value, Limb digit) {
    return _mm512_madd52lo_epu64(Operand{}, operand(value), broadcast(digit));
  }

  /// A sum of up to kMostDigits products, which is high() * 2^52 + low().
  struct Column {
    Operand lower;
    Operand upper;

    OPTIMSM_INLINE Column() : lower{}, upper{} {}

    OPTIMSM_INLINE void add(Operand a, Operand b) {
      lower = _mm512_madd52lo_epu64(lower, a, b);
      upper = _mm512_madd52hi_epu64(upper, a, b);
    }

    OPTIMSM_INLINE void twice() {
      lower += lower;
      upper += upper;
    }

    [[nodiscard]] OPTIMSM_INLINE Vector low() const { return Vector(lower); }
    [[nodiscard]] OPTIMSM_INLINE Vector high() const { return Vector(upper); }
  };
};

}  // namespace optimsm

OPTIMSM_END_TARGET
