#pragma once

#include <algorithm>
#include <string_view>

#include "curve/group.hpp"
#include "protocol.hpp"

namespace optimsm::fpga {

/// What one bitstream is built for.
struct Design {
  protocol::CardCurve curve;
  protocol::Profile profile;

  [[nodiscard]] unsigned adders() const { return std::min(profile.adders, curve.room); }
};

/// Throws InputError for an unknown profile, and DeviceError for a curve that has no card.
Design find_design(const GroupInfo& curve, std::string_view profile);

/// Throws DeviceError, naming both sides, unless a card that reports these values is that design.
void check_design(const Design& wanted, unsigned version, unsigned curve_id, unsigned profile_id);

}  // namespace optimsm::fpga
