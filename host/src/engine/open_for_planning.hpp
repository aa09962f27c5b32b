#pragma once

#include "backends/registry.hpp"
#include "engine/options.hpp"

namespace optimsm {

/// The options' backend, with devices to plan for. If it has a cost model that needs no device,
/// they are empty stand-ins that can load no table. Otherwise the real ones are opened.
OpenBackend open_for_planning(const Group& group, const EngineOptions& options, Progress& progress);

}  // namespace optimsm
