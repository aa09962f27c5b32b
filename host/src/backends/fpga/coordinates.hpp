#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "curve/group.hpp"
#include "protocol.hpp"

// Points between the host's memory and the form that a card computes in, which depends on the
// curve: see docs/arithmetic.md. Both functions are for curves that have a card.

namespace optimsm::fpga {

inline constexpr std::size_t kCardPointBytes = protocol::kPointBits / 8;
inline constexpr std::size_t kCardSumBytes = std::size_t{3} * protocol::kWordBytes;

/// Writes kCardPointBytes to `bytes` for each of `points`, which are in memory form. Infinity
/// becomes all zeros, and the upper half of any other point is not zero.
void to_card_points(const GroupInfo& curve, std::span<const Limb> points,
                    std::span<std::byte> bytes);

/// Reads kCardSumBytes: X, Y and Z, each at the low end of a word. Nothing if they are no point of
/// the curve.
std::optional<Sum> from_card_sum(const Group& group, std::span<const std::byte> bytes);

}  // namespace optimsm::fpga
