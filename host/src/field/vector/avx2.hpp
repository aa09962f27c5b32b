#pragma once

#include "field/vector/instruction_sets.hpp"
#include "field/vector/target.hpp"

OPTIMSM_BEGIN_TARGET("avx2")

#include "field/vector/lanes.hpp"
#include "field/vector/registers_256.hpp"

namespace optimsm {

/// Multiplies digits of 30 bits as integers, into whole products.
struct Avx2::Unit : Registers256 {
  using Digit = Limb;
  struct Mode {};

  static constexpr unsigned kDigitBits = 30;
  static constexpr unsigned kMostDigits = 13;

  /// The whole product of the low 32 bits of each lane.
  OPTIMSM_INLINE static Vector multiply(Vector a, Vector b) {
    return Vector(_mm256_mul_epu32(__m256i(a), __m256i(b)));
  }

  /// Makes the compiler form the sum here. It would put it off, and keep its terms on the
  /// stack.
  OPTIMSM_INLINE static void settle(Vector& sum) { asm volatile("" : "+x"(sum)); }
};

}  // namespace optimsm

OPTIMSM_END_TARGET
