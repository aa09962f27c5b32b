#pragma once

#include "field/vector/lane_sums.hpp"

namespace optimsm {

/// Montgomery's products, a column at a time, for a unit that sums them in its Column.
template <class Unit, class P>
struct ColumnProducts : LaneSums<Unit, P> {
  using Math = LaneSums<Unit, P>;
  using Math::kBits, Math::kCount, Math::kExcess, Math::kFolded, Math::kMask;
  using typename Math::Digits, typename Math::Vector;
  using Column = typename Unit::Column;
  using Operands = std::array<typename Unit::Operand, kCount>;

  /// Montgomery's product times 2^kShift. If kShift is kExcess, this is the product in memory form.
  template <unsigned kShift>
  OPTIMSM_INLINE static void product(Digits& out, const Digits& a, const Digits& b) {
    multiply<false, 1>(out, {operands<0>(a)}, {operands<kShift>(b)});
  }

  OPTIMSM_INLINE static void square(Digits& out, const Digits& a) {
    static_assert(kExcess % 2 == 0);
    const Operands both = operands<kExcess / 2>(a);
    multiply<true, 1>(out, {both}, {both});
  }

  /// a b + c d, with one reduction.
  OPTIMSM_INLINE static void dot(Digits& out, const Digits& a, const Digits& b, const Digits& c,
                                 const Digits& d) {
    multiply<false, 2>(out, {operands<0>(a), operands<0>(c)},
                       {operands<kExcess>(b), operands<kExcess>(d)});
  }

  /// The sum of kTerms products. With kSquare, `a` and `b` are equal.
  template <bool kSquare, std::size_t kTerms>
  OPTIMSM_INLINE static void multiply(Digits& out, const std::array<Operands, kTerms>& a,
                                      const std::array<Operands, kTerms>& b) {
    const auto& rows = *opaque(&Math::kRows);
    Operands factors;  // of the rows
    Vector carry{};
    OPTIMSM_UNROLL for (unsigned k = 0; k < 2 * kCount - 1; ++k) {
      Vector low{};
      Vector high{};
      OPTIMSM_UNROLL for (std::size_t term = 0; term < kTerms; ++term) {
        const Column product = column<kSquare>(a[term], b[term], k);
        low += product.low();
        high += product.high();
      }
      Column multiple;
      OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
        const unsigned j = k - std::max(i, kFolded);  // wraps below the row's first column
        if (i < k && j < kCount) multiple.add(factors[i], Unit::broadcast(rows[i][j]));
      }
      low += carry;
      if (k < kFolded) {
        factors[k] = Unit::operand((low + multiple.low()) & kMask);
      } else if (k < kCount) {
        factors[k] = Unit::low_product(low + multiple.low(), P::kModulus.negated_inverse & kMask);
        multiple.add(factors[k], Unit::broadcast(rows[k][0]));
      } else {
        out[k - kCount] = (low + multiple.low()) & kMask;
      }
      carry = high + multiple.high() + ((low + multiple.low()) >> kBits);
    }
    out[kCount - 1] = carry;
  }

 private:
  template <unsigned kShift>
  OPTIMSM_INLINE static Operands operands(const Digits& value) {
    const Digits digits = Math::template shifted<kShift>(value);
    Operands result;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) result[i] = Unit::operand(digits[i]);
    return result;
  }

  template <bool kSquare>
  OPTIMSM_INLINE static Column column(const Operands& a, const Operands& b, unsigned k) {
    Column sum;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      if (k - i >= kCount) continue;
      if (kSquare && 2 * i == k + k % 2 && k > 0) sum.twice();
      if (!kSquare || 2 * i <= k) sum.add(a[i], b[k - i]);
    }
    return sum;
  }
};

}  // namespace optimsm
