// Planning for tables that go to a file, and may run on another machine.

#pragma once

#include "engine/options.hpp"

namespace optimsm {

/// The plan for a table that is to be written to a file. It is that of plan_for(), except that with
/// no backend and no window named, cards of the options' profile can run its window too.
Plan plan_for_file(const Group& group, std::uint64_t count, const EngineOptions& options,
                   Progress& progress);

}  // namespace optimsm
