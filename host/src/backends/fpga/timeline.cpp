#include "backends/fpga/timeline.hpp"

#include <algorithm>

#include "backends/fpga/pace.hpp"
#include "backends/fpga/scalar_feed.hpp"

namespace optimsm::fpga {
namespace {

// Measured on one thread of a Xeon at 2.6 GHz. `make bench SECTIONS=whole` compares their total
// with that of real calls.
constexpr double kFillSeconds = 6e-9;     // to copy a scalar, with its checksum and its range check
constexpr double kScanSeconds = 25e-9;    // to split a wide one, and note its digits
constexpr double kThreadSeconds = 30e-6;  // to start a thread, or to wake one
constexpr double kCallSeconds = 50e-6;    // the engine's turns, and the wiping of the stack
constexpr double kLimbProductSeconds = 22e-9;  // to add two sums, for each product of two limbs

constexpr double kDriverSeconds = protocol::kAssumedDriverCallMicroseconds * 1e-6;

/// The cards that have a share.
unsigned working_cards(const Plan& plan) {
  unsigned cards = 0;
  for (unsigned place = 0; place < plan.devices; ++place) {
    if (!share(plan, place).empty()) ++cards;
  }
  return cards;
}

/// The time to decode the last report and weigh its sums, join the rounds and the cards, and
/// normalise.
double joining_seconds(const GroupInfo& group, const Plan& plan) {
  // In additions.
  constexpr double kReading = 12;  // an adder's two sums
  constexpr double kNormalising = 4;
  const double adders = std::min(plan.pass_iterations, plan.iterations);
  const double doublings = (plan.shape.rounds - 1) * plan.shape.window;
  const double additions =
      adders * kReading + 2 * plan.iterations + doublings / 2 + plan.devices + kNormalising;
  const double limbs = static_cast<double>(group.limbs) / group.degree;
  return additions * card_parts(group) * limbs * limbs * kLimbProductSeconds;
}

}  // namespace

Timeline::Timeline(const Plan& plan, unsigned threads)
    : threads_(plan.chunks > 1 ? 1 : divide_up(threads, plan.devices)),
      crowding_(std::max(1.0, static_cast<double>(working_cards(plan)) * threads_ / threads)) {}

void Timeline::run_bank(std::span<const Part> parts) {
  std::uint64_t tiles = 0;
  for (const Part& part : parts) tiles += part.tiles;
  const double helpers = ScalarFeed::helpers(threads_, tiles);
  if (helpers > 0) driver_ += kThreadSeconds;

  // The helpers fill the parts in order and never pause. The driver joins them until its next part
  // is full.
  const double start = driver_;
  double for_helpers = 0;  // the work so far, less what the driver did of it
  for (const Part& part : parts) {
    const auto scalars = static_cast<double>(part.tiles * protocol::kTilePoints);
    for_helpers +=
        crowding_ * (scalars * kFillSeconds + static_cast<double>(part.scanned) * kScanSeconds);
    const double own = std::max(0.0, for_helpers - helpers * (driver_ - start)) / (helpers + 1);
    for_helpers -= own;
    driver_ += own + kDriverSeconds + scalars * kScalarBytes / pace::kPcieBytesPerSecond;
    run_job(part.cycles.front());
  }
  for (std::size_t pass = 1; pass < parts.front().cycles.size(); ++pass) {
    for (const Part& part : parts) run_job(part.cycles[pass]);
  }
}

void Timeline::run_job(double cycles) {
  if (cycles == 0) return;
  if (ends_.size() == protocol::kReportSlots) {
    driver_ = std::max(driver_, ends_.front()) + kDriverSeconds;
    ends_.pop_front();
  }
  driver_ += crowding_ * kPorts * kDriverSeconds;
  if (!ends_.empty()) gaps_ += seconds() - ends_.back();
  ends_.push_back(seconds() + cycles / pace::kClockHz);
  cycles_ += cycles;
}

double Timeline::seconds() const {
  return ends_.empty() ? driver_ : std::max(driver_, ends_.back());
}

CardForecast with_totals(const GroupInfo& group, const Plan& plan, unsigned threads,
                         CardForecast parts, double jobs_seconds) {
  // One chunk is on the card from the call before. Each other is converted by the threads that do
  // not drive a card, if there are any, and goes up while the card stands still.
  const auto chunks = static_cast<double>(plan.chunks);
  const double replaced = (chunks - 1) / chunks;
  const unsigned each_card = divide_up(threads, plan.devices);
  const unsigned spare = std::min(threads, working_cards(plan) * (each_card - 1));
  const bool overlaps = spare > 0;
  const double converting = replaced * parts.conversion_seconds / (overlaps ? spare : threads);
  const double hidden = overlaps ? std::min(converting, replaced * jobs_seconds) : 0;
  const double table = converting - hidden + replaced * parts.table_upload_seconds;

  const double starting = kCallSeconds + (plan.devices - 1) * kThreadSeconds;
  const double collecting = chunks * (kThreadSeconds + kDriverSeconds);
  const double around = starting + table + collecting + joining_seconds(group, plan);
  const double unfed = kPorts * kDriverSeconds + static_cast<double>(parts.cycles) / pace::kClockHz;
  parts.total_seconds = around + jobs_seconds;
  parts.held_seconds = plan.chunks > 1 ? parts.total_seconds : around + unfed;
  return parts;
}

}  // namespace optimsm::fpga
