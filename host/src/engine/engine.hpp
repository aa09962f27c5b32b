#pragma once

#include <sys/types.h>

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "backends/registry.hpp"
#include "engine/options.hpp"
#include "table/table_file.hpp"

namespace optimsm {

/// The plan that an engine would make for `count` points. Cards are modelled, not opened.
Plan plan_for(const Group& group, std::uint64_t count, const EngineOptions& options);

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

/// Bases that are resident on a backend. Any thread may call it; calls take turns.
class Engine {
 public:
  /// Precomputes a table for the bases, unless they come with one. A GPU builds and keeps its own.
  Engine(Bases bases, EngineOptions options, Progress& progress);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Checks the tasks, then gives one outcome for each.
  std::vector<Outcome> run(std::span<const Task> tasks, Progress& progress);

  /// The bases with all their planes, to be saved. Those that only a GPU has are computed again.
  [[nodiscard]] Bases table(Progress& progress) const;

  [[nodiscard]] const Bases& bases() const { return bases_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const BackendType& backend() const { return *opened_.type; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return opened_.warnings; }

 private:
  std::vector<Outcome> dispatch(std::span<const Task> tasks, Progress& progress);

  Bases bases_;
  EngineOptions options_;
  OpenBackend opened_;
  Plan plan_;
  pid_t process_;
  std::timed_mutex turn_;
};

}  // namespace optimsm
