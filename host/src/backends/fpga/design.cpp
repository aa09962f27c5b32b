#include "backends/fpga/design.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "support/errors.hpp"
#include "support/joined.hpp"

namespace optimsm::fpga {
namespace {

std::string name_of(const auto& entries, unsigned id) {
  for (const auto& entry : entries) {
    if (entry.id == id) return entry.name;
  }
  return "number " + std::to_string(id);
}

const protocol::Profile& find_profile(std::string_view name) {
  using protocol::kProfiles;
  const auto* found = std::ranges::find(kProfiles, name, &protocol::Profile::name);
  if (found != std::end(kProfiles)) return *found;
  throw InputError("there is no profile '" + std::string(name) + "', only " +
                   joined(kProfiles, ", ", &protocol::Profile::name));
}

std::optional<Design> design_for(const Group& group, const protocol::Profile& profile) {
  for (const protocol::CardCurve& curve : protocol::kCardCurves) {
    if (curve.name != group.curve().name()) continue;
    for (const protocol::Card& card : protocol::kCards) {
      const bool knows_group = group.info().degree == 1 || card.g2;
      if (card.curve == curve.id && card.profile == profile.id && knows_group) {
        return Design{curve, profile, card};
      }
    }
  }
  return std::nullopt;
}

/// What there is instead: other profiles for that group, or else other groups.
std::string why_no_design(const Group& group, const protocol::Profile& wanted) {
  const std::string name(group.info().name);
  std::vector<std::string> others;
  for (const protocol::Profile& profile : protocol::kProfiles) {
    if (design_for(group, profile)) others.emplace_back(profile.name);
  }
  if (!others.empty()) {
    return "there is no card for " + name + " in profile " + wanted.name + ", only in " +
           joined(others, ", ");
  }
  for (const Group* other : all_groups()) {
    const auto has_it = [&](const auto& profile) {
      return design_for(*other, profile).has_value();
    };
    if (std::ranges::any_of(protocol::kProfiles, has_it)) others.emplace_back(other->info().name);
  }
  return "there is no card for " + name + ", only for " + joined(others, ", ");
}

}  // namespace

// A digit's magnitude is at most 2^(window - 1).
unsigned Design::widest_window(const GroupInfo& group, unsigned iterations) const {
  return std::min<unsigned>(std::bit_width(iterations * buckets(group)), protocol::kMaxWindow);
}

Design find_design(const Group& group, std::string_view profile) {
  const protocol::Profile& wanted = find_profile(profile);
  if (const std::optional<Design> design = design_for(group, wanted)) return *design;
  throw NoDevice(why_no_design(group, wanted));
}

bool has_design(const Group& group, std::string_view profile) {
  return design_for(group, find_profile(profile)).has_value();
}

void check_design(const Design& wanted, unsigned version, unsigned curve_id, unsigned profile_id) {
  if (version != protocol::kVersion) {
    throw DeviceError("its xclbin speaks protocol version " + std::to_string(version) +
                      ", and this host version " + std::to_string(protocol::kVersion));
  }
  if (curve_id != wanted.curve.id) {
    throw DeviceError("its xclbin is for curve " + name_of(protocol::kCardCurves, curve_id) +
                      ", not " + wanted.curve.name);
  }
  if (profile_id != wanted.profile.id) {
    throw DeviceError("its xclbin is of profile " + name_of(protocol::kProfiles, profile_id) +
                      ", not " + wanted.profile.name);
  }
}

}  // namespace optimsm::fpga
