#include "engine/file_plan.hpp"

#include <algorithm>

#include "backends/fpga/fpga.hpp"
#include "engine/engine.hpp"

namespace optimsm {

Plan plan_for_file(const Group& group, std::uint64_t count, const EngineOptions& options,
                   Progress& progress) {
  const Plan plan = plan_for(group, count, options, progress);
  if (options.backend != "auto" || options.window || !has_card(group, options.profile)) return plan;
  const CostModel::Limits cards = card_cost_model(group, options.profile)->limits();
  EngineOptions bound = options;
  bound.window = std::clamp(plan.shape.window, cards.min_window, cards.widest_for_new_table());
  return plan_for(group, count, bound, progress);
}

}  // namespace optimsm
