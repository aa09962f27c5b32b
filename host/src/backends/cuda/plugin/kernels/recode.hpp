#pragma once

#include "kernels/block.hpp"
#include "kernels/launches.hpp"
#include "kernels/point.hpp"

namespace optimsm::gpu {

/// A signed part of a scalar.
template <class C>
class Part {
 public:
  template <int N>
  OPTIMSM_INLINE void set(const Words<N>& magnitude, bool negative) {
    twice_ = slice<kWords>(magnitude);
    add_to(twice_, twice_);
    negative_ = negative;
  }

  /// The Booth digit of weight 2^position, as curve/booth.hpp defines it.
  [[nodiscard]] OPTIMSM_INLINE int digit(Word position, Word width) const {
    if (position >= C::kRecodedBits) return 0;
    const auto at = static_cast<int>(position / kWordBits);
    const Word bits =
        lower(widen(twice_[at], twice_[at + 1]) >> position % kWordBits) & ((2U << width) - 1);
    const auto value = static_cast<int>((bits + 1) / 2 - (bits >> width << width));
    return negative_ ? -value : value;
  }

 private:
  static constexpr int kWords = (C::kRecodedBits - 1) / kWordBits + 2;

  Words<kWords> twice_;  // the magnitude, with a zero below it and a word of zeros above
  bool negative_;
};

/// Takes the nearest multiple of a lattice vector from the halves, which are in two's complement.
template <class C, class Half>
OPTIMSM_INLINE void round_off(const Words<C::kScalarWords>& k, const typename C::Vector& vector,
                              Half (&halves)[2]) {
  constexpr int kWords = C::kRecodedBits / kWordBits;
  const auto scaled = full_product(k, vector.reciprocal);
  Half quotient = slice<kWords, C::kGlvShift>(scaled);
  add_to(quotient, slice<kWords>(Words<2>{{slice<2, C::kGlvShift - 1>(scaled)[0] & 1}}));
  subtract_from(halves[0], slice<kWords>(full_product(quotient, vector.u)));
  subtract_from(halves[1], slice<kWords>(full_product(quotient, vector.v)));
}

/// The parts that Group::split() gives.
template <class C>
OPTIMSM_INLINE void split(Words<C::kScalarWords> k, Part<C> (&parts)[C::kParts]) {
  auto half_r = C::half_r();
  const bool negated = subtract_from(half_r, k) != 0;
  if (negated) k = difference(C::r(), k);
  if constexpr (C::kParts == 1) {
    parts[0].set(k, negated);
  } else {
    constexpr int kWords = C::kRecodedBits / kWordBits;
    Words<kWords> halves[2] = {slice<kWords>(k), {}};
    round_off<C>(k, C::vector0(), halves);
    round_off<C>(k, C::vector1(), halves);
    OPTIMSM_UNROLL
    for (int h = 0; h < 2; ++h) {
      const bool negative = halves[h][kWords - 1] >> (kWordBits - 1) != 0;
      parts[h].set(negative ? difference({}, halves[h]) : halves[h], negative != negated);
    }
  }
}

struct Place {
  Word key;
  Word doublings;
};

OPTIMSM_INLINE Place place(const BucketMap& map, Word first_segment, Word window, Word magnitude) {
  if (magnitude == 0) return {map.spare, 0};
  const auto zeros = static_cast<Word>(__ffs(static_cast<int>(magnitude)) - 1);
  const bool odd = zeros < map.plain_shift;
  const Bank bank = odd ? map.odd : map.plain;
  const Word index = odd ? magnitude >> (zeros + 1) : (magnitude >> map.plain_shift) - 1;
  const Word segment = window * map.classes + index % map.classes - first_segment;  // may wrap
  if (segment >= map.segments) return {map.spare, 0};
  return {bank.first_key + segment * bank.size + index / map.classes, odd ? zeros : 0};
}

template <class C>
OPTIMSM_INLINE void run(const Recode& launch, Word thread) {
  using Scalar = Words<C::kScalarWords>;
  const BucketMap& map = launch.map;
  const Word point = launch.first_point + thread;
  // A base at infinity counts as a zero scalar, and so takes up no thread's share.
  const bool skipped = launch.table.at<const Affine<C>>(point).is_infinity();
  Part<C> parts[C::kParts];
  split<C>(skipped ? Scalar{} : launch.scalars.at<const Scalar>(thread), parts);

  const auto each_digit = [&](const auto& visit) {
    for (Word window = launch.first_window; window < launch.first_window + launch.windows;
         ++window) {
      for (Word plane = 0; plane < map.planes; ++plane) {
        const Word position = (plane * map.rounds + window / C::kParts) * map.width;
        const int digit = parts[window % C::kParts].digit(position, map.width);
        const Place to = place(map, launch.first_segment, window, digit < 0 ? -digit : digit);
        const Word entry = (to.doublings * map.planes + plane) * launch.stride + point;
        if (to.key != map.none) visit(to.key, 2 * entry + (digit < 0 ? 1 : 0));
      }
    }
  };
  Word pair = thread * launch.windows * map.planes;
  if (map.spare == map.none) {
    Word count = 0;
    each_digit([&](Word, Word) { ++count; });
    pair = fetch_add(launch.count, 0, count);
  }
  each_digit([&](Word key, Word value) {
    launch.keys.at<Word>(pair) = key;
    launch.values.at<Word>(pair++) = value;
  });
}

}  // namespace optimsm::gpu
