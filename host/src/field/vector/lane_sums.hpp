#pragma once

#include "field/vector/target.hpp"

namespace optimsm {

/// Integers in base 2^Unit::kDigitBits, one in each lane, and their sums modulo `P`.
template <class Unit, class P>
struct LaneSums {
  using Vector = typename Unit::Vector;

  static constexpr unsigned kBits = Unit::kDigitBits;
  static constexpr Limb kMask = (Limb{1} << kBits) - 1;
  static constexpr unsigned kCount = (P::kLimbs * kLimbBits + kBits - 1) / kBits;
  static_assert(kCount <= Unit::kMostDigits);

  /// A product's reduction divides by the memory form's radix times 2^kExcess, which the
  /// factors make up.
  static constexpr unsigned kExcess = kCount * kBits - P::kLimbs * kLimbBits;

  using Digits = std::array<Vector, kCount>;

  static constexpr Limbs<kCount> kModulus = split_digits<kCount, kBits>(P::kModulus.value);

  /// Each of Montgomery's steps waits for the last, so a product takes only two. The kFolded digits
  /// below them are instead multiplied by their weights modulo p, which costs the same and waits
  /// for nothing. That adds under 16 p / 2^kBits to the result.
  static constexpr unsigned kFolded = kCount - 2;

  /// What a product's low digits are replaced by: 2^(kBits (i - kFolded)) modulo p, then p twice.
  static constexpr auto kRows =
      reduction_rows<typename Unit::Digit, kBits>(kModulus, P::kModulus.negated_inverse);

  /// value * 2^kShift, which must fit.
  template <unsigned kShift>
  OPTIMSM_INLINE static Digits shifted(const Digits& value) {
    if constexpr (kShift == 0) return value;
    Digits result;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      result[i] = value[i] << kShift & kMask;
      if (i > 0) result[i] |= value[i - 1] >> (kBits - kShift);
    }
    return result;
  }

  /// a - b + multiple * p, for a multiple of -1, 0 or 1. The top digit is negative if that is.
  OPTIMSM_INLINE static Digits difference(const Digits& a, const Digits& b, int multiple) {
    const Limbs<kCount>& offset = (*opaque(&kOffsets))[multiple + 1];
    Digits result;
    Vector carry{};
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      const Vector digit = a[i] - b[i] + offset[i] + carry;
      result[i] = i + 1 < kCount ? digit & kMask : digit;
      carry = digit >> kBits;
    }
    return result;
  }

  /// a - b + multiple * p, plus p if that is negative.
  OPTIMSM_INLINE static void wrap(Digits& out, const Digits& a, const Digits& b, int multiple) {
    const Digits lower = difference(a, b, multiple);
    const Digits upper = difference(a, b, multiple + 1);
    const auto negative = Signed(lower[kCount - 1]) < 0;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) out[i] = negative ? upper[i] : lower[i];
  }

  /// a - b modulo p, where a is below 2p and b is one reduced value, or two added digit by digit.
  /// The leading digits say which multiple of p to add, so that one pass of carries does. Where
  /// they cannot tell they add more, and so the result is below 2p. Returns whether it is surely
  /// below p.
  OPTIMSM_INLINE static bool reduce_difference(Digits& out, const Digits& a, const Digits& b) {
    // In the leading digits' unit, p is in [kLead, kLead + 1), and a - b is above estimate - 2.
    const Signed estimate = leading(a) - leading(b);
    const Signed add_two = estimate < 2;
    const Signed add_one = estimate + (add_two & 2 * kLead) < kLead + 3;
    const Limbs<kCount>& p = *opaque(&kModulus);
    const Limbs<kCount>& twice = *opaque(&kTwice);
    Digits raised;
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) {
      raised[i] = a[i] + (Vector(add_one) & p[i]) + (Vector(add_two) & twice[i]);
    }
    const Digits result = difference(raised, b, -1);
    OPTIMSM_UNROLL for (unsigned i = 0; i < kCount; ++i) out[i] = result[i];
    return Unit::all_negative(Vector(leading(result) - kLead));
  }

  /// From memory form. places[lane] is the address of that lane's element.
  template <class Places>
  OPTIMSM_INLINE static void load(Digits& out, const Places& places) {
    std::array<Vector, P::kLimbs> limbs;
    OPTIMSM_UNROLL for (std::size_t i = 0; i < P::kLimbs; i += 2) {
      const std::size_t first = std::min(i, P::kLimbs - 2);
      Unit::gather(limbs[first], limbs[first + 1], places, first);
    }
    convert<kLimbBits, kBits>(out, limbs);
  }

  template <class Places>
  OPTIMSM_INLINE static void store(const Places& places, const Digits& value) {
    std::array<Vector, P::kLimbs> limbs;
    convert<kBits, kLimbBits>(limbs, value);
    OPTIMSM_UNROLL for (std::size_t i = 0; i < P::kLimbs; i += 2) {
      const std::size_t first = std::min(i, P::kLimbs - 2);
      Unit::scatter(limbs[first], limbs[first + 1], places, first);
    }
  }

 private:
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

  using Signed = typename Unit::Signed;

  static constexpr Limbs<kCount> kTwice = offset_digits<kBits>(kModulus, 2, 0);

  /// The multiples -1, 0 and 1 of p, whose digits have borrowed so much that no carry is negative.
  static constexpr std::array kOffsets{offset_digits<kBits>(kModulus, -1, 4),
                                       offset_digits<kBits>(kModulus, 0, 4),
                                       offset_digits<kBits>(kModulus, 1, 4)};

  /// The top digit, or the top two if p has under ten bits in that one.
  static constexpr unsigned kFirstLeading = kCount - (kModulus.back() < 1 << 9 ? 2 : 1);
  static constexpr auto kLead =
      static_cast<std::int64_t>(bits_from(P::kModulus.value, kFirstLeading* kBits));
  static_assert(kLead >= 1 << 9 && kLead < std::int64_t{1} << 61);

  OPTIMSM_INLINE static Signed leading(const Digits& value) {
    if constexpr (kFirstLeading == kCount - 1) return Signed(value.back());
    return Signed((value.back() << kBits) + value[kFirstLeading]);
  }
};

}  // namespace optimsm
