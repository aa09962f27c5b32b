#include "backends/fpga/card_model.hpp"

#include <algorithm>
#include <cmath>

#include "backends/fpga/job_sizes.hpp"
#include "backends/fpga/pace.hpp"
#include "backends/fpga/scalar_banks.hpp"

namespace optimsm::fpga {
namespace {

using protocol::kTilePoints;

// An adder's lost cycles for each one that it spends adding, as read off the RTL's counter.
constexpr double kWaitingStalls = 0.034;  // mostly on the short top digit
constexpr double kUnevenRows = 0.005;     // in which an iteration has none of the digits, or all

/// An adder runs dry while another's full queue holds the rows up. This is the loss for each other
/// adder, times the points that a lane queue holds.
constexpr double kHeldUp = 0.12;

/// For the checksum of a converted byte, and its copy into the driver's buffer. Measured.
constexpr double kPlacingSeconds = 0.4e-9;

/// A plan must not depend on the machine that makes it, so this many are taken to convert.
constexpr double kHostThreads = 16;

/// And this many to bring each card its scalars.
constexpr unsigned kFeedingThreads = 2;

/// The MSMs that a resident table is taken to serve. Among plans that are about as fast, this picks
/// the one whose cards hold less, and whose host does too.
constexpr double kUsesOfTable = 200;

/// How likely a digit is to fall into an iteration, if it is uniform up to `largest` before it is
/// rounded. A top digit with only a few values reaches only the first iterations.
double chance_of(unsigned iteration, unsigned iterations, double largest) {
  if (largest < iterations) return std::clamp(largest - 0.5 - iteration, 0.0, 1.0) / largest;
  return (1 - 0.5 / largest) / iterations;
}

}  // namespace

CostModel::Limits CardModel::limits() const {
  return {.min_window = design_.profile.min_window,
          .max_window = protocol::kMaxWindow,
          .memory = memory_,
          .tile = kTilePoints,
          .point_bytes = card_point_bytes(curve_),
          .pass_iterations = design_.card.adders,
          .widest_choice = widest_window()};
}

std::vector<unsigned> CardModel::iterations(unsigned window, unsigned /*devices*/) const {
  std::vector<unsigned> counts;
  for (unsigned count = design_.profile.min_iterations; count <= design_.profile.max_iterations;
       ++count) {
    const bool is_cut_anyway = window > widest_window();
    if (is_cut_anyway || window <= design_.widest_window(curve_, count)) counts.push_back(count);
  }
  return counts;
}

Recoding CardModel::recoding(const Plan& plan) const {
  const Shape shape = plan.shape;
  const unsigned window = std::min(shape.window, design_.widest_window(curve_, plan.iterations));
  return Recoding::of(shape, plan.iterations, divide_up(shape.rounds * shape.window, window));
}

std::optional<Recoding> CardModel::narrower(const Plan& plan, std::uint64_t scalars) const {
  const bool has_one_window = design_.profile.min_window == protocol::kMaxWindow;
  if (has_one_window || scalars > plan.points / 2) return std::nullopt;
  const Share busiest = share(plan, 0);
  const std::uint64_t points = busiest.own_points({0, scalars}).size();
  const Recoding narrow = Recoding::of(plan.shape, design_.card.adders, 2 * plan.shape.rounds);
  const Range whole{0, narrow.iterations};
  const bool is_quicker =
      cycles(narrow, {&whole, 1}, points) < cycles(recoding(plan), busiest.passes, points);
  return is_quicker ? std::optional(narrow) : std::nullopt;
}

double CardModel::losses(unsigned iterations, unsigned adders) const {
  if (!design_.profile.merge) return kWaitingStalls;
  if (iterations == 1) return 0;
  return std::max(kUnevenRows, kHeldUp * (adders - 1) / pace::queue_points(curve_));
}

double CardModel::cycles(const Recoding& recoding, std::span<const Range> passes,
                         std::uint64_t points) const {
  const auto jobs = static_cast<double>(cut_into_jobs({0, divide_up(points, kTilePoints)}).size());
  double total = 0;
  for (const Range pass : passes) {
    for (const Recoding::Round round : recoding.rounds) {
      total += job_cycles(recoding, round, pass, points, true) +
               (jobs - 1) * pace::job_overhead(design_);
    }
  }
  return total;
}

double CardModel::job_cycles(const Recoding& recoding, Recoding::Round round, Range pass,
                             std::uint64_t points, bool aggregates) const {
  double planes = 0;
  double digits = 0;  // of a scalar, for the pass's first adder, which has the most
  double largest_digit = 0;
  for (const unsigned position : recoding.positions(round, curve_)) {
    const double largest =
        std::exp2(std::min<double>(round.window - 1, design_.curve.half_bits - position));
    planes += 1;
    digits += curve_.parts * chance_of(pass.begin, recoding.iterations, largest);
    largest_digit = std::max(largest_digit, largest);
  }

  // Cycles a point: the adder, the table's ports or the scalar reader sets the pace.
  const double adding =
      digits * pace::addition_cycles(curve_) * (1 + losses(recoding.iterations, pass.size()));
  const double reading = planes * pace::row_cycles(curve_) / protocol::kLanes;
  return std::max({adding, reading, 1.0}) * static_cast<double>(points) +
         pace::job_overhead(design_) +
         (aggregates ? pace::aggregation_cycles(curve_, largest_digit / recoding.iterations) : 0);
}

std::vector<Timeline::Part> CardModel::parts(const Recoding& recoding,
                                             std::span<const Range> passes,
                                             std::span<const Range> jobs,
                                             std::uint64_t points) const {
  std::vector<Timeline::Part> parts;
  for (const Range tiles : jobs) {
    const Range own = Range{tiles.begin * kTilePoints, tiles.end * kTilePoints}.within({0, points});
    Timeline::Part& part = parts.emplace_back();
    part.tiles = tiles.size();
    for (const Recoding::Round round : recoding.rounds) {
      for (const Range pass : passes) {
        part.cycles.push_back(job_cycles(recoding, round, pass, own.size(), tiles == jobs.back()));
      }
    }
  }
  return parts;
}

double CardModel::starved_seconds(const Plan& plan) const {
  constexpr std::uint64_t kOpening = 8 * kJobTiles;  // a longer pass begins with the same jobs
  const Share busiest = share(plan, 0);
  const std::vector<Range> jobs = cut_into_jobs({0, std::min(plan.resident_tiles(), kOpening)});
  if (jobs.size() <= 1) return 0;
  Recoding first_round = recoding(plan);
  first_round.rounds.resize(1);
  Timeline timeline(plan, kFeedingThreads * plan.devices);
  timeline.run_bank(parts(first_round, std::span(busiest.passes).first(1), jobs, busiest.points));
  return timeline.gap_seconds();
}

CardForecast CardModel::forecast(const Plan& plan, unsigned threads) const {
  const Share busiest = share(plan, 0);
  const std::uint64_t points = divide_up(busiest.points, plan.chunks);
  Timeline timeline(plan, threads);
  for (const Range bank : Range{0, divide_up(points, kTilePoints)}.cut(ScalarBanks::kMostTiles)) {
    timeline.run_bank(parts(recoding(plan), busiest.passes, cut_into_jobs(bank), points));
  }
  const double jobs_seconds = static_cast<double>(plan.chunks) * timeline.seconds();
  return with_totals(curve_, plan, threads, parts_of_forecast(plan), jobs_seconds);
}

CardForecast CardModel::parts_of_forecast(const Plan& plan) const {
  // Each chunk of the table, and each bank of scalars within one, is aggregated apart.
  const Share busiest = share(plan, 0);
  const std::uint64_t chunk = plan.resident_tiles();
  const std::uint64_t spans = plan.chunks * divide_up(chunk, ScalarBanks::kMostTiles);
  const double counted = static_cast<double>(spans) *
                         cycles(recoding(plan), busiest.passes, divide_up(busiest.points, spans));

  std::uint64_t cards = 0;
  std::uint64_t points = 0;  // on all cards, where some may be on several
  for (unsigned place = 0; place < plan.devices; ++place) {
    const Share own = share(plan, place);
    if (own.empty()) continue;
    cards += 1;
    points += own.points;
  }
  const std::uint64_t banks_bytes =
      ScalarBanks::kBanks * std::min(chunk, ScalarBanks::kMostTiles) * ScalarBanks::kTileBytes;
  const auto scalar_bytes = static_cast<double>(busiest.tiles() * ScalarBanks::kTileBytes);
  const auto table_bytes = static_cast<double>(plan.table_bytes * plan.chunks);
  const double point_seconds = card_conversion_seconds(curve_) +
                               kPlacingSeconds * static_cast<double>(card_point_bytes(curve_));
  return {.cycles = static_cast<std::uint64_t>(counted),
          .clock_mhz = protocol::kAssumedClockMhz,
          .upload_seconds = scalar_bytes / pace::kPcieBytesPerSecond,
          .table_upload_seconds = table_bytes / pace::kPcieBytesPerSecond,
          .conversion_seconds = static_cast<double>(points * plan.shape.planes) * point_seconds,
          .host_bytes = plan.points * plan.shape.planes * curve_.point_bytes() +
                        cards * (plan.table_bytes + banks_bytes),
          .bank_bytes = cards * banks_bytes};
}

// The conversion of a chunk overlaps the work. It is added all the same, so that where it is the
// longer of the two the plan with fewer cycles still wins.
double CardModel::cost(const Plan& plan) const {
  const CardForecast forecasted = parts_of_forecast(plan);
  const double work =
      static_cast<double>(forecasted.cycles) / pace::kClockHz + starved_seconds(plan);
  const double table = plan.chunks > 1 ? forecasted.table_upload_seconds +
                                             forecasted.conversion_seconds / kHostThreads
                                       : forecasted.table_upload_seconds / kUsesOfTable;
  return std::max(work, forecasted.upload_seconds) + table;
}

}  // namespace optimsm::fpga
