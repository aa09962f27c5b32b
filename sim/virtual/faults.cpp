#include "faults.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "protocol.hpp"

namespace optimsm::sim {
namespace {

/// In the order of FaultKind.
constexpr std::array<std::string_view, 14> kNames = {
    "hang",   "dead",  "error",     "flip",        "zero", "stale",  "swap",
    "scalar", "table", "no-memory", "no-transfer", "busy", "locked", "no-load",
};

/// Of the card that a result names.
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

std::vector<Fault> faults_of(unsigned card) {
  const char* variable = std::getenv("OPTIMSM_VIRTUAL_FAULTS");
  std::istringstream entries(variable != nullptr ? variable : "");
  std::vector<Fault> faults;
  for (std::string entry; std::getline(entries, entry, ',');) {
    std::string spaced = entry;
    std::ranges::replace(spaced, ':', ' ');
    std::istringstream fields(spaced);
    unsigned target = 0;
    std::string name;
    Fault fault;
    fields >> target >> name;
    if (!fields.eof()) fields >> fault.after_jobs;
    if (!fields.eof()) fields >> fault.bit;
    const auto* const found = std::ranges::find(kNames, name);
    if (fields.fail() || !fields.eof() || found == kNames.end()) {
      throw std::invalid_argument("OPTIMSM_VIRTUAL_FAULTS has no fault '" + entry + "'");
    }
    fault.kind = static_cast<FaultKind>(found - kNames.begin());
    if (target == card) faults.push_back(fault);
  }
  return faults;
}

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
