#pragma once

#include <sys/types.h>

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "backends/fan_out.hpp"
#include "engine/options.hpp"
#include "table/table_file.hpp"

namespace optimsm {

/// What an engine asks of the planner for so many bare points.
PlanRequest make_request(std::uint64_t points, const Traits& traits, const EngineOptions& options);

/// The plan that an engine would make for `count` points. A backend that has a model is not opened.
Plan plan_for(const Group& group, std::uint64_t count, const EngineOptions& options,
              Progress& progress);

/// The smallest memory budget with which an engine for `count` points starts on these devices.
std::uint64_t least_memory(const OpenBackend& opened, const Group& group, std::uint64_t count,
                           const EngineOptions& options, Progress& progress);

/// Options for an engine with no table, on the backend that others are checked against.
EngineOptions reference_options(unsigned threads);

/// The warnings as a suffix for an error's message, since the result that had them is lost.
std::string before_that(std::span<const std::string> warnings);

/// Calls check(i) for each MSM of a batch, and names the one that it throws an InputError for.
template <class Check>
void each_of_batch(std::size_t count, const Check& check) {
  for (std::size_t i = 0; i < count; ++i) {
    try {
      check(i);
    } catch (const InputError& error) {
      if (count == 1) throw;
      throw InputError("MSM " + std::to_string(i) + " of the batch: " + error.what());
    }
  }
}

/// Throws InputError for a scalar that is not below r, or a task that such bases cannot serve.
void check_tasks(const Group& group, std::uint64_t points, const Origin& origin,
                 std::span<const Task> tasks, Workers workers);

/// Bases that are resident on a backend, whose devices it shares with the process's other engines.
/// Any thread may call it; calls take turns.
class Engine {
 public:
  /// Precomputes a table for the bases, unless they come with one or the backend builds its own.
  Engine(Bases bases, EngineOptions options, Progress& progress);

  /// Starts on devices that have been chosen already, some of which may have failed since.
  Engine(Bases bases, EngineOptions options, const OpenBackend& opened, Progress& progress);

  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Checks the tasks, then gives one outcome for each. Leaves nothing of them on the stack.
  std::vector<Outcome> run(std::span<const Task> tasks, Progress& progress);

  /// The bases with all their planes, to be saved. Those that only devices have are computed again.
  [[nodiscard]] Bases table(Progress& progress) const;

  /// Has each device compute the task alone, in the memory that its share of the key took. Retires
  /// those that do not give the `right` sum, and gives their names.
  std::vector<std::string> retire_wrong_devices(const Task& task, const Sum& right,
                                                Progress& progress);

  [[nodiscard]] DeviceHealth health() const { return devices_->health(); }
  [[nodiscard]] const Bases& bases() const { return bases_; }
  [[nodiscard]] unsigned threads() const { return options_.threads; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const BackendType& backend() const { return *backend_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void start(const OpenBackend& opened, Progress& progress);
  std::vector<Outcome> check_and_compute(std::span<const Task> tasks, Progress& progress);
  std::vector<Outcome> compute(std::span<const Task> tasks, Progress& progress);

  /// Throws DeviceError for a sum that is off the curve. The input cannot be at fault, since every
  /// point of the table was on the curve when it was decoded or loaded.
  void check_on_curve(std::span<const Outcome> outcomes) const;

  void verify(std::span<const Task> tasks, std::span<const Outcome> outcomes, Progress& progress);

  Bases bases_;
  EngineOptions options_;
  const BackendType* backend_ = nullptr;
  std::vector<std::string> warnings_;
  std::unique_ptr<FanOut> devices_;
  Plan plan_;                         // as first made; one after a failure may differ
  std::unique_ptr<Engine> verifier_;  // on the CPU, if the options ask for one
  pid_t process_;
  std::timed_mutex turn_;
};

}  // namespace optimsm
