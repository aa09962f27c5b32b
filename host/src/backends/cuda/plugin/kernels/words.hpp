#pragma once

#include "kernels/carry.hpp"

namespace optimsm::gpu {

/// An unsigned integer, lowest word first: the same bytes as the host's Limbs<N / 2>. It is aligned
/// for the widest loads that an array of them allows.
template <int N>
struct alignas(N % 4 == 0 ? 16 : 8) Words {
  Word word[N];

  OPTIMSM_INLINE Word& operator[](int index) { return word[index]; }
  OPTIMSM_INLINE Word operator[](int index) const { return word[index]; }
};

/// Adds the bits of `b` that `mask` has, modulo 2^(32 N).
template <int N>
OPTIMSM_INLINE void add_to(Words<N>& a, const Words<N>& b, Word mask = ~Word{0}) {
  Carry carry;
  OPTIMSM_UNROLL
  for (int i = 0; i < N; ++i) a[i] = carry.add(a[i], b[i] & mask);
}

/// Subtracts `b` modulo 2^(32 N). Returns all ones if it borrowed, else zero.
template <int N>
OPTIMSM_INLINE Word subtract_from(Words<N>& a, const Words<N>& b) {
  Carry borrow;
  OPTIMSM_UNROLL
  for (int i = 0; i < N; ++i) a[i] = borrow.subtract(a[i], b[i]);
  return borrow.subtract(0, 0);
}

/// a - b modulo 2^(32 N).
template <int N>
OPTIMSM_INLINE Words<N> difference(Words<N> a, const Words<N>& b) {
  subtract_from(a, b);
  return a;
}

template <int N>
OPTIMSM_INLINE bool operator==(const Words<N>& a, const Words<N>& b) {
  Word unequal = 0;
  OPTIMSM_UNROLL
  for (int i = 0; i < N; ++i) unequal |= a[i] ^ b[i];
  return unequal == 0;
}

/// `a` if `first`, else `b`, with no branch.
template <int N>
OPTIMSM_INLINE Words<N> select(bool first, Words<N> a, const Words<N>& b) {
  const Word mask = Word{first} - 1;
  OPTIMSM_UNROLL
  for (int i = 0; i < N; ++i) a[i] ^= (a[i] ^ b[i]) & mask;
  return a;
}

/// The M words from bit kFrom up, with zeros beyond the last word.
template <int M, int kFrom = 0, int N>
OPTIMSM_INLINE Words<M> slice(const Words<N>& value) {
  Words<M> part;
  OPTIMSM_UNROLL
  for (int i = 0; i < M; ++i) {
    const int at = kFrom / kWordBits + i;
    const Wide pair = widen(at < N ? value[at] : 0, at + 1 < N ? value[at + 1] : 0);
    part[i] = lower(pair >> kFrom % kWordBits);
  }
  return part;
}

template <int N, int M>
OPTIMSM_INLINE Words<N + M> full_product(const Words<N>& a, const Words<M>& b) {
  Words<N + M> product{};
  OPTIMSM_UNROLL_ON_GPU
  for (int i = 0; i < M; ++i) {
    Wide sum = 0;
    OPTIMSM_UNROLL_ON_GPU
    for (int j = 0; j < N; ++j) {
      sum = Wide{a[j]} * b[i] + product[i + j] + upper(sum);
      product[i + j] = lower(sum);
    }
    product[i + N] = upper(sum);
  }
  return product;
}

}  // namespace optimsm::gpu
