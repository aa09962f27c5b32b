#pragma once

// The time of a whole call, as modelled: the card's cycles, and what of the uploads and of the
// host's work does not overlap them.

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "backends/fpga/forecast.hpp"
#include "plan/plan.hpp"

namespace optimsm::fpga {

/// Follows one card and the thread that drives it through the jobs of one chunk of the table.
class Timeline {
 public:
  /// Some tiles whose scalars go up together.
  struct Part {
    std::uint64_t tiles = 0;
    std::uint64_t scanned = 0;   // scalars that the search for empty planes has to split
    std::vector<double> cycles;  // of its job in each pass of each round; 0 if it needs none
  };

  /// The plan's cards share the threads.
  Timeline(const Plan& plan, unsigned threads);

  /// The jobs of one bank of scalars, pass after pass.
  void run_bank(std::span<const Part> parts);

  [[nodiscard]] double cycles() const { return cycles_; }

  /// The time until the last job has ended.
  [[nodiscard]] double seconds() const;

  /// The time in which the card stood still between two jobs.
  [[nodiscard]] double gap_seconds() const { return gaps_; }

 private:
  void run_job(double cycles);

  unsigned threads_;  // that feed this card; with chunks, all but its driver convert
  double crowding_;   // drivers for each thread, if that is above 1
  double cycles_ = 0;
  double gaps_ = 0;
  double driver_ = 0;        // when it is free
  std::deque<double> ends_;  // of the latest jobs, which hold the report slots
};

/// Completes the forecast. It adds to `jobs_seconds`, the timelines of the slowest card's chunks,
/// what comes before, between and after them.
CardForecast with_totals(const GroupInfo& group, const Plan& plan, unsigned threads,
                         CardForecast parts, double jobs_seconds);

}  // namespace optimsm::fpga
