#include "backends/fpga/replay.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "backends/fpga/adder_model.hpp"
#include "backends/fpga/card_model.hpp"
#include "backends/fpga/job_sizes.hpp"
#include "backends/fpga/occupancy.hpp"
#include "backends/fpga/pace.hpp"
#include "backends/fpga/scalar_banks.hpp"
#include "backends/fpga/timeline.hpp"
#include "curve/booth.hpp"
#include "support/secret.hpp"

namespace optimsm::fpga {
namespace {

using protocol::kLanes;
using protocol::kTilePoints;
using protocol::kTileRows;

constexpr double kRowsAhead = 256;  // of entries, that the table's ports read before they are taken
constexpr double kScalarsAhead = 3 * kTilePoints;  // that are split before they are taken

/// A job's cycles before its first scalar is split, and from its last sum to its report, as read
/// off the RTL's counter.
constexpr double kEdgeCycles = 262;

/// One round of some iterations, on one card.
class Pass {
 public:
  Pass(const GroupInfo& curve, const Design& design, const Recoding& recoding, std::size_t round,
       Range iterations)
      : curve_(curve),
        design_(design),
        recoding_(recoding),
        round_(round),
        iterations_(iterations),
        adders_(iterations.size(), AdderModel(curve, design)) {}

  /// Gives the job's cycles. `halves` are the split scalars of whole tiles.
  double run_job(std::span<const Limb> halves, const Occupancy& occupancy, bool is_last,
                 Progress& progress) {
    const std::uint32_t mask = occupancy.plane_mask(round_, iterations_);
    accumulated_ = accumulated_ || mask != 0;
    const bool aggregates = is_last && accumulated_;
    if (mask == 0 && !aggregates) return 0;
    cycles_ = kEdgeCycles + pace::report_cycles(design_);
    if (mask != 0) accumulate(halves, mask, progress);
    return cycles_ + (aggregates ? pace::aggregation_cycles(curve_, top_bucket_ + 1) : 0);
  }

 private:
  void accumulate(std::span<const Limb> halves, std::uint32_t mask, Progress& progress) {
    const auto [offset, window] = recoding_.rounds[round_];
    std::array<std::vector<BoothDigit>, kLanes> digits;  // lane i begins at plane i
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      for (unsigned step = 0; step < 32; ++step) {
        const unsigned plane = (lane + step) % 32;
        if ((mask >> plane & 1U) == 0) continue;
        digits[lane].emplace_back(plane * recoding_.stride + offset, window, curve_.part_limbs());
      }
    }

    rows_ready_ = scalars_ready_ = 0;
    const std::size_t limbs = curve_.split_limbs();
    for (; !halves.empty(); halves = halves.subspan(kTilePoints * limbs)) {
      for (std::size_t block = 0; block < digits.front().size(); ++block) {
        for (unsigned row = 0; row < kTileRows; ++row) {
          take_row(block == 0 ? kLanes : 0);
          for (unsigned lane = 0; lane < kLanes; ++lane) {
            select(halves.subspan((row * kLanes + lane) * limbs, limbs), digits[lane][block], lane);
          }
        }
      }
      progress.advance(0);
    }
    while (!std::ranges::all_of(adders_, &AdderModel::is_idle)) tick();
  }

  void tick() {
    for (AdderModel& adder : adders_) adder.tick();
    const double cycles = pace::addition_cycles(curve_);
    rows_ready_ =
        std::min(rows_ready_ + cycles / pace::row_cycles(curve_), kRowsAhead / card_parts(curve_));
    scalars_ready_ = std::min(scalars_ready_ + cycles, kScalarsAhead);
    cycles_ += cycles;
  }

  void take_row(unsigned new_scalars) {
    do {
      tick();
    } while (rows_ready_ < 1 || scalars_ready_ < new_scalars ||
             !std::ranges::all_of(adders_, &AdderModel::has_room));
    rows_ready_ -= 1;
    scalars_ready_ -= new_scalars;
  }

  void select(std::span<const Limb> halves, const BoothDigit& digit, unsigned lane) {
    std::array<AdderModel::Point, protocol::kMaxAdders> points{};
    for (std::size_t half = 0; half < halves.size(); half += curve_.part_limbs()) {
      const unsigned magnitude = std::abs(digit(&halves[half]));
      const unsigned iteration = (magnitude - 1) % recoding_.iterations;
      if (magnitude == 0 || !iterations_.contains({iteration, iteration + 1})) continue;
      const unsigned bucket = (magnitude - 1) / recoding_.iterations;
      AdderModel::Point& point = points[iteration - iterations_.begin];
      point.buckets[point.digits++] = bucket;
      top_bucket_ = std::max(top_bucket_, bucket);
    }
    for (std::size_t adder = 0; adder < adders_.size(); ++adder) {
      if (points[adder].digits != 0) adders_[adder].push(lane, points[adder]);
    }
  }

  const GroupInfo& curve_;
  const Design& design_;
  const Recoding& recoding_;
  std::size_t round_;
  Range iterations_;
  SecretVector<AdderModel> adders_;
  double rows_ready_ = 0;
  double scalars_ready_ = 0;
  double cycles_ = 0;  // of the job
  unsigned top_bucket_ = 0;
  bool accumulated_ = false;
};

/// The scalars of some of a share's own tiles, with zeros after the last.
SecretVector<Limb> gather(std::span<const Limb> scalars, const Share& share, Range tiles,
                          const GroupInfo& curve) {
  const std::size_t tile_limbs = kTilePoints * curve.scalar_limbs;
  SecretVector<Limb> own(tiles.size() * tile_limbs);
  for (std::uint64_t i = 0; i < tiles.size(); ++i) {
    const std::span<const Limb> rest =
        scalars.subspan(share.table_point((tiles.begin + i) * kTilePoints) * curve.scalar_limbs);
    std::copy_n(rest.begin(), std::min(rest.size(), tile_limbs), &own[i * tile_limbs]);
  }
  return own;
}

/// The jobs' cycles for the tiles of one bank of scalars, which share their aggregations.
std::vector<Timeline::Part> replay_bank(const Group& group, const Design& design,
                                        const Recoding& recoding, const Share& share, Range tiles,
                                        std::span<const Limb> scalars, Progress& progress) {
  const GroupInfo& curve = group.info();
  SecretVector<Pass> passes;
  for (std::size_t round = 0; round < recoding.rounds.size(); ++round) {
    for (const Range iterations : share.passes) {
      passes.emplace_back(curve, design, recoding, round, iterations);
    }
  }
  std::vector<Timeline::Part> parts;
  for (const Range job : cut_into_jobs(tiles)) {
    const SecretVector<Limb> own = gather(scalars, share, job, curve);
    SecretVector<Limb> halves(job.size() * kTilePoints * curve.split_limbs());
    group.split(own, halves);
    Occupancy occupancy(group, recoding);
    Timeline::Part& part = parts.emplace_back();
    part.tiles = job.size();
    part.scanned = occupancy.scan(own);
    for (Pass& pass : passes) {
      part.cycles.push_back(pass.run_job(halves, occupancy, job.end == tiles.end, progress));
    }
  }
  return parts;
}

}  // namespace

CardForecast replay(const Group& group, const Design& design, const Plan& plan, unsigned threads,
                    std::span<const Limb> scalars, Progress& progress) {
  if (scalars.size() != plan.points * group.info().scalar_limbs) {
    throw InputError("a forecast needs one scalar for each point of its plan");
  }
  const CardModel model(group.info(), design);
  const Recoding recoding = model.recoding(plan);
  double most_cycles = 0;
  double most_seconds = 0;
  for (unsigned place = 0; place < plan.devices; ++place) {
    const Share own = share(plan, place);
    if (own.empty()) continue;
    double cycles = 0;
    double seconds = 0;
    for (const Range chunk : Range{0, own.tiles()}.cut(plan.resident_tiles())) {
      Timeline timeline(plan, threads);
      for (const Range bank : chunk.cut(ScalarBanks::kMostTiles)) {
        timeline.run_bank(replay_bank(group, design, recoding, own, bank, scalars, progress));
      }
      cycles += timeline.cycles();
      seconds += timeline.seconds();
    }
    most_cycles = std::max(most_cycles, cycles);
    most_seconds = std::max(most_seconds, seconds);
  }
  CardForecast forecasted = model.parts_of_forecast(plan);
  forecasted.cycles = static_cast<std::uint64_t>(most_cycles);
  return with_totals(group.info(), plan, threads, forecasted, most_seconds);
}

}  // namespace optimsm::fpga
