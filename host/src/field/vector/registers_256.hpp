#pragma once

#include "field/vector/target.hpp"

namespace optimsm {

/// The registers of AVX2.
struct Registers256 {
  static constexpr std::size_t kWidth = 4;
  using Vector [[gnu::vector_size(32)]] = Limb;
  using Doubles [[gnu::vector_size(32)]] = double;

  OPTIMSM_INLINE static Doubles multiply_add(Doubles a, Doubles b, Doubles c) {
    return _mm256_fmadd_pd(a, b, c);
  }

  /// AVX2 has no arithmetic shift of 64 bits.
  OPTIMSM_INLINE static Vector signed_shift(Vector value, unsigned bits) {
    constexpr Limb kSign = Limb{1} << (kLimbBits - 1);
    return ((value + kSign) >> bits) - (kSign >> bits);
  }

  /// Reads the limbs `first` and `first + 1` of each place.
  template <class Places>
  OPTIMSM_INLINE static void gather(Vector& lower, Vector& upper, const Places& places,
                                    std::size_t first) {
    const __m256i even = _mm256_loadu2_m128i(at(places[2], first), at(places[0], first));
    const __m256i odd = _mm256_loadu2_m128i(at(places[3], first), at(places[1], first));
    lower = Vector(_mm256_unpacklo_epi64(even, odd));
    upper = Vector(_mm256_unpackhi_epi64(even, odd));
  }

  template <class Places>
  OPTIMSM_INLINE static void scatter(Vector lower, Vector upper, const Places& places,
                                     std::size_t first) {
    _mm256_storeu2_m128i(at(places[2], first), at(places[0], first),
                         _mm256_unpacklo_epi64(__m256i(lower), __m256i(upper)));
    _mm256_storeu2_m128i(at(places[3], first), at(places[1], first),
                         _mm256_unpackhi_epi64(__m256i(lower), __m256i(upper)));
  }
};

}  // namespace optimsm
