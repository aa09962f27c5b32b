#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>

#include "field/limbs.hpp"

namespace optimsm::fpga {

/// Bits [index * Bits, (index + 1) * Bits) of `value`. Products of such pieces and whole limbs can
/// be summed in a DoubleLimb with no carry out. Unlike bits_from(), it stays in registers.
template <unsigned Bits>
[[gnu::always_inline]] inline Limb piece_of(std::span<const Limb> value, std::size_t index) {
  const std::size_t limb = index * Bits / kLimbBits;
  const std::size_t shift = index * Bits % kLimbBits;
  const bool straddles = shift + Bits > kLimbBits && limb + 1 < value.size();
  const Limb upper = straddles ? value[limb + 1] << (kLimbBits - shift) : 0;
  return (value[limb] >> shift | upper) % (Limb{1} << Bits);
}

/// The integer that has no other bit set.
template <std::size_t N>
constexpr Limbs<N> highest_bit() {
  Limbs<N> value{};
  value.back() = Limb{1} << (kLimbBits - 1);
  return value;
}

/// The pieces of each component of a coordinate in memory form.
template <class Card>
[[gnu::always_inline]] inline auto pieces_of(std::span<const Limb> coordinate) {
  constexpr auto kGroup = Card::Group::kInfo;
  constexpr std::size_t kLimbs = kGroup.limbs / kGroup.degree;
  std::array<Limb, kGroup.degree * Card::kPieces> pieces;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto component = coordinate.subspan(i / Card::kPieces * kLimbs, kLimbs);
    pieces[i] = piece_of<Card::kPieceBits>(component, i % Card::kPieces);
  }
  return pieces;
}

/// Writes element `index` of an array of N-limb integers. It goes a limb at a time, since a wider
/// copy would wait for the limbs to reach the stack.
template <std::size_t N>
[[gnu::always_inline]] inline void put_limbs(const Limbs<N>& value, std::span<std::byte> bytes,
                                             std::size_t index) {
#pragma GCC unroll 16
  for (std::size_t i = 0; i < N; ++i) {
    const Limb limb = value[i];
    std::memcpy(&bytes[(index * N + i) * sizeof limb], &limb, sizeof limb);
  }
}

}  // namespace optimsm::fpga
