#include "backends/fan_out.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "backends/shared_devices.hpp"
#include "support/joined.hpp"
#include "support/parallel.hpp"

namespace optimsm {
namespace {

/// The planes that a plan of this shape uses. Bare points stay as they are.
Table planes_for(Shape shape, const Table& table) {
  if (table.shape == Shape{}) return table;
  Table part{shape, {}};
  for (unsigned plane = 0; plane < shape.planes; ++plane) {
    part.planes.push_back(table.planes[plane * shape.rounds / table.shape.rounds]);
  }
  return part;
}

}  // namespace

FanOut::FanOut(const OpenBackend& opened, const Group& group, unsigned threads)
    : traits_(opened.type->traits),
      group_(group),
      threads_(threads),
      failures_(opened.devices.failures),
      failures_reported_(failures_.size()) {
  for (const std::shared_ptr<Device>& device : opened.devices.open) {
    members_.push_back({device, members_.size(), nullptr});
    if (traits_.counts_cycles) idle_.cards.emplace_back().id = device->info().id;
  }
}

FanOut::~FanOut() {
  for (Member& member : members_) unload(member);
}

CostModel::Limits FanOut::limits(Progress& progress) {
  Survey least;
  with_every_turn(progress, [&] { least = survey(); });
  return least.model->limits();
}

Plan FanOut::plan(const PlanRequest& request, Progress& progress) {
  Survey least;
  with_every_turn(progress, [&] { least = survey(); });
  return choose(request, least);
}

std::uint64_t FanOut::least_memory(PlanRequest request, Progress& progress) {
  Survey least;
  with_every_turn(progress, [&] { least = survey(); });
  request.devices = members_.size();
  request.memory = 0;
  request.last_resort = !failures_.empty();
  try {
    return choose_plan(group_.info(), request, *least.model).table_bytes;
  } catch (const TooLittleMemory& error) {
    return error.least;
  }
}

Plan FanOut::load(const Table& table, const PlanRequest& request, Progress& progress) {
  table_ = table;
  request_ = request;
  if (table.shape != Shape{}) request_.shape = table.shape;
  return place(progress);
}

std::vector<Outcome> FanOut::run(std::span<const Task> tasks, Progress& progress) {
  std::vector<std::vector<Partial>> partials;
  const auto compute = [&](std::size_t place) {
    const Member& member = members_[place];
    if (!member.resident) return;
    const Turn turn = take_turn(member.device->turn(), progress);
    member.device->use(
        [&] { partials[place] = member.resident->compute(tasks, workers(progress)); });
  };
  do {
    if (!placed_ || !all_work()) place(progress);
    partials.assign(members_.size(), {});
    run_at_once(members_.size(), compute);
  } while (!all_work());

  std::vector<Outcome> outcomes(tasks.size(), idle_);
  for (std::size_t place = 0; place < members_.size(); ++place) {
    const Member& member = members_[place];
    for (std::size_t task = 0; task < partials[place].size(); ++task) {
      Outcome& outcome = outcomes[task];
      outcome.sum = group_.add(outcome.sum, partials[place][task].sum);
      if (!traits_.counts_cycles) continue;
      outcome.cards[member.index] += partials[place][task].counters;
      outcome.clock_mhz = member.device->info().clock_mhz;
    }
  }
  for (; !outcomes.empty() && failures_reported_ < failures_.size(); ++failures_reported_) {
    outcomes.front().warnings.push_back(
        stood_in_for(failures_[failures_reported_], traits_.device));
  }
  return outcomes;
}

DeviceHealth FanOut::health() const {
  const std::scoped_lock lock(dismissal_);
  DeviceHealth health{0, failures_};
  for (const Member& member : members_) {
    if (const std::optional<std::string> failure = member.device->failure()) {
      health.failures.push_back(*failure);
    } else {
      ++health.working;
    }
  }
  return health;
}

std::vector<std::shared_ptr<Device>> FanOut::withdraw() {
  placed_ = false;
  std::vector<std::shared_ptr<Device>> holders;
  for (Member& member : members_) {
    if (member.resident) holders.push_back(member.device);
    unload(member);
  }
  return holders;
}

Plan FanOut::place(Progress& progress) {
  placed_ = false;
  Plan plan;
  with_every_turn(progress, [&] { plan = place_once(progress); });
  placed_ = true;
  return plan;
}

Plan FanOut::place_once(Progress& progress) {
  for (PlanRequest request = request_;;) {
    for (Member& member : members_) member.resident.reset();
    const Survey least = survey();
    if (!least.model) return {};
    const Plan plan = choose(request, least);
    try {
      load_shares(plan, progress);
      return plan;
    } catch (const NoRoom& refusal) {
      if (!all_work()) return {};
      const std::uint64_t one_tile = plan.tile * plan.point_bytes;
      if (failures_.empty() || plan.held_bytes() <= one_tile) throw no_room(refusal.what());
      // A device may refuse memory that it counts as free, as when that is not in one piece.
      request.memory = std::max(plan.held_bytes() / 2, one_tile);
      request.last_resort = true;
    }
  }
}

void FanOut::load_shares(const Plan& plan, Progress& progress) {
  if (table_.size() == 0) return;
  const Table table = planes_for(plan.shape, table_);
  run_at_once(members_.size(), [&](std::size_t place) {
    const Share own = share(plan, place);
    if (own.empty()) return;
    Member& member = members_[place];
    member.device->use(
        [&] { member.resident = member.device->load(table, plan, own, workers(progress)); });
  });
}

FanOut::Survey FanOut::survey() {
  Survey least;
  for (const Member& member : members_) {
    std::unique_ptr<CostModel> model;
    member.device->use([&] { model = member.device->cost_model(group_); });
    if (!model) return {};
    if (least.model && least.model->limits().memory <= model->limits().memory) continue;
    least = {std::move(model), member.device->info().name};
  }
  return least;
}

Plan FanOut::choose(PlanRequest request, const Survey& least) const {
  request.devices = members_.size();
  try {
    return choose_plan(group_.info(), request, *least.model);
  } catch (const TooLittleMemory& error) {
    if (!failures_.empty() && !request.last_resort) {
      request.last_resort = true;
      return choose(request, least);
    }
    if (request.memory && *request.memory < error.least) {
      if (failures_.empty()) throw;
      throw no_room(error.what());
    }
    const std::uint64_t free = least.model->limits().memory;
    throw no_room(least.device + ": it has " + std::to_string(free) +
                  " bytes free for tables, and a key of " + std::to_string(request.points) +
                  " points needs at least " + std::to_string(error.least) +
                  "; close another engine, or give that one a smaller memory budget");
  }
}

NoRoom FanOut::no_room(const std::string& reason) const {
  if (failures_.empty()) return NoRoom{reason};
  return NoRoom{joined(failures_, "; ") + "; the other " + std::string(traits_.device) +
                "s cannot take over: " + reason};
}

void FanOut::with_every_turn(Progress& progress, const std::function<void()>& step) {
  do {
    dismiss_failed();
    // Every key takes them in the same order, so none waits for one that waits for it.
    std::set<Device*> devices;
    for (const Member& member : members_) devices.insert(member.device.get());
    std::vector<Turn> turns;
    turns.reserve(devices.size());
    for (Device* device : devices) turns.push_back(take_turn(device->turn(), progress));
    step();
  } while (!all_work());
}

bool FanOut::all_work() const {
  return std::ranges::none_of(
      members_, [](const Member& member) { return member.device->failure().has_value(); });
}

void FanOut::dismiss_failed() {
  std::vector<Member> dismissed;
  {
    const std::scoped_lock lock(dismissal_);
    for (Member& member : members_) {
      if (const std::optional<std::string> failure = member.device->failure()) {
        failures_.push_back(*failure);
        dismissed.push_back(std::move(member));
      }
    }
    std::erase_if(members_, [](const Member& member) { return !member.device; });
  }
  for (Member& member : dismissed) unload(member);
  if (members_.empty()) throw none_left(failures_, traits_.device);
}

void FanOut::unload(Member& member) {
  if (!member.resident) return;
  const std::scoped_lock turn(member.device->turn());
  member.resident.reset();
}

Workers FanOut::workers(Progress& progress) const {
  return {static_cast<unsigned>(divide_up(threads_, members_.size())), progress};
}

}  // namespace optimsm
