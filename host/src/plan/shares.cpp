#include "plan/shares.hpp"

#include <numeric>

namespace optimsm {
namespace {

/// The devices form teams of equal size. Passes are dealt to the teams, and tiles within each.
unsigned teams(const Plan& plan) {
  switch (plan.split) {
    case Split::kIterations:
      return plan.devices;
    case Split::kPoints:
      return 1;
    case Split::kSlices:
      break;
  }
  return std::gcd(plan.passes(), plan.devices);
}

}  // namespace

Range Share::own_points(Range table_points) const {
  const auto below = [&](std::uint64_t point) {
    const std::uint64_t deal = hands * packet;
    const Range in_last_deal = Range{0, point % deal}.within({hand * packet, (hand + 1) * packet});
    return point / deal * packet + in_last_deal.size();
  };
  return {below(table_points.begin), below(table_points.end)};
}

Range Share::own_tiles(Range table_points) const {
  const Range own = own_points(table_points);
  return own.empty() ? Range{} : Range{own.begin / tile, divide_up(own.end, tile)};
}

Share share(const Plan& plan, unsigned place) {
  const unsigned team_count = teams(plan);
  Share result{.passes = {},
               .tile = plan.tile,
               .packet = plan.tile * plan.dealt_tiles,
               .hand = place / team_count,
               .hands = plan.devices / team_count};
  result.points = result.own_points({0, plan.points}).size();
  for (std::uint64_t pass = place % team_count; pass < plan.passes(); pass += team_count) {
    const Range iterations{pass * plan.pass_iterations, (pass + 1) * plan.pass_iterations};
    result.passes.push_back(iterations.within({0, plan.iterations}));
  }
  return result;
}

}  // namespace optimsm
