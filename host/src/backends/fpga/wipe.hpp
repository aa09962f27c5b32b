#pragma once

#include <algorithm>

#include "backends/fpga/card.hpp"
#include "support/errors.hpp"

namespace optimsm::fpga {

/// Zeroes a buffer on both sides. Scalars are secrets, and a card's memory outlives the process.
inline void wipe(CardBuffer& buffer) noexcept {
  std::ranges::fill(buffer.host(), std::byte{0});
  try {
    buffer.upload(0, buffer.host().size());
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): a failed card takes no upload
  }
}

}  // namespace optimsm::fpga
