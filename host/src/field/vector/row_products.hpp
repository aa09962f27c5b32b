#pragma once

#include "field/vector/lane_sums.hpp"

namespace optimsm {

/// ColumnProducts for a unit whose digits are so narrow that a lane holds many of their products.
/// It works a row at a time on a window of columns, which stays in the registers. The rows are
/// loops, since unrolled they crowd a core's cache of decoded instructions.
template <class Unit, class P>
struct RowProducts : LaneSums<Unit, P> {
  using Math = LaneSums<Unit, P>;
  using Math::kBits, Math::kCount, Math::kExcess, Math::kFolded, Math::kMask;
  using typename Math::Digits, typename Math::Vector;

  template <unsigned kShift>
  OPTIMSM_INLINE static void product(Digits& out, const Digits& a, const Digits& b) {
    if constexpr (kShift == 0) {
      multiply(out, std::array{Term{a, b}});
    } else {
      product<0>(out, a, Math::template shifted<kShift>(b));
    }
  }

  OPTIMSM_INLINE static void square(Digits& out, const Digits& a) {
    static_assert(kExcess % 2 == 0);
    const Digits both = Math::template shifted<kExcess / 2>(a);
    Digits window{};
    LowDigits low;
    add_square_row(window, both, 0);
    OPTIMSM_UNROLL for (unsigned i = 0; i < kFolded; ++i) {
      low[i] = retire(window) & kMask;
      add_square_row(window, both, i + 1);
    }
    fold<1>(window, low);
    step(window);
    add_square_row(window, both, kCount - 1);
    finish(out, window);
  }

  OPTIMSM_INLINE static void dot(Digits& out, const Digits& a, const Digits& b, const Digits& c,
                                 const Digits& d) {
    multiply(out, std::array{Term{a, Math::template shifted<kExcess>(b)},
                             Term{c, Math::template shifted<kExcess>(d)}});
  }

 private:
  using LowDigits = std::array<Vector, kFolded>;

  /// A product, whose row i is a b[i].
  struct Term {
    const Digits &a, &b;
  };

  /// The products of digits that a column may hold, with room left for the carries.
  static constexpr unsigned kRoom = (1U << (kLimbBits - 2 * kBits)) - 1;
  static_assert(kCount + 2 <= kRoom);

  /// AVX2 cannot broadcast an operand as it reads it.
  static constexpr auto kWideRows = [] {
    std::array<Digits, kCount> rows;
    for (unsigned i = 0; i < kCount; ++i) {
      for (unsigned j = 0; j < kCount; ++j) rows[i][j] = Vector{} + Math::kRows[i][j];
    }
    return rows;
  }();

  /// Whether the reduction could overflow column j of the window. The column gets up to
  /// kCount + 1 - j products of each term, a multiple of each row's digit, and three carries.
  static constexpr bool is_crowded(std::size_t terms, unsigned j) {
    Limb bound = (terms * (kCount + 1 - j) << kBits) + 3 * (kRoom + 1);  // in units of 2^kBits
    for (unsigned i = 0; i <= kFolded; ++i) bound += Math::kRows[i][j];
    if (j > 0) bound += Math::kModulus[j - 1];
    return bound >> (kLimbBits - kBits) != 0;
  }

  template <std::size_t kTerms>
  OPTIMSM_INLINE static void multiply(Digits& out, const std::array<Term, kTerms>& terms) {
    Digits window{};
    LowDigits low;
    add_rows(window, terms, 0);
    OPTIMSM_ROLL for (std::size_t i = 0; i < kFolded; ++i) {
      // Every column passes the middle, and so never holds much more than half of its products.
      if constexpr (kTerms * (kCount - 1) > kRoom) carry_from(window, kCount / 2);
      low[i] = retire(window) & kMask;
      add_rows(window, terms, i + 1);
    }
    fold<kTerms>(window, low);
    step(window);
    add_rows(window, terms, kCount - 1);
    finish(out, window);
  }

  OPTIMSM_INLINE static void add_row(Digits& window, Vector factor, const Digits& row,
                                     unsigned first = 0) {
    OPTIMSM_UNROLL for (unsigned j = 0; j < kCount; ++j) {
      if (j < first) continue;
      window[j] += Unit::multiply(factor, row[j]);
      Unit::settle(window[j]);
    }
  }

  template <std::size_t kTerms>
  OPTIMSM_INLINE static void add_rows(Digits& window, const std::array<Term, kTerms>& terms,
                                      std::size_t i) {
    OPTIMSM_UNROLL for (std::size_t term = 0; term < kTerms; ++term) {
      add_row(window, terms[term].b[i], *opaque_again(&terms[term].a));
    }
  }

  /// The products of digit i with itself and, twice, with those above it.
  OPTIMSM_INLINE static void add_square_row(Digits& window, const Digits& value, unsigned i) {
    const Digits& row = *opaque_again(&value);
    window[i] += Unit::multiply(row[i], row[i]);
    add_row(window, row[i] + row[i], row, i + 1);
  }

  OPTIMSM_INLINE static void carry_from(Digits& window, unsigned j) {
    window[j + 1] += window[j] >> kBits;
    window[j] &= kMask;
  }

  /// Moves the window up a column. The one that leaves, and is returned, has given its carry.
  OPTIMSM_INLINE static Vector retire(Digits& window) {
    const Vector lowest = window[0];
    window[1] += lowest >> kBits;
    OPTIMSM_UNROLL for (unsigned j = 1; j < kCount; ++j) window[j - 1] = window[j];
    window[kCount - 1] = Vector{};
    return lowest;
  }

  template <std::size_t kTerms, unsigned kColumn = 0>
  OPTIMSM_INLINE static void make_room(Digits& window) {
    if constexpr (is_crowded(kTerms, kColumn)) {
      static_assert(kColumn + 1 < kCount);
      carry_from(window, kColumn);
    }
    if constexpr (kColumn + 1 < kCount) make_room<kTerms, kColumn + 1>(window);
  }

  template <std::size_t kTerms>
  OPTIMSM_INLINE static void fold(Digits& window, const LowDigits& low) {
    make_room<kTerms>(window);
    const auto& rows = *opaque(&kWideRows);
    OPTIMSM_ROLL for (std::size_t i = 0; i < kFolded; ++i) add_row(window, low[i], rows[i]);
  }

  /// One of Montgomery's steps.
  OPTIMSM_INLINE static void step(Digits& window) {
    const Vector factor = Unit::multiply(window[0], Vector{} + P::kModulus.negated_inverse);
    add_row(window, factor & kMask, opaque_again(&kWideRows)->back());
    retire(window);
  }

  OPTIMSM_INLINE static void finish(Digits& out, Digits& window) {
    step(window);
    OPTIMSM_UNROLL for (unsigned j = 0; j < kCount; ++j) {
      if (j + 1 < kCount) carry_from(window, j);
      out[j] = window[j];
    }
  }
};

}  // namespace optimsm
