#pragma once

#include "kernels/field.hpp"

namespace optimsm::gpu {

/// c0 + c1 u with u^2 = -1, with the interface of Fp. Its products are always called.
template <class P>
struct Fp2 {
  static constexpr int kWords = 2 * P::kWords;

  Fp<P> c0, c1;

  OPTIMSM_INLINE static Fp2 from(const Words<kWords>& stored) {
    return {{slice<P::kWords>(stored)}, {slice<P::kWords, P::kWords * kWordBits>(stored)}};
  }

  OPTIMSM_INLINE static Fp2 one() { return {Fp<P>::one(), {}}; }

  [[nodiscard]] OPTIMSM_INLINE Words<kWords> stored() const {
    Words<kWords> words;
    OPTIMSM_UNROLL
    for (int i = 0; i < P::kWords; ++i) {
      words[i] = c0.words[i];
      words[P::kWords + i] = c1.words[i];
    }
    return words;
  }

  [[nodiscard]] OPTIMSM_INLINE bool is_zero() const { return c0.is_zero() && c1.is_zero(); }
};

template <class P>
OPTIMSM_INLINE Fp2<P> operator+(const Fp2<P>& a, const Fp2<P>& b) {
  return {a.c0 + b.c0, a.c1 + b.c1};
}

template <class P>
OPTIMSM_INLINE Fp2<P> operator-(const Fp2<P>& a, const Fp2<P>& b) {
  return {a.c0 - b.c0, a.c1 - b.c1};
}

template <class P>
OPTIMSM_INLINE Fp2<P> operator-(const Fp2<P>& a) {
  return {-a.c0, -a.c1};
}

template <class P>
OPTIMSM_INLINE Fp2<P> operator*(const Fp2<P>& a, const Fp2<P>& b) {
  return {sum_of_products(a.c0, b.c0, -a.c1, b.c1), sum_of_products(a.c0, b.c1, a.c1, b.c0)};
}

template <class P>
OPTIMSM_INLINE Fp2<P> sum_of_products(const Fp2<P>& a, const Fp2<P>& b, const Fp2<P>& c,
                                      const Fp2<P>& d) {
  return a * b + c * d;
}

template <class P>
OPTIMSM_INLINE Fp2<P> squared(const Fp2<P>& a) {
  return {(a.c0 + a.c1) * (a.c0 - a.c1), (a.c0 + a.c0) * a.c1};
}

template <class P>
OPTIMSM_INLINE Fp2<P> inverse(const Fp2<P>& a) {
  const Fp<P> scale = inverse(sum_of_products(a.c0, a.c0, a.c1, a.c1));
  return {a.c0 * scale, -(a.c1 * scale)};
}

}  // namespace optimsm::gpu
