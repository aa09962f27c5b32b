#pragma once

// Field elements side by side in vector registers. This is compiled for one instruction set: see
// target.hpp for how to include it.

#include "field/vector/target.hpp"

namespace optimsm {

/// Integers in base 2^Unit::kDigitBits, one in each lane, and their arithmetic modulo `P`.
///
/// The vector unit `Unit` brings the vectors, a way to multiply digits, and transposition.
template <class Unit, class P>
struct LaneDigits {
  using Vector = typename Unit::Vector;
  using Operand = typename Unit::Operand;
  using Column = typename Unit::Column;

  static constexpr unsigned kBits = Unit::kDigitBits;
  static constexpr Limb kMask = (Limb{1} << kBits) - 1;
  static constexpr unsigned kCount = (P::kLimbs * kLimbBits + kBits - 1) / kBits;
  static_assert(kCount <= Unit::kMostDigits);

  /// A reduction divides by the memory form's radix times 2^kExcess, which the factors make up.
  static constexpr unsigned kExcess = kCount * kBits - P::kLimbs * kLimbBits;

  using Digits = std::array<Vector, kCount>;
  using Operands = std::array<Operand, kCount>;

  static constexpr Limbs<kCount> kModulus = split_digits<kCount, kBits>(P::kModulus.value);

  static constexpr unsigned kFolded = kCount - 2;

  /// What a product's low digits are replaced by: 2^(kBits (i - kFolded)) modulo p, then p twice.
  static constexpr auto kRows =
      reduction_rows<typename Unit::Digit, kBits>(kModulus, P::kModulus.negated_inverse);

  /// The digits of value * 2^kShift, which must fit.
  template <unsigned kShift>
  OPTIMSM_INLINE static Operands operands(const Digits& value) {
    Operands result;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      Vector digit = value[i];
      if constexpr (kShift > 0) {
        digit = digit << kShift & kMask;
        if (i > 0) digit |= value[i - 1] >> (kBits - kShift);
      }
      result[i] = Unit::operand(digit);
    }
    return result;
  }

  /// Montgomery's product, a column at a time, or the sum of kTerms products with one reduction.
  /// With kSquare, `a` and `b` are equal.
  ///
  /// Each of Montgomery's steps waits for the last, so only two are taken. The kFolded digits below
  /// them are instead multiplied by their weights modulo p, which costs the same and waits for
  /// nothing. That adds under p / 2^40 to the result.
  template <bool kSquare, std::size_t kTerms>
  OPTIMSM_INLINE static void multiply(Digits& out, const std::array<Operands, kTerms>& a,
                                      const std::array<Operands, kTerms>& b) {
    const auto& rows = *opaque(&kRows);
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

  /// a - b + multiple * p. The top digit is negative if that is.
  OPTIMSM_INLINE static Digits difference(const Digits& a, const Digits& b, Limb multiple) {
    Digits result;
    Vector carry{};
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      const Vector digit = a[i] - b[i] + multiple * kModulus[i] + carry;
      result[i] = i + 1 < kCount ? digit & kMask : digit;
      carry = Unit::signed_carry(digit);
    }
    return result;
  }

  /// a - b + multiple * p, plus p if that is negative.
  OPTIMSM_INLINE static void wrap(Digits& out, const Digits& a, const Digits& b, Limb multiple) {
    const Digits lower = difference(a, b, multiple);
    const Digits upper = difference(a, b, multiple + 1);
    const auto negative = lower[kCount - 1] >> (kLimbBits - 1) != 0;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) out[i] = negative ? upper[i] : lower[i];
  }

  /// From base 2^kFrom to base 2^kTo.
  template <unsigned kFrom, unsigned kTo, std::size_t N, std::size_t M>
  OPTIMSM_INLINE static void convert(std::array<Vector, N>& out, const std::array<Vector, M>& in) {
    OPTIMSM_UNROLL for (unsigned i = 0; i < N; ++i) {
      const unsigned first = i * kTo / kFrom;
      Vector digit = in[first] >> (i * kTo % kFrom);
      OPTIMSM_UNROLL for (unsigned j = first + 1; j < first + 3; ++j) {
        if (j < M && j * kFrom < (i + 1) * kTo) digit |= in[j] << (j * kFrom - i * kTo);
      }
      out[i] = digit & ~Limb{0} >> (kLimbBits - kTo);
    }
  }
};

template <class Unit, class F>
struct Lanes;

/// What Unreduced is to Field: values below 2p, which are good as factors.
template <class Unit, class P>
struct alignas(sizeof(typename Unit::Vector)) UnreducedLanes {
  using Math = LaneDigits<Unit, P>;

  typename Math::Digits digits;

  [[gnu::noinline]] void set_product(const UnreducedLanes& a, const UnreducedLanes& b) {
    Math::template multiply<false, 1>(digits, {Math::template operands<0>(a.digits)},
                                      {Math::template operands<Math::kExcess>(b.digits)});
  }

  [[gnu::noinline]] void set_square(const UnreducedLanes& a) {
    const auto operands = Math::template operands<Math::kExcess / 2>(a.digits);
    Math::template multiply<true, 1>(digits, {operands}, {operands});
  }

  [[gnu::noinline]] void set_sum(const Lanes<Unit, Field<P>>& a, const Lanes<Unit, Field<P>>& b) {
    typename Math::Digits sum;
    OPTIMSM_UNROLL for (unsigned i = 0; i < Math::kCount; ++i) sum[i] = a.digits[i] + b.digits[i];
    digits = Math::difference(sum, {}, 0);
  }

  [[gnu::noinline]] void set_difference(const Lanes<Unit, Field<P>>& a,
                                        const Lanes<Unit, Field<P>>& b) {
    digits = Math::difference(a.digits, b.digits, 1);
  }
};

/// Unit::kWidth values of Field<P>, with its operations on all of them at once.
template <class Unit, class P>
struct Lanes<Unit, Field<P>> : UnreducedLanes<Unit, P> {
  using Loose = UnreducedLanes<Unit, P>;
  using Factor = std::conditional_t<kHasTwoSpareBits<P>, Loose, Lanes>;
  using Math = LaneDigits<Unit, P>;
  using Loose::digits;
  using Mode = typename Unit::Mode;
  static constexpr std::size_t kWidth = Unit::kWidth;

  [[gnu::noinline]] void load(const std::array<Field<P>*, kWidth>& places) {
    std::array<typename Unit::Vector, P::kLimbs> limbs;
    OPTIMSM_UNROLL for (std::size_t i = 0; i < P::kLimbs; i += 2) {
      const std::size_t first = std::min(i, P::kLimbs - 2);
      Unit::gather(limbs[first], limbs[first + 1], places, first);
    }
    Math::template convert<kLimbBits, Math::kBits>(digits, limbs);
  }

  /// Lanes with the same place must have the same value.
  [[gnu::noinline]] void store(const std::array<Field<P>*, kWidth>& places) const {
    std::array<typename Unit::Vector, P::kLimbs> limbs;
    Math::template convert<Math::kBits, kLimbBits>(limbs, digits);
    OPTIMSM_UNROLL for (std::size_t i = 0; i < P::kLimbs; i += 2) {
      const std::size_t first = std::min(i, P::kLimbs - 2);
      Unit::scatter(limbs[first], limbs[first + 1], places, first);
    }
  }

  [[gnu::noinline]] void set_reduced(const Loose& a) { Math::wrap(digits, a.digits, {}, -1); }

  [[gnu::noinline]] void set_sum(const Lanes& a, const Lanes& b) {
    typename Math::Digits sum;
    OPTIMSM_UNROLL for (unsigned i = 0; i < Math::kCount; ++i) sum[i] = a.digits[i] + b.digits[i];
    Math::wrap(digits, sum, {}, -1);
  }

  [[gnu::noinline]] void set_difference(const Lanes& a, const Lanes& b) {
    Math::wrap(digits, a.digits, b.digits, 0);
  }

  void set_product(const Loose& a, const Loose& b) {
    Loose::set_product(a, b);
    set_reduced(*this);
  }

  void set_square(const Loose& a) {
    Loose::set_square(a);
    set_reduced(*this);
  }

  [[gnu::noinline]] void set_dot(const Loose& a, const Loose& b, const Loose& c, const Loose& d) {
    typename Math::Digits sum;
    Math::template multiply<false, 2>(
        sum, {Math::template operands<0>(a.digits), Math::template operands<0>(c.digits)},
        {Math::template operands<Math::kExcess>(b.digits),
         Math::template operands<Math::kExcess>(d.digits)});
    Math::wrap(digits, sum, {}, -1);
  }
};

/// The same for Field2<P>.
template <class Unit, class P>
struct Lanes<Unit, Field2<P>> : Quadratic<Lanes<Unit, Field<P>>> {
  using Factor = Lanes;
  using Mode = typename Unit::Mode;
  static constexpr std::size_t kWidth = Unit::kWidth;
  using Places = std::array<Field2<P>*, kWidth>;

  [[gnu::noinline]] void load(const Places& places) {
    this->c0.load(parts(places, &Field2<P>::c0));
    this->c1.load(parts(places, &Field2<P>::c1));
  }

  [[gnu::noinline]] void store(const Places& places) const {
    this->c0.store(parts(places, &Field2<P>::c0));
    this->c1.store(parts(places, &Field2<P>::c1));
  }

 private:
  OPTIMSM_INLINE static auto parts(const Places& places, Field<P> Field2<P>::* part) {
    std::array<Field<P>*, kWidth> result;
    OPTIMSM_UNROLL for (std::size_t i = 0; i < kWidth; ++i) result[i] = &(places[i]->*part);
    return result;
  }
};

}  // namespace optimsm
