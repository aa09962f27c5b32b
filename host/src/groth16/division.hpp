// Where a key's five sets of bases go, and how much memory each gets there.

#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "groth16/key.hpp"

namespace optimsm::groth16 {

/// All that the division needs to know of a set.
struct SetSize {
  const Group* group;
  std::uint64_t points;
};

using SetSizes = std::array<SetSize, kSets>;

/// Puts a set on a backend with these options, and gives the bytes that it then holds on a device.
using Settle = std::function<std::uint64_t(Set, const EngineOptions&, const OpenBackend&)>;

/// Settles the sets in their order. They share the devices' memory, or the options' budget: each
/// gets the least that it needs, and of the rest in proportion to its size there. If the backend
/// lacks G2, that goes to the CPU, or under `auto` to the next backend. Gives the backends'
/// warnings.
std::vector<std::string> divide_memory(const SetSizes& sizes, const EngineOptions& options,
                                       OpenBackend opened, const Settle& settle,
                                       Progress& progress);

}  // namespace optimsm::groth16
