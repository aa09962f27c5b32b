#include "damage.hpp"

#include <algorithm>

#include "protocol.hpp"

namespace optimsm::sim {
namespace {

/// The parts that a sum has room for in a result, by the card that the result names.
unsigned parts_of(std::span<const std::byte> result) {
  const auto byte_at = [&](protocol::Field field) {
    return std::to_integer<unsigned>(result[field.offset / 8]);
  };
  const bool has_g2 = std::ranges::any_of(protocol::kCards, [&](const protocol::Card& card) {
    return card.g2 && card.curve == byte_at(protocol::report::kCurve) &&
           card.profile == byte_at(protocol::report::kProfile);
  });
  return has_g2 ? protocol::kG2Parts : 1;
}

/// The first adder's sums follow the report's word and its own activity.
void swap_sums(std::span<std::byte> result) {
  constexpr std::size_t kWord = protocol::kWordBytes;
  constexpr std::size_t kSum = protocol::kSumWords / 2 * kWord;
  for (unsigned part = 0; part < parts_of(result); ++part) {
    const std::span<std::byte> both = result.subspan(2 * kWord + 2 * kSum * part, 2 * kSum);
    std::ranges::swap_ranges(both.first(kSum), both.last(kSum));
  }
}

}  // namespace

void flip(const Fault& fault, std::span<std::byte> bytes) {
  bytes[fault.bit / 8 % bytes.size()] ^= std::byte{1} << (fault.bit % 8);
}

void spoil(const Fault& fault, std::span<std::byte> result, std::span<const std::byte> previous) {
  if (fault.kind == FaultKind::kFlip) {
    flip(fault, result);
  } else if (fault.kind == FaultKind::kZero) {
    std::ranges::fill(result, std::byte{0});
  } else if (fault.kind == FaultKind::kStale) {
    std::ranges::copy(previous, result.begin());
  } else if (fault.kind == FaultKind::kSwap) {
    swap_sums(result);
  }
}

}  // namespace optimsm::sim
