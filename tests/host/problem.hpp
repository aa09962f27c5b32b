// What the programs that compute MSMs share.

#pragma once

#include <algorithm>
#include <functional>
#include <random>
#include <source_location>
#include <string>
#include <vector>

#include "backends/fan_out.hpp"

namespace optimsm {

inline void check(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) throw std::logic_error("failed at line " + std::to_string(where.line()));
}

template <class Error>
bool throws(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// Bases with known logarithms, and uniform scalars for them.
class Problem {
 public:
  Problem(const Group& group, std::size_t size)
      : group_(group),
        curve_(group.info()),
        first_(random_scalars(1)),
        step_(random_scalars(1)),
        scalars_(random_scalars(size)),
        points_(size * curve_.point_limbs()) {
    Progress progress;
    group.progression(first_, step_, points_, {3, progress});
  }

  [[nodiscard]] const std::vector<Limb>& points() const { return points_; }
  [[nodiscard]] std::size_t size() const { return points_.size() / curve_.point_limbs(); }

  [[nodiscard]] Task task(std::size_t offset, std::size_t count) const {
    return {std::span(scalars_).first(count * curve_.scalar_limbs), offset};
  }

  [[nodiscard]] Points bases() const { return {&group_, points_, nullptr}; }

  [[nodiscard]] PlanRequest request() const {
    PlanRequest request;
    request.points = size();
    return request;
  }

  /// By one scalar multiplication.
  [[nodiscard]] Sum sum(const Task& task) const {
    std::vector<Limb> padded(task.offset * curve_.scalar_limbs);
    padded.insert(padded.end(), task.scalars.begin(), task.scalars.end());
    return group_.progression_msm(first_, step_, padded);
  }

  void check_sum(const Sum& found, const Task& task) const {
    check(affine(found) == affine(sum(task)));
  }

  template <class Runner>
  void run_and_check(Runner& runner, const std::vector<Task>& tasks) const {
    Progress progress;
    const std::vector<Outcome> outcomes = runner.run(tasks, progress);
    check(outcomes.size() == tasks.size());
    check(progress.done() == progress.total());
    for (std::size_t i = 0; i < tasks.size(); ++i) check_sum(outcomes[i].sum, tasks[i]);
  }

 private:
  [[nodiscard]] std::vector<Limb> affine(const Sum& sum) const {
    std::vector<Limb> point(curve_.point_limbs());
    group_.to_affine(sum, point);
    return point;
  }

  std::vector<Limb> random_scalars(std::size_t count) {
    std::vector<Limb> raw(count * curve_.scalar_limbs);
    std::ranges::generate(raw, std::ref(random_));
    std::vector<Limb> scalars(raw.size());
    const ScalarLayout layout{.bytes = static_cast<unsigned>(curve_.scalar_bytes()),
                              .reduce = true};
    check(!group_.curve().decode_scalars(std::as_bytes(std::span(raw)), layout.bytes, layout,
                                         scalars));
    check(!group_.curve().check_scalars(scalars));
    return scalars;
  }

  const Group& group_;
  const GroupInfo& curve_;
  std::mt19937_64 random_{curve_.id};
  std::vector<Limb> first_, step_, scalars_, points_;
};

}  // namespace optimsm
