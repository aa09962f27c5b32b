#include "engine/engine.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <tuple>
#include <utility>

#include "backends/fpga/fpga.hpp"
#include "engine/encodings.hpp"

namespace optimsm {
namespace {

PlanRequest make_request(std::uint64_t points, unsigned devices, DeviceKind kind,
                         const EngineOptions& options) {
  const bool repays = kind == DeviceKind::kCard || options.memory.has_value();
  return {
      .points = std::max<std::uint64_t>(points, 1),  // no points need a shape too, to be saved
      .devices = devices,
      .memory = options.memory,
      .window = options.window,
      .split = options.split,
      .shape = std::nullopt,
      .precompute = options.precompute == Precompute::kAlways ||
                    (options.precompute == Precompute::kForCards && repays),
  };
}

OpenBackend open(const Group& group, const EngineOptions& options, Shape stored = {}) {
  check_options(options);
  return open_backend(options.backend, group, options,
                      stored == Shape{} ? options.window : stored.window);
}

}  // namespace

Plan plan_for(const Group& group, std::uint64_t count, const EngineOptions& options) {
  const CurveInfo& curve = group.info();
  if (options.backend != "auto" && find_backend(options.backend).kind == DeviceKind::kCard) {
    check_options(options);
    const auto cards = static_cast<unsigned>(std::max<std::size_t>(options.device_ids.size(), 1));
    return choose_plan(curve, make_request(count, cards, DeviceKind::kCard, options),
                       *card_cost_model(curve, options.profile));
  }
  const OpenBackend opened = open(group, options);
  return choose_plan(curve,
                     make_request(count, opened.backend->devices(), opened.type->kind, options),
                     opened.backend->cost_model());
}

void check_tasks(const Group& group, std::uint64_t points, const Origin& origin,
                 std::span<const Task> tasks, Workers workers) {
  each_of_batch(tasks.size(), [&](std::size_t i) {
    origin.check_range(points, tasks[i].offset, tasks[i].size(group.info()));
    check_scalars(group, tasks[i].scalars, workers);
  });
}

Engine::Engine(Bases bases, EngineOptions options, Progress& progress)
    : bases_(std::move(bases)),
      options_(std::move(options)),
      opened_(open(bases_.table.group(), options_, bases_.table.shape)),
      process_(getpid()) {
  Table& table = bases_.table;
  Backend& devices = *opened_.backend;
  PlanRequest request = make_request(table.size(), devices.devices(), backend().kind, options_);
  if (bases_.precomputed()) request.shape = table.shape;
  plan_ = choose_plan(table.group().info(), request, devices.cost_model());
  if (!bases_.precomputed() && backend().kind != DeviceKind::kGpu) {
    table = precompute(table.planes.front(), plan_.shape, {options_.threads, progress});
  }
  if (table.size() != 0) devices.load(table, plan_, progress);
}

Engine::~Engine() {
  // A child of fork() must not close the devices that its parent still uses.
  if (getpid() != process_) std::ignore = opened_.backend.release();
}

Bases Engine::table(Progress& progress) const {
  if (bases_.precomputed()) return bases_;
  return {precompute(bases_.table.planes.front(), plan_.shape, {options_.threads, progress}),
          bases_.origin};
}

std::vector<Outcome> Engine::run(std::span<const Task> tasks, Progress& progress) {
  check_tasks(bases_.table.group(), bases_.table.size(), bases_.origin, tasks,
              {options_.threads, progress});

  // The empty sum needs no device.
  std::vector<Task> work;
  std::ranges::copy_if(tasks, std::back_inserter(work),
                       [](const Task& task) { return !task.scalars.empty(); });
  std::vector<Outcome> done = work.empty() ? std::vector<Outcome>() : dispatch(work, progress);
  Outcome idle;
  if (backend().kind == DeviceKind::kCard) {
    idle.cards.resize(done.empty() ? plan_.devices : done.front().cards.size());
  }

  std::vector<Outcome> outcomes;
  outcomes.reserve(tasks.size());
  auto next = done.begin();
  for (const Task& task : tasks) outcomes.push_back(task.scalars.empty() ? idle : *next++);
  return outcomes;
}

std::vector<Outcome> Engine::dispatch(std::span<const Task> tasks, Progress& progress) {
  if (getpid() != process_) {
    // The fork may have caught another thread in mid-call, so neither the lock nor the backend's
    // state can be trusted. The table is read-only, and that is all that a CPU needs.
    if (backend().kind != DeviceKind::kCpu) {
      throw DeviceError("this engine's devices belong to the process that forked: open a new one");
    }
    const std::unique_ptr<Backend> own = backend().open(bases_.table.group(), options_);
    own->load(bases_.table, plan_, progress);
    return own->run(tasks, progress);
  }
  std::unique_lock turn(turn_, std::defer_lock);
  // On the system clock, since ThreadSanitizer does not see a lock taken by the steady one.
  while (!turn.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(50))) {
    progress.advance(0);
  }
  return opened_.backend->run(tasks, progress);
}

}  // namespace optimsm
