#pragma once

// Vector code is compiled for its instruction set by a pragma, not by a flag. Under a flag, the
// inline functions of every shared header would be compiled for it too, and the linker might keep
// those copies for the whole library. So a vector unit's source includes this and all other shared
// headers first, and only its vector code between OPTIMSM_BEGIN_TARGET and OPTIMSM_END_TARGET.

#include <immintrin.h>

#include "field/field2.hpp"

#define OPTIMSM_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define OPTIMSM_BEGIN_TARGET(features) \
  OPTIMSM_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define OPTIMSM_END_TARGET OPTIMSM_PRAGMA(clang attribute pop)
#else
#define OPTIMSM_BEGIN_TARGET(features) \
  OPTIMSM_PRAGMA(GCC push_options) OPTIMSM_PRAGMA(GCC target(features))
#define OPTIMSM_END_TARGET OPTIMSM_PRAGMA(GCC pop_options)
#endif

#define OPTIMSM_INLINE [[gnu::always_inline]] inline
#define OPTIMSM_UNROLL OPTIMSM_PRAGMA(GCC unroll 32)
#define OPTIMSM_ROLL OPTIMSM_PRAGMA(GCC unroll 1)

namespace optimsm {

/// The lowest digits of `value` in base 2^kBits.
template <std::size_t kCount, unsigned kBits>
constexpr Limbs<kCount> split_digits(std::span<const Limb> value) {
  Limbs<kCount> digits{};
  for (std::size_t i = 0; i < kCount; ++i) {
    digits[i] = bits_from(value, i * kBits) & ((Limb{1} << kBits) - 1);
  }
  return digits;
}

/// The digits of a multiple of p, each of which has borrowed `borrow` from the one above.
template <unsigned kBits, std::size_t N>
constexpr Limbs<N> offset_digits(const Limbs<N>& p, int multiple, Limb borrow) {
  Limbs<N> digits{};
  for (std::size_t i = 0; i < N; ++i) {
    digits[i] = multiple * p[i] + (i + 1 < N ? borrow << kBits : 0) - (i > 0 ? borrow : 0);
  }
  return digits;
}

/// LaneSums::kRows, from the digits of p.
template <class Digit, unsigned kBits, std::size_t N>
constexpr auto reduction_rows(const Limbs<N>& p, Limb negated_inverse) {
  constexpr Limb kMask = (Limb{1} << kBits) - 1;
  std::array<std::array<Digit, N>, N> rows{};
  std::ranges::copy(p, rows[N - 1].begin());
  rows[N - 2] = rows[N - 1];
  Limbs<N + 1> weight{1};
  for (std::size_t i = N - 2; i-- > 0;) {
    const Limb multiple = weight[0] * negated_inverse & kMask;
    DoubleLimb sum = weight[0] + DoubleLimb{multiple} * p[0];
    for (std::size_t j = 1; j <= N; ++j) {
      sum = (sum >> kBits) + weight[j] + DoubleLimb{multiple} * (j < N ? p[j] : 0);
      weight[j - 1] = low(sum) & kMask;
    }
    std::copy_n(weight.begin(), N, rows[i].begin());
  }
  return rows;
}

/// Hides what is there from the compiler, which would spend instructions on making each constant.
template <class T>
OPTIMSM_INLINE const T* opaque(const T* constants) {
  asm("" : "+r"(constants));
  return constants;
}

/// The same anew at each call, so that values are read where they are used. Read once for a whole
/// loop, they would not fit the registers.
template <class T>
OPTIMSM_INLINE const T* opaque_again(const T* values) {
  asm volatile("" : "+r"(values));
  return values;
}

/// Two limbs of an element, from `first` on.
template <class P>
OPTIMSM_INLINE __m128i_u* at(Field<P>* element, std::size_t first) {
  return reinterpret_cast<__m128i_u*>(&element->limbs[first]);
}

/// While it lives, this thread rounds to nearest and traps on nothing. Then the caller's mode and
/// exception flags come back.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() { _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST); }
  ~DefaultFloatingPoint() { _mm_setcsr(callers_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  unsigned callers_ = _mm_getcsr();
};

}  // namespace optimsm
