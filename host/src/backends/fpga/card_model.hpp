#pragma once

#include <vector>

#include "backends/fpga/design.hpp"
#include "backends/fpga/forecast.hpp"
#include "backends/fpga/resident_table.hpp"
#include "plan/plan.hpp"

namespace optimsm::fpga {

/// Predicts a card's cycle counter on uniform scalars.
class CardModel final : public CostModel {
 public:
  /// `memory` is what the card has free for a table.
  CardModel(const CurveInfo& curve, const Design& design,
            std::uint64_t memory = ResidentTable::kMostBytes)
      : curve_(curve), design_(design), memory_(memory) {}

  [[nodiscard]] Limits limits() const override;
  [[nodiscard]] std::vector<unsigned> iterations(unsigned window, unsigned devices) const override;

  /// Seconds: the slowest card's work or its uploads, whichever is longer, and a share of
  /// the table's way to the card.
  [[nodiscard]] double cost(const Plan& plan) const override;

  [[nodiscard]] CardForecast forecast(const Plan& plan) const;

 private:
  /// One pass of one round, over so many points and with one aggregation.
  [[nodiscard]] double pass_cycles(const Plan& plan, unsigned round, std::uint64_t points) const;

  const CurveInfo& curve_;
  Design design_;
  std::uint64_t memory_;
};

}  // namespace optimsm::fpga
