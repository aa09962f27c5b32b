#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "backends/fpga/forms/bits.hpp"
#include "field/field.hpp"

namespace optimsm::fpga {

/// A coordinate is one signed digit a limb, in the base X of the curve's seed, on a scaled curve.
///
/// Leaving Montgomery's form, scaling and finding the parts of G2 are all linear. So a part is the
/// sum of the stored coordinate's pieces, each times digits that the generator has found.
template <class Card>
class SeedForm {
  using Group = Card::Group;
  static constexpr std::size_t kDegree = Group::kInfo.degree;

 public:
  using Fp = Field<typename Group::Base>;
  using Entry = Limbs<2 * Fp::kLimbs>;

  static constexpr double kPointSeconds = kDegree == 1 ? 77e-9 : 270e-9;

  /// The least top digit in y, whose highest byte digits() never gives.
  static constexpr Entry kInfinity = highest_bit<2 * Fp::kLimbs>();

  static void encode(std::span<const Limb> point, std::span<std::byte> entries) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const auto pieces = pieces_of<Card>(point.subspan(axis * Group::kInfo.limbs));
      Columns both{};
#pragma GCC unroll 2
      for (std::size_t part = 0; part < kDegree; ++part) {
        Columns columns{};
#pragma GCC unroll 6
        for (std::size_t power = 0; power < columns.size(); ++power) {
#pragma GCC unroll 16
          for (std::size_t i = 0; i < pieces.size(); ++i) {
            columns[power] += DoubleLimb{pieces[i]} * Card::kPieceWorths[axis][part][i][power];
          }
          both[power] += columns[power];
        }
        put_limbs(digits(columns), entries, 2 * part + axis);
      }
      if constexpr (kDegree > 1) put_limbs(digits(both), entries, 2 * kDegree + axis);
    }
  }

  static Fp decode(std::span<const Limb> word) {
    const Fp seed = Fp::from_integer({kSeed});
    Fp total = Fp::zero();
    for (std::size_t i = Fp::kLimbs; i-- > 0;) {
      const bool negative = static_cast<std::int64_t>(word[i]) < 0;
      const Fp magnitude = Fp::from_integer({negative ? -word[i] : word[i]});
      total = total * seed + (negative ? -magnitude : magnitude);
    }
    return total;
  }

 private:
  using Columns = std::array<DoubleLimb, Fp::kLimbs>;

  static constexpr Limb kSeed = Card::kSeed;

  /// A column sums the pieces of at most two parts, each times a digit below X.
  static constexpr Limb kMostCarried =
      kDegree * kDegree * Card::kPieces * (Limb{1} << Card::kPieceBits);
  static_assert(kSeed >> (kLimbBits - 1) == 1, "divide() needs the top bit set");
  static_assert(-kSeed / 2 > 2 * kMostCarried / 3 + (Limb{1} << 57) && -kSeed > kMostCarried,
                "see digits()");

  struct Division {
    Limb quotient, remainder;
  };

  /// Möller and Granlund's division by a reciprocal. value < X 2^64.
  [[gnu::always_inline]] static Division divide(DoubleLimb value) {
    constexpr Limb kReciprocal = low(~DoubleLimb{0} / kSeed);
    const DoubleLimb guess = DoubleLimb{high(value)} * kReciprocal + value;
    Limb quotient = high(guess) + 1;
    Limb remainder = low(value) - quotient * kSeed;
    const Limb too_large = -Limb{remainder > low(guess)};  // a branch would be mispredicted
    quotient += too_large;
    remainder += too_large & kSeed;
    if (remainder >= kSeed) [[unlikely]] {
      ++quotient;
      remainder -= kSeed;
    }
    return {quotient, remainder};
  }

  /// Digits of the same residue, each of magnitude below 2^63 - 2^56, so that the card can negate
  /// it.
  ///
  /// The columns are divided side by side. A remainder plus the quotient from below is less than
  /// X + kMostCarried, so taking X off once leaves at most X / 2. A worth is below p, about X^6 /
  /// 3, so the top column carries at most a third of kMostCarried. So many times 3p are then
  /// subtracted, whose digits are at most 2.
  [[gnu::always_inline]] static Fp::Integer digits(const Columns& columns) {
    typename Fp::Integer result;
    Limb carry = 0;
#pragma GCC unroll 6
    for (std::size_t power = 0; power < result.size(); ++power) {
      const auto [quotient, remainder] = divide(columns[power]);
      const Limb rest = remainder + carry;
      const Limb wraps = rest >= kSeed / 2 ? 1 : 0;
      result[power] = rest - (-wraps & kSeed);
      carry = quotient + wraps;
    }
#pragma GCC unroll 6
    for (std::size_t power = 0; power < result.size(); ++power) {
      result[power] -= carry * Card::kModulus[power];
    }
    return result;
  }
};

}  // namespace optimsm::fpga
