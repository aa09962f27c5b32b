#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "field/field.hpp"

namespace optimsm::fpga {

/// A coordinate is one signed digit a limb, in the base X of the curve's seed.
template <class Card>
class SeedForm {
 public:
  using Base = Card::Group::Base;
  using Fp = Field<Base>;
  using Entry = Limbs<2 * Fp::kLimbs>;

  static constexpr double kPointSeconds = 80e-9;

  /// The card looks only at y, which is never zero in another point.
  static constexpr Entry kInfinity{};

  /// The card divides x by 2^kColumnBits as it prepares a point, and its z has that factor too.
  static Entry encode(std::span<const Limb> point) {
    Entry entry;
    store_limbs(digits(load_limbs<Fp::kLimbs>(point, 0)), entry, 0);
    store_limbs(digits(scaled_down(load_limbs<Fp::kLimbs>(point, 1))), entry, 1);
    return entry;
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
  static constexpr Limb kSeed = Card::kSeed;
  static_assert(kSeed >> (kLimbBits - 1) == 1, "divide() needs the top bit set");

  /// y / 2^kColumnBits modulo p, by one short step of Montgomery's. It is in (0, p].
  static Integer scaled_down(const Integer& y) {
    constexpr auto& kP = Base::kModulus;
    const Limb factor = y[0] * kP.negated_inverse % (Limb{1} << kColumnBits);
    Limbs<Fp::kLimbs + 1> sum{};
    std::ranges::copy(y, sum.begin());
    add(sum, sum, full_product(kP.value, Limbs<1>{factor}));
    Integer scaled;
    for (std::size_t i = 0; i < scaled.size(); ++i) {
      scaled[i] = bits_from(sum, i * kLimbBits + kColumnBits);
    }
    return all_zero(y) ? kP.value : scaled;
  }

  /// Replaces `limb` by the quotient of (rest, limb) and X, and returns the remainder. rest < X.
  /// This is Möller and Granlund's division by a reciprocal.
  static Limb divide(Limb rest, Limb& limb) {
    constexpr Limb kReciprocal = low(~DoubleLimb{0} / kSeed);
    const DoubleLimb guess =
        DoubleLimb{rest} * kReciprocal + (DoubleLimb{rest} << kLimbBits | limb);
    Limb quotient = high(guess) + 1;
    Limb remainder = limb - quotient * kSeed;
    const Limb too_large = -Limb{remainder > low(guess)};  // a branch would be mispredicted
    quotient += too_large;
    remainder += too_large & kSeed;
    if (remainder >= kSeed) [[unlikely]] {
      ++quotient;
      remainder -= kSeed;
    }
    limb = quotient;
    return remainder;
  }

  /// Each has a magnitude of at most X / 2, so the card can negate it. value <= p, about X^6 / 3.
  static Integer digits(Integer value) {
    Limb carry = 0;
#pragma GCC unroll 6
    for (std::size_t power = 0; power < value.size(); ++power) {
      // The limbs from `power` up hold what is left, and the top one is below X. Each quotient
      // moves up a limb, which frees the lowest for the digit.
      Limb rest = value.back();
#pragma GCC unroll 6
      for (std::size_t i = value.size() - 1; i > power; --i) {
        value[i] = value[i - 1];
        rest = divide(rest, value[i]);
      }
      rest += carry;
      carry = rest >= kSeed / 2;
      value[power] = rest - (-carry & kSeed);
    }
    return value;
  }
};

}  // namespace optimsm::fpga
