#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "backends/backend.hpp"
#include "plan/plan.hpp"
#include "support/parallel.hpp"

namespace optimsm {

inline constexpr unsigned kMaxDevices = 1024;
inline constexpr unsigned kWidestWindow = 64;  // that may be asked for; each backend takes fewer

enum class Precompute : std::uint8_t {
  kAlways,
  kNever,
  kIfNeeded,  // by the backend, or asked for by a memory budget
};

struct EngineOptions : BackendOptions {
  std::string backend = "auto";
  std::optional<std::uint64_t> memory;
  std::optional<unsigned> window;
  std::optional<Split> split;
  Precompute precompute = Precompute::kAlways;
  bool verify = false;  // the CPU computes each sum again, from the bare points

  /// How many of the shared scalars come before the first base's. A backend that keeps scalars
  /// gives each of those a point at infinity, so that the scalars serve as another key has left
  /// them.
  std::uint64_t lead = 0;

  /// How many devices are asked for, or one if that is left open.
  [[nodiscard]] std::size_t devices() const {
    return device_ids.empty() ? std::max(device_count, 1U) : device_ids.size();
  }
};

/// `auto`, then the names of the splits in their order.
inline constexpr std::array<std::string_view, 4> kSplitNames{"auto", "iterations", "points",
                                                             "slices"};

/// The split of that name, or nothing for `auto`. Throws InputError for an unknown name.
std::optional<Split> parse_split(std::string_view name);

std::string_view split_name(Split split);

/// Throws InputError for what no backend could accept.
void check_options(const EngineOptions& options);

}  // namespace optimsm
