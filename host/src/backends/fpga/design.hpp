#pragma once

#include <string_view>

#include "curve/group.hpp"
#include "protocol.hpp"

namespace optimsm::fpga {

/// What one bitstream is built for. It computes in G1, and in G2 too if its card says so.
struct Design {
  protocol::CardCurve curve;
  protocol::Profile profile;
  protocol::Card card;

  /// The buckets that each adder has in a group.
  [[nodiscard]] unsigned buckets(const GroupInfo& group) const {
    return group.degree == 1 ? card.buckets : card.buckets >> protocol::kG2PartBits;
  }

  /// The widest digits that so many iterations have the buckets for.
  [[nodiscard]] unsigned widest_window(const GroupInfo& group, unsigned iterations) const;
};

/// The design that computes in a group. Throws InputError for an unknown profile, and NoDevice if
/// there is none.
Design find_design(const Group& group, std::string_view profile);

/// Whether find_design() finds one.
bool has_design(const Group& group, std::string_view profile);

/// Throws DeviceError, naming both sides, unless a card that reports these values is that design.
void check_design(const Design& wanted, unsigned version, unsigned curve_id, unsigned profile_id);

}  // namespace optimsm::fpga
