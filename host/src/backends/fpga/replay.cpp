#include "backends/fpga/replay.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "backends/fpga/card_key.hpp"
#include "backends/fpga/card_model.hpp"
#include "backends/fpga/occupancy.hpp"
#include "backends/fpga/pace.hpp"
#include "curve/booth.hpp"
#include "support/secret.hpp"

namespace optimsm::fpga {
namespace {

using protocol::kLanes;
using protocol::kTilePoints;
using protocol::kTileRows;

constexpr double kRowsAhead = 256;  // of entries, that the table's ports read before they are taken
constexpr double kScalarsAhead = 3 * kTilePoints;  // that are split before they are taken

/// One adder's lane queues. An entry is the number of a point's digits that are still to be added.
class Queues {
 public:
  explicit Queues(const GroupInfo& curve)
      : capacity_(pace::queue_points(curve)), lanes_rest_(pace::addition_cycles(curve) == 1) {}

  void push(unsigned lane, unsigned digits) { lanes_[lane].push_back(digits); }

  [[nodiscard]] bool is_empty() const { return std::ranges::all_of(lanes_, &Lane::empty); }
  [[nodiscard]] bool has_room() const {
    return std::ranges::all_of(lanes_, [&](const Lane& lane) { return lane.size() < capacity_; });
  }

  /// The time of one addition. The lanes take turns.
  void tick() {
    const unsigned candidates = rested_ || !lanes_rest_ ? kLanes : kLanes - 1;
    rested_ = true;
    for (unsigned step = 1; step <= candidates && rested_; ++step) {
      const unsigned next = (last_ + step) % kLanes;
      if (lanes_[next].empty()) continue;
      if (--lanes_[next].front() == 0) lanes_[next].pop_front();
      last_ = next;
      rested_ = false;
    }
  }

 private:
  using Lane = SecretDeque<std::uint8_t>;

  std::size_t capacity_;
  bool lanes_rest_;  // none gives a point in two cycles in a row
  std::array<Lane, kLanes> lanes_;
  unsigned last_ = 0;
  bool rested_ = true;
};

/// One round of some iterations, on one card.
class Pass {
 public:
  Pass(const GroupInfo& curve, const Recoding& recoding, std::size_t round, Range iterations)
      : curve_(curve),
        recoding_(recoding),
        round_(round),
        iterations_(iterations),
        adders_(iterations.size(), Queues(curve)) {}

  /// `halves` are the split scalars of whole tiles.
  void run_job(std::span<const Limb> halves, const Occupancy& occupancy) {
    const std::uint32_t mask = occupancy.plane_mask(round_, iterations_);
    if (mask == 0) return;
    std::array<std::vector<unsigned>, kLanes> planes;  // lane i begins at plane i
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      for (unsigned step = 0; step < 32; ++step) {
        if ((mask >> (lane + step) % 32 & 1U) != 0) planes[lane].push_back((lane + step) % 32);
      }
    }

    cycles_ += pace::kJobCycles;
    const double start = cycles_;
    rows_ready_ = scalars_ready_ = 0;
    crowds_.assign(std::size_t{1} << (recoding_.rounds[round_].window - 1), 0);
    const std::size_t limbs = curve_.split_limbs();
    for (; !halves.empty(); halves = halves.subspan(kTilePoints * limbs)) {
      for (std::size_t block = 0; block < planes.front().size(); ++block) {
        for (unsigned row = 0; row < kTileRows; ++row) {
          take_row(block == 0 ? kLanes : 0);
          for (unsigned lane = 0; lane < kLanes; ++lane) {
            select(halves.subspan((row * kLanes + lane) * limbs, limbs), planes[lane][block], lane);
          }
        }
      }
    }
    while (!std::ranges::all_of(adders_, &Queues::is_empty)) tick();

    // A bucket takes a point or a returning sum, never both at once, and each point brings a sum.
    const double crowded = 2.0 * std::ranges::max(crowds_) * pace::addition_cycles(curve_);
    cycles_ = std::max(cycles_, start + crowded);
  }

  [[nodiscard]] double cycles() const {
    return cycles_ == 0 ? 0 : cycles_ + pace::aggregation_cycles(curve_, top_bucket_ + 1);
  }

 private:
  void tick() {
    for (Queues& queues : adders_) queues.tick();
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
             !std::ranges::all_of(adders_, &Queues::has_room));
    rows_ready_ -= 1;
    scalars_ready_ -= new_scalars;
  }

  void select(std::span<const Limb> halves, unsigned plane, unsigned lane) {
    const auto [offset, window] = recoding_.rounds[round_];
    const BoothDigit digit(plane * recoding_.stride + offset, window, curve_.part_limbs());
    std::array<unsigned, protocol::kMaxAdders> digits{};
    for (std::size_t half = 0; half < halves.size(); half += curve_.part_limbs()) {
      const unsigned magnitude = std::abs(digit(&halves[half]));
      const unsigned iteration = (magnitude - 1) % recoding_.iterations;
      if (magnitude == 0 || !iterations_.contains({iteration, iteration + 1})) continue;
      ++digits[iteration - iterations_.begin];
      ++crowds_[magnitude - 1];
      top_bucket_ = std::max(top_bucket_, (magnitude - 1) / recoding_.iterations);
    }
    for (std::size_t adder = 0; adder < adders_.size(); ++adder) {
      if (digits[adder] != 0) adders_[adder].push(lane, digits[adder]);
    }
  }

  const GroupInfo& curve_;
  const Recoding& recoding_;
  std::size_t round_;
  Range iterations_;
  std::vector<Queues> adders_;
  SecretVector<std::uint32_t> crowds_;  // the job's points for each bucket of each iteration
  double rows_ready_ = 0;
  double scalars_ready_ = 0;
  double cycles_ = 0;
  unsigned top_bucket_ = 0;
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

/// Of tiles that share their aggregations.
double bank_cycles(const Group& group, const Recoding& recoding, const Share& share, Range tiles,
                   std::span<const Limb> scalars, Progress& progress) {
  const GroupInfo& curve = group.info();
  SecretVector<Pass> passes;
  for (std::size_t round = 0; round < recoding.rounds.size(); ++round) {
    for (const Range iterations : share.passes)
      passes.emplace_back(curve, recoding, round, iterations);
  }
  for (const Range job : tiles.cut(kJobTiles)) {
    const SecretVector<Limb> own = gather(scalars, share, job, curve);
    SecretVector<Limb> halves(job.size() * kTilePoints * curve.split_limbs());
    group.split(own, halves);
    const Occupancy occupancy(group, own, recoding);
    for (Pass& pass : passes) {
      pass.run_job(halves, occupancy);
      progress.advance(0);
    }
  }
  double cycles = 0;
  for (const Pass& pass : passes) cycles += pass.cycles();
  return cycles;
}

}  // namespace

std::uint64_t replay(const Group& group, const Design& design, const Plan& plan,
                     std::span<const Limb> scalars, Progress& progress) {
  if (!design.profile.merge) {
    throw InputError("profile " + std::string(design.profile.name) +
                     " is modelled for uniform scalars only");
  }
  if (scalars.size() != plan.points * group.info().scalar_limbs) {
    throw InputError("a forecast needs one scalar for each point of its plan");
  }
  const Recoding recoding = CardModel(group.info(), design).recoding(plan);
  double slowest = 0;
  for (unsigned place = 0; place < plan.devices; ++place) {
    const Share own = share(plan, place);
    if (own.empty()) continue;
    double cycles = 0;
    for (const Range chunk : Range{0, own.tiles()}.cut(plan.resident_tiles())) {
      for (const Range bank : chunk.cut(ScalarBanks::kMostTiles)) {
        cycles += bank_cycles(group, recoding, own, bank, scalars, progress);
      }
    }
    slowest = std::max(slowest, cycles);
  }
  return static_cast<std::uint64_t>(slowest);
}

}  // namespace optimsm::fpga
