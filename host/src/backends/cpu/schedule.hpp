#pragma once

#include <cstdint>

#include "plan/plan.hpp"

namespace optimsm::cpu {

/// What a run of split scalars holds. A part's length counts its sign.
struct Census {
  std::uint64_t scalars = 0;
  std::uint64_t total_bits = 0;
  unsigned longest = 0;

  Census& operator+=(const Census& other);
};

/// How one run of scalars is worked off. A plane stands for rounds * window bits of each part, and
/// Booth digits may cut those anywhere, so `window` may be narrower than the table's.
struct Schedule {
  unsigned window = 0;
  unsigned rounds = 0;       // none means Straus's method, or nothing to do
  unsigned bucket_bits = 0;  // a window with more buckets takes several iterations over the digits
  double additions = 0;      // the modelled work of all threads together
  double time = 0;           // the same for each thread that works on it
};

/// The backend's cost model, in batched additions. Working memory is bounded here too.
class Scheduler final : public CostModel {
 public:
  Scheduler(const GroupInfo& curve, unsigned threads);

  [[nodiscard]] Limits limits() const override;
  [[nodiscard]] double cost(const Plan& plan) const override;

  /// The most scalars that are split and worked on at a time.
  [[nodiscard]] std::uint64_t wave_scalars() const;

  /// As many threads as repay their start.
  [[nodiscard]] unsigned threads_for(double additions) const;

  /// How to work off a run of scalars. It keeps the plan's window, unless the scalars are far fewer
  /// or shorter than the plan assumed. The run is `share` of the work that the threads have.
  [[nodiscard]] Schedule schedule(const Plan& plan, const Census& census, double share) const;

 private:
  [[nodiscard]] Census uniform(std::uint64_t points) const;
  [[nodiscard]] Schedule with_window(const Shape& shape, unsigned window, const Census& census,
                                     double share) const;

  const GroupInfo& curve_;
  unsigned threads_;
};

}  // namespace optimsm::cpu
