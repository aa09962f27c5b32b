#pragma once

#include <cstring>

#include "field/limbs.hpp"

namespace optimsm {

/// Reads one signed digit from parts as Group::split() writes them. It needs no carry from the
/// digits below, so digits may be read in any order, and neighbours may differ in width.
///
/// With m the part's magnitude and c the width, the digit at i is m[i + c - 1 : i] + m[i - 1] -
/// 2^c m[i + c - 1], given the part's sign. The card and the GPU do the same.
class BoothDigit {
 public:
  /// The digit of weight 2^position, of magnitude at most 2^(width - 1). `position` is within the
  /// part, and `width` at most 30.
  BoothDigit(unsigned position, unsigned width, unsigned part_limbs)
      : byte_(std::min<unsigned>(position / 8, (part_limbs - 1) * sizeof(Limb))),
        shift_(position - 8 * byte_),
        top_(Limb{1} << width),
        mask_((Limb{1} << std::min(width + 1, part_limbs * kLimbBits - position)) -
              (position == 0 ? 2 : 1)) {}

  std::int32_t operator()(const Limb* part) const {
    return is_negative(part) ? -of_magnitude(part) : of_magnitude(part);
  }

  /// The digit as if the part were positive.
  [[nodiscard]] std::int32_t of_magnitude(const Limb* part) const {
    Limb word = 0;
    std::memcpy(&word, reinterpret_cast<const std::byte*>(part) + byte_, sizeof(word));
    // The sign shifts the magnitude up by one, so this begins with the bit below the digit.
    const Limb bits = word >> shift_ & mask_;
    return static_cast<std::int32_t>((bits + 1) / 2 - (bits & top_));
  }

  static bool is_negative(const Limb* part) { return (part[0] & 1) != 0; }

 private:
  unsigned byte_;  // where a word begins that holds the digit, and ends within the part
  unsigned shift_;
  Limb top_;
  Limb mask_;  // leaves out the sign, and what lies beyond the last limb
};

}  // namespace optimsm
