#pragma once

#include "kernels/accumulate.hpp"
#include "kernels/block.hpp"

namespace optimsm::gpu {

/// Products whose reduction runs on tensor cores. All the threads of a warp must call them
/// together.
///
/// The lower half of a product is reduced by a constant matrix, whose row k is 2^(8k + 32) / R
/// modulo p. The sum of each byte times its row is below 2^14 p, and one of Montgomery's steps
/// removes the factor 2^32. Four neighbouring threads work on their four values together.
template <class P>
struct TensorProducts {
  static constexpr int kWords = P::kWords;
  static constexpr int kSharedWords = 4 * kWords * kWords;

  /// Before the first product. Word w of column c holds byte c of the rows 4w to 4w + 3.
  OPTIMSM_INLINE static void load_matrix() {
    for (Word i = threadIdx.x; i < kSharedWords; i += kBlockThreads) {
      shared_store(i, P::reduction_matrix(i));
    }
    __syncthreads();
  }

  OPTIMSM_INLINE static Fp<P> multiply(const Fp<P>& a, const Fp<P>& b) {
    return product<1>(a, b, a, b);
  }

  OPTIMSM_INLINE static Fp<P> square(const Fp<P>& a) { return multiply(a, a); }

  OPTIMSM_INLINE static Fp<P> dot(const Fp<P>& a, const Fp<P>& b, const Fp<P>& c, const Fp<P>& d) {
    return product<2>(a, b, c, d);
  }

 private:
  static constexpr int kQuarter = kWords / 4;
  static_assert(kWords % 4 == 0 && P::kIsLazy);

  template <int kTerms>
  OPTIMSM_INLINE static Fp<P> product(const Fp<P>& a, const Fp<P>& b, const Fp<P>& c,
                                      const Fp<P>& d) {
    Columns<kWords> columns;
    Words<kWords> low;
    OPTIMSM_UNROLL_ON_GPU
    for (int i = 0; i < kWords; ++i) {
      columns.add_row(a.words, b.words[i]);
      if constexpr (kTerms == 2) columns.add_row(c.words, d.words[i]);
      low[i] = columns.lowest();
      columns.shift();
    }
    Words<kWords> high = columns.total();
    add_to(high, without_lowest(times_matrix(low)));
    return bounded<P, kTerms>(high);
  }

  /// Word i of thread t goes to word t of thread i, among four threads.
  OPTIMSM_INLINE static void transpose(Word (&words)[4]) {
    OPTIMSM_UNROLL
    for (int bit = 1; bit <= 2; ++bit) {
      const bool is_upper = (threadIdx.x & bit) != 0;
      OPTIMSM_UNROLL
      for (int i = 0; i < 4; ++i) {
        if ((i & bit) != 0) continue;
        const Word got = __shfl_xor_sync(~Word{0}, is_upper ? words[i] : words[i | bit], bit);
        words[i] = is_upper ? got : words[i];
        words[i | bit] = is_upper ? words[i | bit] : got;
      }
    }
  }

  /// The columns are so arranged that each thread gets one whole quarter of all four results. It
  /// compacts their byte columns into words in its registers, and sends each quarter to its owner.
  OPTIMSM_INLINE static Words<kWords + 1> times_matrix(const Words<kWords>& value) {
    const Word in_four = threadIdx.x % 4;
    const Word in_tile = threadIdx.x % kWarpThreads / 4;
    Word rows[kQuarter + 1][4] = {};  // word 4q + in_four of each of the four values
    OPTIMSM_UNROLL
    for (int q = 0; q < kQuarter; ++q) {
      OPTIMSM_UNROLL
      for (int i = 0; i < 4; ++i) rows[q][i] = value[4 * q + i];
      transpose(rows[q]);
    }

    Words<kWords + 1> result{};
    Wide sums[4] = {};
    OPTIMSM_UNROLL_ON_GPU
    for (int word = 0; word < kQuarter; ++word) {
      const Word column = in_tile / 2 * kWords + 4 * word + in_tile % 2;
      add_columns<0>(sums, rows, column * kWords + in_four);
      add_columns<16>(sums, rows, (column + 2) * kWords + in_four);
      send(sums, result, word);
    }
    Words<kWords + 1> carries{};
    send(sums, carries, kQuarter);
    add_to(result, carries);
    return result;
  }

  /// Two byte columns of each of the four results. A column is below 2^22.
  template <int kShift>
  OPTIMSM_INLINE static void add_columns(Wide (&sums)[4], const Word (&rows)[kQuarter + 1][4],
                                         Word first) {
    Word columns[2][4] = {};
    OPTIMSM_UNROLL
    for (int q = 0; q < kQuarter; q += 2) {
      const Word b[2] = {shared_load(first + 4 * q),
                         q + 1 < kQuarter ? shared_load(first + 4 * q + 4) : 0};
      OPTIMSM_UNROLL
      for (int i = 0; i < 4; i += 2) {
        const Word a[4] = {rows[q][i], rows[q][i + 1], rows[q + 1][i], rows[q + 1][i + 1]};
        multiply_matrices(columns[i / 2], a, b);
      }
    }
    OPTIMSM_UNROLL
    for (int i = 0; i < 4; ++i) {
      sums[i] += Wide{columns[i / 2][i % 2 * 2] + (columns[i / 2][i % 2 * 2 + 1] << 8)} << kShift;
    }
  }

  /// Takes the lowest word from each sum, and gives it to its value's thread.
  OPTIMSM_INLINE static void send(Wide (&sums)[4], Words<kWords + 1>& to, int word) {
    Word words[4];
    OPTIMSM_UNROLL
    for (int i = 0; i < 4; ++i) {
      words[i] = lower(sums[i]);
      sums[i] = upper(sums[i]);
    }
    transpose(words);
    OPTIMSM_UNROLL
    for (int i = 0; i < 4; ++i) to[i * kQuarter + word] = words[i];
  }

  /// value / 2^32 modulo p.
  OPTIMSM_INLINE static Words<kWords> without_lowest(const Words<kWords + 1>& value) {
    const Words<kWords> p = P::p();
    const Word multiple = clearing<P>(value[0]);
    Words<kWords> result;
    Wide sum = Wide{multiple} * p[0] + value[0];
    OPTIMSM_UNROLL
    for (int i = 1; i < kWords; ++i) {
      sum = Wide{multiple} * p[i] + value[i] + upper(sum);
      result[i - 1] = lower(sum);
    }
    result[kWords - 1] = value[kWords] + upper(sum);
    return result;
  }
};

/// Every thread of a warp follows a chord in every step, even with no pair left. The few cases
/// that a chord gets wrong are put right afterwards.
template <class C>
struct OnTensorCores : Accumulation<C> {
  using Sum = Xyzz<C>;
  using Products = TensorProducts<typename C::Prime>;
  static constexpr int kLeastBlocks = C::kWords <= 8 ? 3 : 2;
  static constexpr int kSharedWords = Products::kSharedWords;

  OPTIMSM_INLINE static void run(const Accumulate& launch, Word thread) {
    Products::load_matrix();
    ThreadShare<Sum> share(launch, launch.keys, launch.pairs, thread);
    const Word shares = ThreadShare<Sum>::shares(launch, launch.pairs);
    if (thread - thread % kWarpThreads >= shares) return;
    for (Word step = 0; step < (launch.pairs + shares - 1) / shares; ++step) {
      const Word pair = share.begin + step;
      const bool is_busy = pair < share.end;
      Affine<C> term{};
      if (is_busy) {
        share.enter(launch.buckets, OnTensorCores::key(launch, pair));
        term = OnTensorCores::point(launch, pair);
        OnTensorCores::template look_ahead<Sum>(launch, pair, share.end);
        count_addition();
      } else {
        share.leave();
      }
      const bool was_empty = share.sum.is_infinity();
      const auto chord = share.sum.template chord_to<Products>(term);
      const bool doubles = chord.run.is_zero() && chord.rise.is_zero();
      share.sum.template follow<Products>(chord);
      if (is_busy && (was_empty || doubles)) {
        share.sum = Sum::from(OnTensorCores::point(launch, pair));
        if (!was_empty) share.sum = Sum::twice(share.sum);
      }
    }
    share.leave();
  }
};

}  // namespace optimsm::gpu
