#pragma once

#include <span>
#include <vector>

#include "backends/backend.hpp"
#include "table/table.hpp"

namespace optimsm::cpu {

/// One sum a task. Announces and advances the progress by one unit a scalar. It keeps no state, so
/// any number of threads may call it.
std::vector<Sum> run_msms(const Table& table, const Plan& plan, std::span<const Task> tasks,
                          Workers workers);

}  // namespace optimsm::cpu
