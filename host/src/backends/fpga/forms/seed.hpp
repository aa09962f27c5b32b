#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "backends/fpga/forms/bits.hpp"
#include "field/field.hpp"

namespace optimsm::fpga {

/// A coordinate is one signed digit a limb, in the base X of the curve's seed.
template <class Card>
class SeedForm {
 public:
  using Base = Card::Group::Base;
  using Fp = Field<Base>;
  using Entry = Limbs<2 * Fp::kLimbs>;

  static constexpr double kPointSeconds = 77e-9;

  /// The card looks only at y, which is never zero in another point.
  static constexpr Entry kInfinity{};

  /// The card divides x by 2^kColumnBits as it prepares a point, and its z has that factor too.
  static void encode(std::span<const Limb> point, std::span<std::byte> entry) {
    put_limbs(digits(load_limbs<Fp::kLimbs>(point, 0)), entry, 0);
    put_limbs(digits(scaled_down(load_limbs<Fp::kLimbs>(point, 1))), entry, 1);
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
  using Integer = Fp::Integer;

  static constexpr unsigned kColumnBits = Card::kColumnBits;
  static constexpr std::size_t kPieces = std::size(Card::kPieceWorths);
  static constexpr Limb kSeed = Card::kSeed;
  static_assert(kSeed >> (kLimbBits - 1) == 1, "divide() needs the top bit set");
  static_assert(-kSeed > Limb{1} << (Card::kPieceBits + 4), "digits() adds a carry within a limb");

  /// y / 2^kColumnBits modulo p, by one short step of Montgomery's. It is in (0, p].
  static Integer scaled_down(const Integer& y) {
    constexpr auto& kP = Base::kModulus;
    const Limb factor = y[0] * kP.negated_inverse % (Limb{1} << kColumnBits);
    Limbs<Fp::kLimbs + 1> sum{};
    std::ranges::copy(y, sum.begin());
    add(sum, sum, full_product(kP.value, Limbs<1>{factor}));
    Integer scaled;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < scaled.size(); ++i) {
      scaled[i] = sum[i] >> kColumnBits | sum[i + 1] << (kLimbBits - kColumnBits);
    }
    return all_zero(y) ? kP.value : scaled;
  }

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

  /// Each has a magnitude of at most X / 2, so the card can negate it. value <= p, about X^6 / 3.
  ///
  /// The value's pieces, each times the digits of its power of two, sum to columns below 2^122.
  /// Those are divided side by side. A remainder plus the quotient from below is less than
  /// X + 2^59, so taking X off once is enough.
  [[gnu::always_inline]] static Integer digits(const Integer& value) {
    Integer result;
    Limb carry = 0;
#pragma GCC unroll 6
    for (std::size_t power = 0; power < result.size(); ++power) {
      DoubleLimb column = 0;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kPieces; ++i) {
        column += DoubleLimb{piece_of<Card::kPieceBits>(value, i)} * Card::kPieceWorths[i][power];
      }
      const bool is_top = power + 1 == result.size();
      const auto [quotient, remainder] = is_top ? Division{0, low(column)} : divide(column);
      const Limb rest = remainder + carry;
      const Limb wraps = rest >= kSeed / 2 ? 1 : 0;
      result[power] = rest - (-wraps & kSeed);
      carry = quotient + wraps;
    }
    return result;
  }
};

}  // namespace optimsm::fpga
