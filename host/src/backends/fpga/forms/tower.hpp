#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "backends/fpga/forms/bits.hpp"
#include "field/field.hpp"

namespace optimsm::fpga {

/// An element (a0, a1, b0, b1) of the tower, as much of it as reducing it takes.
///
/// The ways to write zero are a lattice. For the seed x, and but for terms of at most 2, its basis
/// is a slanted vector (4x, 2x) and a level one (6x, 0) in (a0, a1), and half of each in (b0, b1).
/// The element's place in either plane is its multiple s of the slanted vector, and its multiple of
/// the level one plus s / 2. So that plane's coefficients are (6 level + s, 2 s) times x or x / 2.
template <class Place>
struct TowerElement {
  std::array<Limb, 4> low;      // the coefficients modulo 2^64
  std::array<Place, 4> places;  // slanted and level in a, then in b, with 64 bits of fraction
};

/// A coordinate is four signed coefficients, on a scaled curve.
///
/// Leaving Montgomery's form, scaling and finding the parts of G2 are all linear. So a part is the
/// sum of the stored coordinate's pieces, each times an element that the generator has reduced, and
/// only about 54 bits are left to reduce here.
template <class Card>
class TowerForm {
  using Group = Card::Group;
  static constexpr std::size_t kDegree = Group::kInfo.degree;

 public:
  using Fp = Field<typename Group::Base>;
  using Entry = Limbs<2 * Fp::kLimbs>;

  static constexpr double kPointSeconds = kDegree == 1 ? 50e-9 : 186e-9;

  /// The least b1 in y, which reduce() never gives.
  static constexpr Entry kInfinity = highest_bit<2 * Fp::kLimbs>();

  static void encode(std::span<const Limb> point, std::span<std::byte> entries) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Pieces pieces = pieces_of<Card>(point.subspan(axis * Group::kInfo.limbs));
      Wide both{};
#pragma GCC unroll 2
      for (std::size_t part = 0; part < kDegree; ++part) {
        const Wide wide = combine(pieces, Card::kPieceWorths[axis][part]);
        put_limbs(reduce(wide), entries, 2 * part + axis);
        accumulate(both, wide);
      }
      if constexpr (kDegree > 1) put_limbs(reduce(both), entries, 2 * kDegree + axis);
    }
  }

  static Fp decode(std::span<const Limb> word) {
    Fp total = Fp::zero();
    std::size_t position = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      // The top bit counts negatively.
      const std::size_t sign = position + Card::kCoordinateBits[i] - 1;
      const Limb rest = bits_from(word, position) & ~Limb{0} >> (position + kLimbBits - sign);
      const DoubleLimb top = DoubleLimb{bits_from(word, sign) & 1} << (sign - position);
      const Fp coefficient = Fp::from_integer({rest}) - Fp::from_integer({low(top), high(top)});
      total = total + coefficient * Fp::from_montgomery(Card::kCoefficientWorths[i]);
      position = sign + 1;
    }
    return total;
  }

 private:
  __extension__ using SignedDoubleLimb = __int128;
  using Wide = TowerElement<DoubleLimb>;
  using Pieces = std::array<Limb, kDegree * Card::kPieces>;

  static_assert(Card::kTableBits == std::array{65U, 64U, 64U, 63U}, "reduce() packs these");

  template <class Worths>
  [[gnu::always_inline]] static Wide combine(const Pieces& pieces, const Worths& worths) {
    Wide sum{};
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < pieces.size(); ++i) {
        sum.low[k] += pieces[i] * worths[i].low[k];
        sum.places[k] += DoubleLimb{pieces[i]} * worths[i].places[k];
      }
    }
    return sum;
  }

  [[gnu::always_inline]] static void accumulate(Wide& sum, const Wide& term) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) {
      sum.low[k] += term.low[k];
      sum.places[k] += term.places[k];
    }
  }

  /// Subtracts the nearest zero by Babai's rule, and packs what is left.
  ///
  /// A part of G2 sums at most 20 pieces below 2^51, each times places that are within 2^-64, so
  /// rounding leaves every true place within 1/2 + 2^-8. Then, with 2^62 > 0.92 x:
  ///
  ///   |a0| and |a0 - a1| < 3.53 x < 2^64      |a1| < 1.01 x < 2^63
  ///   |b0| and |b0 - b1| < 1.77 x < 2^63      |b1| < 0.51 x < 2^62
  ///
  /// So each fits its field, and b1 is not the mark of infinity. Negating, and multiplying by w or
  /// w^2, make only these six values and their negatives, in coefficients of 65 bits for a and 64
  /// for b. The generator checks the same with exact numbers.
  [[gnu::always_inline]] static Fp::Integer reduce(const Wide& wide) {
    constexpr DoubleLimb kHalf = DoubleLimb{1} << (kLimbBits - 1);
    std::array<DoubleLimb, 4> places = wide.places;
    std::array<Limb, 4> rest = wide.low;
#pragma GCC unroll 4
    for (std::size_t zero = 0; zero < 4; ++zero) {
      // A slanted quotient is never negative, and a level one is needed only modulo 2^64.
      const Limb quotient = high(places[zero] + kHalf);
      if (zero % 2 == 0) places[zero + 1] -= quotient * kHalf;
#pragma GCC unroll 4
      for (std::size_t k = 0; k < 4; ++k) rest[k] -= quotient * Card::kZeros[zero][k];
    }

    // What is left of its level place gives a0 to within 0.52 x < 2^63, and so its 65th bit.
    const auto near = 6 * (signed_low(places[1]) * Card::kSeed >> kLimbBits);
    const Limb sign = near + signed_low(rest[0] - near) < 0 ? 1 : 0;
    constexpr unsigned kTop = kLimbBits - 1;
    return {rest[0], rest[1] << 1 | sign, rest[2] << 1 | rest[1] >> kTop,
            rest[3] << 1 | rest[2] >> kTop};
  }

  /// The value nearest zero with the same low limb.
  static SignedDoubleLimb signed_low(DoubleLimb value) { return static_cast<std::int64_t>(value); }
};

}  // namespace optimsm::fpga
