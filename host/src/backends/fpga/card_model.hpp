#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backends/fpga/design.hpp"
#include "backends/fpga/forecast.hpp"
#include "backends/fpga/recoding.hpp"
#include "backends/fpga/resident_table.hpp"
#include "backends/fpga/timeline.hpp"
#include "plan/plan.hpp"

namespace optimsm::fpga {

/// Predicts a card's cycle counter on uniform scalars.
class CardModel final : public CostModel {
 public:
  /// `memory` is what the card has free for a table.
  CardModel(const GroupInfo& curve, const Design& design,
            std::uint64_t memory = ResidentTable::kMostBytes)
      : curve_(curve), design_(design), memory_(memory) {}

  [[nodiscard]] Limits limits() const override;
  [[nodiscard]] std::vector<unsigned> iterations(unsigned window, unsigned devices) const override;

  /// Seconds: the slowest card's work with its waits, or its uploads, whichever is longer, and a
  /// share of the table's way to the card.
  [[nodiscard]] double cost(const Plan& plan) const override;

  /// The forecast for a call that may use so many of the host's threads.
  [[nodiscard]] CardForecast forecast(const Plan& plan, unsigned threads) const;

  /// The forecast without its totals, which take longer to work out than the choice among plans
  /// should.
  [[nodiscard]] CardForecast parts_of_forecast(const Plan& plan) const;

  /// The cycles of a job on so many points, in one round of a pass.
  [[nodiscard]] double job_cycles(const Recoding& recoding, Recoding::Round round, Range pass,
                                  std::uint64_t points, bool aggregates) const;

  /// The plan's own digits, or narrower ones in more rounds if its iterations lack their buckets.
  [[nodiscard]] Recoding recoding(const Plan& plan) const;

  /// Narrower digits for a call of so many scalars, in one pass a round, if those are quicker. The
  /// plan's own suit the whole key, and have more buckets than a few points repay.
  [[nodiscard]] std::optional<Recoding> narrower(const Plan& plan, std::uint64_t scalars) const;

 private:
  /// The widest window that runs uncut.
  [[nodiscard]] unsigned widest_window() const {
    return design_.widest_window(curve_, design_.profile.max_iterations);
  }

  /// An adder's lost cycles for each one that it spends adding, in a pass of so many adders.
  [[nodiscard]] double losses(unsigned iterations, unsigned adders) const;

  /// The cycles of these passes in every round, over so many points and with one aggregation each.
  [[nodiscard]] double cycles(const Recoding& recoding, std::span<const Range> passes,
                              std::uint64_t points) const;

  /// The jobs of one bank in these passes of every round. No tile has points from `points` on.
  [[nodiscard]] std::vector<Timeline::Part> parts(const Recoding& recoding,
                                                  std::span<const Range> passes,
                                                  std::span<const Range> jobs,
                                                  std::uint64_t points) const;

  /// How long the card waits between its first jobs. It does if its first pass, in which the
  /// scalars go up, is quicker than the host.
  [[nodiscard]] double starved_seconds(const Plan& plan) const;

  const GroupInfo& curve_;
  Design design_;
  std::uint64_t memory_;
};

}  // namespace optimsm::fpga
