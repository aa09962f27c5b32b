#pragma once

#include "layout.hpp"
#include "plan/plan.hpp"

namespace optimsm::gpu {

/// The time of a plan on equal GPUs, in nanoseconds. Its rates are assumed, not measured.
class GpuModel final : public CostModel {
 public:
  GpuModel(const GroupInfo& curve, const Capacity& capacity) : curve_(curve), capacity_(capacity) {}

  [[nodiscard]] Limits limits() const override;
  [[nodiscard]] std::vector<unsigned> iterations(unsigned window, unsigned devices) const override;

  /// Nanoseconds, or infinity if the buckets do not fit.
  [[nodiscard]] double cost(const Plan& plan) const override;

  /// As many doubled copies of the planes as fit the plan's memory and each make it faster.
  [[nodiscard]] unsigned doublings(const Plan& plan) const override;

 private:
  [[nodiscard]] double batch_time(const Plan& plan, const Layout& layout, unsigned iteration,
                                  double scalars) const;
  [[nodiscard]] double reduction_time(const Layout& layout) const;

  /// One launch in which so many threads each do so many field products.
  [[nodiscard]] double launch_time(double threads, double products) const;

  const GroupInfo& curve_;
  Capacity capacity_;
};

}  // namespace optimsm::gpu
