#pragma once

#include "field/vector/target.hpp"

namespace optimsm {

/// The registers of AVX2.
struct Registers256 {
  static constexpr std::size_t kWidth = 4;
  using Vector [[gnu::vector_size(32)]] = Limb;
  using Signed [[gnu::vector_size(32)]] = std::int64_t;

  OPTIMSM_INLINE static bool all_negative(Vector value) {
    return _mm256_movemask_pd(__m256d(value)) == (1 << kWidth) - 1;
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
