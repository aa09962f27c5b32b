#pragma once

#include <span>

#include "backends/fpga/design.hpp"
#include "backends/fpga/forecast.hpp"
#include "plan/plan.hpp"

namespace optimsm::fpga {

/// The forecast for these scalars, one for each point of the plan. It follows their digits through
/// a model of each adder, and computes on no points.
CardForecast replay(const Group& group, const Design& design, const Plan& plan, unsigned threads,
                    std::span<const Limb> scalars, Progress& progress);

}  // namespace optimsm::fpga
