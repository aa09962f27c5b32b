#include "engine/engine.hpp"

#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "engine/encodings.hpp"
#include "engine/open_for_planning.hpp"
#include "support/scrub.hpp"

namespace optimsm {

PlanRequest make_request(std::uint64_t points, const Traits& traits, const EngineOptions& options) {
  const bool needed = traits.needs_table || options.memory.has_value();
  if (traits.keeps_scalars && points != 0) points += options.lead;
  return {
      .points = std::max<std::uint64_t>(points, 1),  // even an empty table is saved with a shape
      .devices = static_cast<unsigned>(options.devices()),
      .memory = options.memory,
      .window = options.window,
      .split = options.split,
      .shape = std::nullopt,
      .precompute = options.precompute == Precompute::kAlways ||
                    (options.precompute == Precompute::kIfNeeded && needed),
      .fixed_work = options.fixed_work,
  };
}

namespace {

/// Other keys may take the devices' memory meanwhile, and then a smaller table is built.
Table build_table(const Points& bases, FanOut& devices, const PlanRequest& request,
                  Workers workers) {
  Shape shape = devices.plan(request, workers.progress).shape;
  for (;;) {
    Table table = precompute(bases, shape, workers);
    if (shape.planes > 1) shape = devices.plan(request, workers.progress).shape;
    if (shape.planes >= table.shape.planes) return table;
  }
}

std::string in_batch(std::size_t index, std::size_t count) {
  return count > 1 ? ", in MSM " + std::to_string(index) + " of the batch" : "";
}

DeviceError wrong_outcome(std::string message, std::span<const Outcome> outcomes) {
  for (const Outcome& outcome : outcomes) message += before_that(outcome.warnings);
  return DeviceError{message};
}

}  // namespace

std::string before_that(std::span<const std::string> warnings) {
  std::string text;
  for (const std::string& warning : warnings) text += "; before that, " + warning;
  return text;
}

EngineOptions reference_options(unsigned threads) {
  EngineOptions options;
  options.backend = reference_backend().name;
  options.threads = threads;
  options.precompute = Precompute::kNever;
  return options;
}

std::uint64_t least_memory(const OpenBackend& opened, const Group& group, std::uint64_t count,
                           const EngineOptions& options, Progress& progress) {
  return FanOut(opened, group, options.threads)
      .least_memory(make_request(count, opened.type->traits, options), progress);
}

Plan plan_for(const Group& group, std::uint64_t count, const EngineOptions& options,
              Progress& progress) {
  const OpenBackend opened = open_for_planning(group, options, progress);
  return FanOut(opened, group, options.threads)
      .plan(make_request(count, opened.type->traits, options), progress);
}

void check_tasks(const Group& group, std::uint64_t points, const Origin& origin,
                 std::span<const Task> tasks, Workers workers) {
  each_of_batch(tasks.size(), [&](std::size_t i) {
    origin.check_range(points, tasks[i].offset, tasks[i].size(group.info()));
    if (tasks[i].shared == nullptr) check_scalars(group, tasks[i].scalars, workers);
  });
}

Engine::Engine(Bases bases, EngineOptions options, Progress& progress)
    : bases_(std::move(bases)), options_(std::move(options)), process_(getpid()) {
  check_options(options_);
  const std::optional<unsigned> window =
      bases_.precomputed() ? bases_.table.shape.window : options_.window;
  start(open_backend(options_.backend, bases_.table.group(), options_, window, progress), progress);
}

Engine::Engine(Bases bases, EngineOptions options, const OpenBackend& opened, Progress& progress)
    : bases_(std::move(bases)), options_(std::move(options)), process_(getpid()) {
  start(opened, progress);
}

void Engine::start(const OpenBackend& opened, Progress& progress) {
  Table& table = bases_.table;
  backend_ = opened.type;
  warnings_ = opened.devices.warnings;
  devices_ = std::make_unique<FanOut>(opened, table.group(), options_.threads);

  const PlanRequest request = make_request(table.size(), backend_->traits, options_);
  if (!bases_.precomputed() && !backend_->traits.builds_planes) {
    table = build_table(table.planes.front(), *devices_, request, {options_.threads, progress});
  }
  plan_ = devices_->load(table, request, progress);
  if (options_.verify) {
    verifier_ = std::make_unique<Engine>(Bases::bare(table.planes.front()),
                                         reference_options(options_.threads), progress);
  }
}

Engine::~Engine() {
  // A child of fork() must not close the devices that its parent still uses.
  if (getpid() != process_) std::ignore = devices_.release();
}

Bases Engine::table(Progress& progress) const {
  if (bases_.precomputed()) return bases_;
  return {precompute(bases_.table.planes.front(), plan_.shape, {options_.threads, progress}),
          bases_.origin};
}

std::vector<Outcome> Engine::run(std::span<const Task> tasks, Progress& progress) {
  return scrubbed([&] {
    std::vector<Outcome> outcomes = check_and_compute(tasks, progress);
    check_on_curve(outcomes);
    if (verifier_) verify(tasks, outcomes, progress);
    return outcomes;
  });
}

void Engine::check_on_curve(std::span<const Outcome> outcomes) const {
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (bases_.table.group().is_on_curve(outcomes[i].sum)) continue;
    throw wrong_outcome(std::string(backend_->name) + " gave a point that is not on the curve" +
                            in_batch(i, outcomes.size()) +
                            ": its arithmetic or its memory is faulty",
                        outcomes);
  }
}

void Engine::verify(std::span<const Task> tasks, std::span<const Outcome> outcomes,
                    Progress& progress) {
  const std::vector<Outcome> expected = verifier_->compute(tasks, progress);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (same_point(bases_.table.group(), outcomes[i].sum, expected[i].sum)) continue;
    throw wrong_outcome("verification failed: " + std::string(backend_->name) +
                            " gave another point than the CPU does from the bare points" +
                            in_batch(i, tasks.size()),
                        outcomes);
  }
}

std::vector<std::string> Engine::retire_wrong_devices(const Task& task, const Sum& right,
                                                      Progress& progress) {
  const Table& table = bases_.table;
  PlanRequest request = make_request(table.size(), backend_->traits, options_);
  request.last_resort = true;
  std::vector<std::string> retired;
  const Turn own = take_turn(turn_, progress);
  for (const std::shared_ptr<Device>& device : devices_->withdraw()) {
    std::string cause = "it gives wrong sums";
    try {
      FanOut alone({backend_, {{device}, {}, {}}}, table.group(), options_.threads);
      alone.load(table, request, progress);
      if (same_point(table.group(), alone.run({&task, 1}, progress).front().sum, right)) continue;
    } catch (const NoRoom&) {
      cause = "it took part in a wrong sum, and then refused the memory that it had held";
    } catch (const DeviceError&) {
      continue;  // it has been retired for another fault
    }
    const Turn turn = take_turn(device->turn(), progress);
    device->use([&] { throw DeviceError(cause); });
    retired.push_back(device->info().name);
  }
  return retired;
}

std::vector<Outcome> Engine::check_and_compute(std::span<const Task> tasks, Progress& progress) {
  const Group& group = bases_.table.group();
  const std::uint64_t points = bases_.table.size();
  const auto check = [&] {
    check_tasks(group, points, bases_.origin, tasks, {options_.threads, progress});
  };
  if (!backend_->traits.checks_scalars) {
    check();
    return compute(tasks, progress);
  }
  try {
    for (const Task& task : tasks) {
      bases_.origin.check_range(points, task.offset, task.size(group.info()));
    }
    return compute(tasks, progress);
  } catch (const InputError&) {
    check();  // for the first fault, which need not be the one that a device met
    throw;
  }
}

std::vector<Outcome> Engine::compute(std::span<const Task> tasks, Progress& progress) {
  if (std::ranges::all_of(tasks, [](const Task& task) { return task.scalars.empty(); })) {
    return {tasks.size(), devices_->idle()};
  }
  if (getpid() == process_) {
    const Turn turn = take_turn(turn_, progress);
    return devices_->run(tasks, progress);
  }
  if (!backend_->traits.survives_fork) {
    throw DeviceError(
        "this engine's devices belong to the process that forked: open engines only after "
        "forking, or start the child with spawn");
  }
  // The fork may have caught another thread in mid-call, so only the table can be trusted.
  const Table& table = bases_.table;
  FanOut own({backend_, backend_->open(table.group(), options_)}, table.group(), options_.threads);
  own.load(table, make_request(table.size(), backend_->traits, options_), progress);
  return own.run(tasks, progress);
}

}  // namespace optimsm
