#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "curve/group.hpp"
#include "protocol.hpp"

// Points between the host's memory and the form that a card computes in, which depends on the
// curve: see docs/arithmetic.md. All of this is for groups that some card knows.

namespace optimsm::fpga {

/// The bytes of one entry of a card's table: a point of G1, or one part of a point of G2.
constexpr std::size_t card_entry_bytes(const GroupInfo& group) {
  return group.point_bytes() / group.degree;
}

/// The entries of a point, and the words of a coordinate in a report.
constexpr unsigned card_parts(const GroupInfo& group) {
  return group.degree == 1 ? 1 : protocol::kG2Parts;
}

constexpr std::size_t card_point_bytes(const GroupInfo& group) {
  return card_parts(group) * card_entry_bytes(group);
}

/// Writes card_point_bytes() to `bytes` for each of `points`, which are in memory form, and fills
/// the rest of `bytes` with points at infinity. A point's entries lie in a row.
void to_card_points(const GroupInfo& group, std::span<const Limb> points,
                    std::span<std::byte> bytes);

/// What to_card_points() takes for one point on one thread.
double card_conversion_seconds(const GroupInfo& group);

/// An adder's two sums, in the order of a report.
enum class CardSum : std::uint8_t { kPlain, kWeighted };

/// Reads one sum from the words that follow an adder's activity in a report: kSumWords for each of
/// card_parts(). Nothing if it is no point of the curve, or if its parts contradict each other.
std::optional<Sum> from_card_sum(const Group& group, std::span<const std::byte> sums,
                                 CardSum which);

}  // namespace optimsm::fpga
