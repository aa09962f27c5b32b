#pragma once

#include "kernels/words.hpp"

namespace optimsm::gpu {

/// The running total of a Montgomery product: even + 2^32 odd, below 2^(32 N + 32).
///
/// Products of neighbouring words overlap by one word. Sent in turn to two accumulators they do
/// not, and each half of a row is one carry chain of wide multiply-adds.
template <int N>
class Columns {
 public:
  /// Leaves out the words of `a` below `first`. Only a whole row may follow shift().
  OPTIMSM_INLINE void add_row(const Words<N>& a, Word b, int first = 0) {
    OPTIMSM_UNROLL
    for (int j = 0; j < kPairs; ++j) {
      if (2 * j + 1 >= first) odd_[j] = carry_.multiply_add(a[2 * j + 1], b, odd_[j]);
    }
    carry_.clear();
    OPTIMSM_UNROLL
    for (int j = 0; j < kPairs; ++j) {
      if (2 * j >= first) even_[j] = carry_.multiply_add(a[2 * j], b, even_[j]);
    }
    Wide& top = odd_[kPairs - 1];
    top = widen(lower(top), carry_.add(upper(top), 0));
    carry_.clear();
  }

  [[nodiscard]] OPTIMSM_INLINE Word lowest() const { return lower(even_[0]); }

  /// Drops the lowest word. That leaves a carry of weight 2^32, where the next chain begins.
  OPTIMSM_INLINE void shift() {
    const Word second = upper(even_[0]);
    OPTIMSM_UNROLL
    for (int j = 0; j < kPairs; ++j) {
      even_[j] = odd_[j];
      odd_[j] = j + 1 < kPairs ? even_[j + 1] : 0;
    }
    even_[0] = widen(carry_.add(lower(even_[0]), second), upper(even_[0]));
  }

  OPTIMSM_INLINE Words<N> total() {
    Words<N> sum;
    OPTIMSM_UNROLL
    for (int j = 0; j < kPairs; ++j) {
      sum[2 * j] = j == 0 ? lowest() : carry_.add(lower(even_[j]), upper(odd_[j - 1]));
      sum[2 * j + 1] = carry_.add(upper(even_[j]), lower(odd_[j]));
    }
    return sum;
  }

 private:
  static constexpr int kPairs = N / 2;

  Wide even_[kPairs] = {};
  Wide odd_[kPairs] = {};
  Carry carry_;
};

/// A value modulo the prime P, in Montgomery form with R = 2^(32 kWords).
///
/// A value is below P::bound(). That is 2p if 5p <= R, which bounds Columns too, and then a product
/// needs no final subtraction. Otherwise it is p, and the generator checks that 3p <= R.
template <class P>
struct Fp {
  static constexpr int kWords = P::kWords;

  Words<kWords> words;

  OPTIMSM_INLINE static Fp from(const Words<kWords>& stored) { return {stored}; }
  OPTIMSM_INLINE static Fp one() { return {P::one()}; }

  [[nodiscard]] OPTIMSM_INLINE Words<kWords> stored() const { return words; }

  [[nodiscard]] OPTIMSM_INLINE bool is_zero() const {
    return words == Words<kWords>{} || words == P::p();
  }
};

template <class P>
OPTIMSM_INLINE Fp<P> operator-(Fp<P> a, const Fp<P>& b) {
  const Word borrowed = subtract_from(a.words, b.words);
  add_to(a.words, P::bound(), borrowed);
  return a;
}

template <class P>
OPTIMSM_INLINE Fp<P> operator-(const Fp<P>& a) {
  return Fp<P>{} - a;
}

/// Takes a value below twice the bound to one below the bound.
template <class P>
OPTIMSM_INLINE Fp<P> reduced(const Fp<P>& a) {
  return a - Fp<P>{P::bound()};
}

template <class P>
OPTIMSM_INLINE Fp<P> operator+(Fp<P> a, const Fp<P>& b) {
  add_to(a.words, b.words);
  return reduced(a);
}

/// What Montgomery's reduction leaves of a sum of kTerms products, below the bound again. With a
/// bound of 2p it is about p + 4 kTerms p^2 / R.
template <class P, int kTerms>
OPTIMSM_INLINE Fp<P> bounded(const Words<P::kWords>& value) {
  count_product();
  return P::kIsLazy && P::kSpareBits > kTerms ? Fp<P>{value} : reduced(Fp<P>{value});
}

/// The multiple of p that clears a lowest word. If nvcc sees that -1/p is all ones, it splits
/// every wide multiplication by the result in two.
template <class P>
OPTIMSM_INLINE Word clearing(Word lowest) {
  return lowest * (P::kNegatedInverse == ~Word{0} ? kHiddenOnes : P::kNegatedInverse);
}

/// Products that are expanded where they are used. Each is 3/2 kWords^2 instructions or more.
struct InlineProducts {
  template <class P>
  OPTIMSM_INLINE static Fp<P> multiply(const Fp<P>& a, const Fp<P>& b) {
    return montgomery<1>(a, b, a, b);
  }

  /// a b + c d, with one reduction for both.
  template <class P>
  OPTIMSM_INLINE static Fp<P> dot(const Fp<P>& a, const Fp<P>& b, const Fp<P>& c, const Fp<P>& d) {
    return montgomery<2>(a, b, c, d);
  }

  /// Row i is word i times itself and twice the words above it. Only row 0 reaches the lowest
  /// column, so each other row can follow its reduction.
  template <class P>
  OPTIMSM_INLINE static Fp<P> square(const Fp<P>& a) {
    constexpr int kWords = P::kWords;
    const Words<kWords> p = P::p();
    Words<kWords> row = a.words;
    add_to(row, row);
    Columns<kWords> columns;
    OPTIMSM_UNROLL_ON_GPU
    for (int i = 0; i < kWords; ++i) {
      row[i] = a.words[i];
      if (i + 1 < kWords) row[i + 1] = a.words[i + 1] << 1;
      if (i == 0) columns.add_row(row, row[i]);
      columns.add_row(p, clearing<P>(columns.lowest()));
      if (i != 0) columns.add_row(row, row[i], i);
      columns.shift();
    }
    return bounded<P, 1>(columns.total());
  }

 private:
  template <int kTerms, class P>
  OPTIMSM_INLINE static Fp<P> montgomery(const Fp<P>& a, const Fp<P>& b, const Fp<P>& c,
                                         const Fp<P>& d) {
    const Words<P::kWords> p = P::p();
    Columns<P::kWords> columns;
    OPTIMSM_UNROLL_ON_GPU
    for (int i = 0; i < P::kWords; ++i) {
      columns.add_row(a.words, b.words[i]);
      if constexpr (kTerms == 2) columns.add_row(c.words, d.words[i]);
      columns.add_row(p, clearing<P>(columns.lowest()));
      columns.shift();
    }
    return bounded<P, kTerms>(columns.total());
  }
};

// The same products, compiled once for a prime. Operands go by value, to stay in registers.

template <class P>
OPTIMSM_CALLED Fp<P> operator*(Fp<P> a, Fp<P> b) {
  return InlineProducts::multiply(a, b);
}

template <class P>
OPTIMSM_CALLED Fp<P> sum_of_products(Fp<P> a, Fp<P> b, Fp<P> c, Fp<P> d) {
  return InlineProducts::dot(a, b, c, d);
}

template <class P>
OPTIMSM_CALLED Fp<P> squared(Fp<P> a) {
  return InlineProducts::square(a);
}

/// The interface of InlineProducts over those called functions, in F_p or an extension of it.
struct CalledProducts {
  template <class F>
  OPTIMSM_INLINE static F multiply(const F& a, const F& b) {
    return a * b;
  }

  template <class F>
  OPTIMSM_INLINE static F dot(const F& a, const F& b, const F& c, const F& d) {
    return sum_of_products(a, b, c, d);
  }

  template <class F>
  OPTIMSM_INLINE static F square(const F& a) {
    return squared(a);
  }
};

/// 1 / a by Fermat's little theorem, which every thread of a warp follows in step.
template <class P>
OPTIMSM_INLINE Fp<P> inverse(const Fp<P>& a) {
  const Words<P::kWords> exponent = P::p_minus_two();
  Fp<P> power = a;
  for (int bit = P::kWords * kWordBits - P::kSpareBits - 2; bit >= 0; --bit) {
    power = squared(power);
    if ((exponent[bit / kWordBits] >> bit % kWordBits & 1) != 0) power = power * a;
  }
  return power;
}

}  // namespace optimsm::gpu
