#include "engine/options.hpp"

#include <algorithm>
#include <set>

#include "backends/fpga/fpga.hpp"
#include "backends/registry.hpp"
#include "support/errors.hpp"
#include "support/joined.hpp"

namespace optimsm {
namespace {

/// The place of a name among the choices.
std::size_t one_of(const std::string& option, std::string_view name, const auto& choices) {
  const auto found = std::ranges::find(choices, name);
  if (found != choices.end()) return found - choices.begin();
  throw InputError("unknown " + option + " '" + std::string(name) + "': choose from " +
                   joined(choices, ", "));
}

void check_within(const std::string& option, std::size_t value, unsigned low, unsigned high) {
  if (value >= low && value <= high) return;
  throw InputError(option + " must be an integer from " + std::to_string(low) + " to " +
                   std::to_string(high));
}

}  // namespace

std::string_view split_name(Split split) {
  return kSplitNames[static_cast<std::size_t>(split) + 1];
}

std::optional<Split> parse_split(std::string_view name) {
  const std::size_t place = one_of("split", name, kSplitNames);
  if (place == 0) return std::nullopt;
  return static_cast<Split>(place - 1);
}

void check_options(const EngineOptions& options) {
  if (options.backend != "auto") check_suits(find_backend(options.backend), options);
  one_of("profile", options.profile, card_profiles());
  check_within("threads", options.threads, 1, kMaxThreads);
  check_within("window", options.window.value_or(1), 1, kWidestWindow);
  check_within("devices", options.devices(), 1, kMaxDevices);
  const std::vector<unsigned>& ids = options.device_ids;
  for (const unsigned id : ids) check_within("a device id", id, 0, kMaxDevices - 1);
  if (std::set(ids.begin(), ids.end()).size() != ids.size()) {
    throw InputError("a device is named twice");
  }
}

}  // namespace optimsm
