#include "backends/fpga/design.hpp"

#include <algorithm>
#include <string>

#include "support/errors.hpp"

namespace optimsm::fpga {
namespace {

std::string names(const auto& entries) {
  std::string list;
  for (const auto& entry : entries) list += (list.empty() ? "" : ", ") + std::string(entry.name);
  return list;
}

std::string name_of(const auto& entries, unsigned id) {
  for (const auto& entry : entries) {
    if (entry.id == id) return entry.name;
  }
  return "number " + std::to_string(id);
}

}  // namespace

Design find_design(const GroupInfo& curve, std::string_view profile) {
  using protocol::kCardCurves;
  using protocol::kProfiles;
  const auto* found_profile = std::ranges::find(kProfiles, profile, &protocol::Profile::name);
  if (found_profile == std::end(kProfiles)) {
    throw InputError("there is no profile '" + std::string(profile) + "', only " +
                     names(kProfiles));
  }
  const auto* found_curve = std::ranges::find(kCardCurves, curve.id, &protocol::CardCurve::id);
  if (found_curve == std::end(kCardCurves)) {
    throw NoDevice("there is no card for " + std::string(curve.name) + ", only for " +
                   (curve.degree == 1 ? "" : "G1 of ") + names(kCardCurves));
  }
  return {*found_curve, *found_profile};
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
