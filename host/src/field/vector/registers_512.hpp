#pragma once

#include "field/vector/target.hpp"

namespace optimsm {

/// The registers of AVX-512F.
struct Registers512 {
  static constexpr std::size_t kWidth = 8;
  using Vector [[gnu::vector_size(64)]] = Limb;
  using Signed [[gnu::vector_size(64)]] = std::int64_t;
  using Doubles [[gnu::vector_size(64)]] = double;

  OPTIMSM_INLINE static Doubles multiply_add(Doubles a, Doubles b, Doubles c) {
    return _mm512_fmadd_pd(a, b, c);
  }

  OPTIMSM_INLINE static bool all_negative(Vector value) {
    return _mm512_cmplt_epi64_mask(__m512i(value), __m512i{}) == kAll;
  }

  /// Reads the limbs `first` and `first + 1` of each place.
  template <class Places>
  OPTIMSM_INLINE static void gather(Vector& lower, Vector& upper, const Places& places,
                                    std::size_t first) {
    const __m512i even = read_alternate(places, 0, first);
    const __m512i odd = read_alternate(places, 1, first);
    lower = Vector(_mm512_maskz_unpacklo_epi64(kAll, even, odd));
    upper = Vector(_mm512_maskz_unpackhi_epi64(kAll, even, odd));
  }

  template <class Places>
  OPTIMSM_INLINE static void scatter(Vector lower, Vector upper, const Places& places,
                                     std::size_t first) {
    write_alternate(_mm512_maskz_unpacklo_epi64(kAll, __m512i(lower), __m512i(upper)), places, 0,
                    first);
    write_alternate(_mm512_maskz_unpackhi_epi64(kAll, __m512i(lower), __m512i(upper)), places, 1,
                    first);
  }

 private:
  /// GCC 12 warns about its own header for the intrinsics that take no mask.
  static constexpr __mmask8 kAll = 0xff;

  template <class Places>
  OPTIMSM_INLINE static __m512i read_alternate(const Places& places, std::size_t odd,
                                               std::size_t first) {
    __m512i pairs = _mm512_zextsi128_si512(_mm_loadu_si128(at(places[odd], first)));
    pairs = _mm512_inserti32x4(pairs, _mm_loadu_si128(at(places[odd + 2], first)), 1);
    pairs = _mm512_inserti32x4(pairs, _mm_loadu_si128(at(places[odd + 4], first)), 2);
    return _mm512_inserti32x4(pairs, _mm_loadu_si128(at(places[odd + 6], first)), 3);
  }

  template <class Places>
  OPTIMSM_INLINE static void write_alternate(__m512i pairs, const Places& places, std::size_t odd,
                                             std::size_t first) {
    _mm_storeu_si128(at(places[odd], first), _mm512_maskz_extracti32x4_epi32(kAll, pairs, 0));
    _mm_storeu_si128(at(places[odd + 2], first), _mm512_maskz_extracti32x4_epi32(kAll, pairs, 1));
    _mm_storeu_si128(at(places[odd + 4], first), _mm512_maskz_extracti32x4_epi32(kAll, pairs, 2));
    _mm_storeu_si128(at(places[odd + 6], first), _mm512_maskz_extracti32x4_epi32(kAll, pairs, 3));
  }
};

}  // namespace optimsm
