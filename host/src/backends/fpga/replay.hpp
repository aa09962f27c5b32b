#pragma once

#include <cstdint>
#include <span>

#include "backends/fpga/design.hpp"
#include "plan/plan.hpp"

namespace optimsm::fpga {

/// Predicts the slowest card's counter for these scalars, one for each point of the plan. It
/// follows their digits through a model of the lane queues, and computes on no points. Throws
/// InputError for a design whose scheduler waits, since it does not model those waits.
std::uint64_t replay(const Group& group, const Design& design, const Plan& plan,
                     std::span<const Limb> scalars, Progress& progress);

}  // namespace optimsm::fpga
