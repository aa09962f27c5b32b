#include "plan/plan.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "plan/shares.hpp"
#include "support/errors.hpp"

namespace optimsm {
namespace {

/// Below this a chunk is all overhead.
constexpr std::uint64_t kLeastChunkPoints = 1024;

void check_window(unsigned window, const CostModel::Limits& limits,
                  const std::string& whose = "a") {
  if (limits.takes(window)) return;
  const std::string allowed =
      limits.min_window == limits.max_window
          ? "only " + std::to_string(limits.min_window)
          : std::to_string(limits.min_window) + " to " + std::to_string(limits.max_window);
  throw InputError(whose + " window of " + std::to_string(window) +
                   " bits is out of range: this backend and profile take " + allowed);
}

/// Whether every plane of `part` is one of `whole`.
bool is_part_of(Shape part, Shape whole) {
  return part.planes == 1 || (part.window == whole.window && part.rounds % whole.rounds == 0);
}

std::vector<Shape> candidate_shapes(const GroupInfo& curve, const PlanRequest& request,
                                    const CostModel::Limits& limits) {
  if (request.shape) {
    if (request.window && *request.window != request.shape->window) {
      throw InputError("the table was built for a window of " +
                       std::to_string(request.shape->window) + " bits, not " +
                       std::to_string(*request.window));
    }
    check_window(request.shape->window, limits, "the table's");
    if (!request.last_resort) return {*request.shape};
  }
  if (request.window) check_window(*request.window, limits);

  const unsigned widest = request.shape ? limits.max_window : limits.widest_for_new_table();
  std::vector<Shape> shapes;
  for (unsigned window = request.window.value_or(limits.min_window);
       window <= request.window.value_or(widest); ++window) {
    const unsigned digits = curve.digits(window);
    for (unsigned planes = 1; planes <= digits; ++planes) {
      const Shape shape{window, planes, static_cast<unsigned>(divide_up(digits, planes))};
      const bool last_plane_is_used = (planes - 1) * shape.rounds < digits;
      const bool is_available =
          request.shape ? is_part_of(shape, *request.shape) : request.precompute || planes == 1;
      if (last_plane_is_used && is_available) shapes.push_back(shape);
    }
  }
  return shapes;
}

std::vector<Split> candidate_splits(const PlanRequest& request) {
  if (request.split) return {*request.split};
  return {Split::kIterations, Split::kPoints, Split::kSlices};
}

/// Sets the plan's chunks and table bytes. Returns the least memory that it can run in.
std::uint64_t fit(Plan& plan, const PlanRequest& request) {
  const std::uint64_t tiles = share(plan, 0).tiles();
  const std::uint64_t room = std::max<std::uint64_t>(plan.memory / plan.tile_bytes(), 1);
  plan.chunks = std::max<std::uint64_t>(divide_up(tiles, room), 1);
  plan.table_bytes = divide_up(tiles, plan.chunks) * plan.tile_bytes();
  // Planes are given up before points are: a chunk is uploaded again for every MSM.
  const bool may_chunk = plan.shape.planes == 1 || plan.shape == request.shape;
  const std::uint64_t least_chunk =
      request.last_resort ? 1 : divide_up(kLeastChunkPoints, plan.tile);
  return (may_chunk ? std::min(tiles, least_chunk) : tiles) * plan.tile_bytes();
}

}  // namespace

TooLittleMemory::TooLittleMemory(std::uint64_t memory, std::uint64_t least_bytes)
    : InputError("a memory budget of " + std::to_string(memory) +
                 " bytes does not hold one chunk of the points; the least that would do is " +
                 std::to_string(least_bytes) + " bytes"),
      least(least_bytes) {}

Plan choose_plan(const GroupInfo& curve, const PlanRequest& request, const CostModel& model) {
  if (request.devices == 0) throw InputError("a plan needs at least one device");
  const CostModel::Limits limits = model.limits();
  const std::uint64_t memory = std::min(request.memory.value_or(limits.memory), limits.memory);

  std::optional<Plan> best;
  double best_cost = 0;
  std::uint64_t least_memory = std::numeric_limits<std::uint64_t>::max();
  for (const Shape& shape : candidate_shapes(curve, request, limits)) {
    for (const unsigned iterations : model.iterations(shape.window, request.devices)) {
      for (const Split split : candidate_splits(request)) {
        Plan plan{.shape = shape,
                  .iterations = iterations,
                  .split = split,
                  .devices = request.devices,
                  .points = request.points,
                  .memory = memory,
                  .tile = limits.tile,
                  .dealt_tiles = limits.dealt_tiles,
                  .point_bytes = limits.point_bytes.value_or(curve.point_bytes()),
                  .pass_iterations = limits.pass_iterations,
                  .fixed_work = request.fixed_work};
        const std::uint64_t needed = fit(plan, request);
        least_memory = std::min(least_memory, needed);
        if (needed > memory) continue;
        plan.doublings = model.doublings(plan);
        const double cost = model.cost(plan);
        if (!best || cost < best_cost) {
          best = plan;
          best_cost = cost;
        }
      }
    }
  }
  if (!best) throw TooLittleMemory(memory, least_memory);
  return *best;
}

}  // namespace optimsm
