#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "backends/fpga/card.hpp"
#include "backends/fpga/card_status.hpp"
#include "backends/fpga/plugin/xclbin_file.hpp"
#include "support/errors.hpp"

namespace optimsm::fpga {

/// How many devices XRT sees. Throws NoDevice if XRT does not start.
unsigned count_xrt_cards();

/// What a card tells without being programmed.
struct Glance {
  std::string address;
  Uuid xclbin{};  // all zeros if it holds none
};

/// Reads a card's address and the UUID of its xclbin. Throws DeviceError.
Glance glance_at_xrt_card(unsigned id);

/// The driver would not hand over a card, for a reason that has a name.
struct Refusal : DeviceError {
  Refusal(CardState why, const std::string& cause) : DeviceError(cause), state(why) {}

  CardState state;
};

/// Programs a card, unless it holds that xclbin, and keeps every other process off it.
/// Throws DeviceError.
std::unique_ptr<Card> open_xrt_card(unsigned id, const XclbinFile& xclbin,
                                    std::chrono::milliseconds timeout);

}  // namespace optimsm::fpga
