#include "backends/fpga/scalar_feed.hpp"

#include <algorithm>
#include <exception>
#include <thread>

#include "backends/fpga/job_sizes.hpp"
#include "support/parallel.hpp"
#include "support/scrub.hpp"

namespace optimsm::fpga {
namespace {

std::optional<ScalarBanks::Label> label_of(const Task& task, const Share& share, Range tiles) {
  if (task.shared == nullptr) return std::nullopt;
  return ScalarBanks::Label{task.shared->serial, share.hand, share.hands, tiles};
}

}  // namespace

unsigned ScalarFeed::helpers(unsigned threads, std::uint64_t tiles) {
  // So many keep ahead of PCIe, and a thread costs about as much to start as a piece to fill.
  constexpr std::uint64_t kMostHelpers = 3;
  return std::min({std::uint64_t{threads} - 1, kMostHelpers, tiles / (3 * kPieceTiles)});
}

ScalarFeed::ScalarFeed(ScalarBanks& banks, const Group& group, const Task& task, const Share& share,
                       const Recoding& recoding, Range tiles, Workers workers)
    : banks_(banks),
      group_(group),
      task_(task),
      share_(share),
      progress_(workers.progress),
      tiles_(tiles),
      label_(label_of(task, share, tiles)),
      bank_(banks.bank_for(label_, workers.progress)) {
  const Occupancy none(group, recoding);
  for (const Range job : cut_into_jobs(tiles)) {
    const std::size_t first = pieces_.size();
    for (const Range piece : job.cut(kPieceTiles)) pieces_.push_back({piece, 0, none, {}});
    pieces_of_.push_back({first, pieces_.size()});
  }
  if (is_held() && bank_.held.front().occupancy.is_like(none)) {
    uploaded_ = bank_.held;
    return;
  }
  const unsigned count = helpers(workers.threads, tiles.size());
  if (count == 0) return;
  // If the system allows no more threads, this never runs, and the driver takes every piece.
  helping_ = std::async(std::launch::async | std::launch::deferred, [this, count] {
    scrubbed([&] {
      run_jobs(count, count, [&](std::size_t) {
        // The driver may wake from an upload on this processor, and the card waits for it.
        while (take_piece(pieces_.size())) std::this_thread::yield();
      });
    });
  });
}

const ScalarFeed::Part& ScalarFeed::part(std::size_t index) {
  if (index < uploaded_.size()) return uploaded_[index];
  const Range own = pieces_of_[index];
  while (take_piece(own.end)) progress_.advance(0);
  const std::span<Piece> pieces = std::span(pieces_).subspan(own.begin, own.size());
  for (Piece& piece : pieces) piece.filled.get_future().get();

  const Range tiles{pieces.front().tiles.begin, pieces.back().tiles.end};
  Part whole{tiles, bank_.place + (tiles.begin - tiles_.begin), 0, pieces.front().occupancy};
  for (const Piece& piece : pieces) {
    whole.checksum += piece.checksum;
    whole.occupancy.include(piece.occupancy);
  }
  if (is_held()) {
    whole.checksum = bank_.held[index].checksum;
  } else {
    banks_.upload(whole.place, tiles.size());
  }
  uploaded_.push_back(std::move(whole));
  if (label_ && uploaded_.size() == parts()) banks_.keep(*label_, uploaded_);
  return uploaded_.back();
}

bool ScalarFeed::take_piece(std::size_t end) {
  std::size_t next = untaken_;
  do {
    if (next >= end) return false;
  } while (!untaken_.compare_exchange_weak(next, next + 1));
  Piece& piece = pieces_[next];
  try {
    fill(piece);
    piece.filled.set_value();
  } catch (...) {
    piece.filled.set_exception(std::current_exception());
  }
  return true;
}

Range ScalarFeed::points_of(std::uint64_t tile) const {
  const std::uint64_t first = share_.table_point(tile * protocol::kTilePoints);
  return task_.points(group_.info()).within({first, first + protocol::kTilePoints});
}

std::span<const Limb> ScalarFeed::scalars_of(Range points) const {
  if (points.empty()) return {};
  const std::size_t limbs = group_.info().scalar_limbs;
  return task_.scalars.subspan((points.begin - task_.offset) * limbs, points.size() * limbs);
}

CopiedScalars ScalarFeed::copy(std::uint64_t tile) const {
  const Range points = points_of(tile);
  const std::span<std::byte> room =
      bank_.host.subspan((tile - tiles_.begin) * ScalarBanks::kTileBytes, ScalarBanks::kTileBytes);
  if (points.size() < protocol::kTilePoints) std::ranges::fill(room, std::byte{0});
  return copy_scalars(scalars_of(points),
                      &room[points.begin % protocol::kTilePoints * kScalarBytes],
                      scalars_of(points_of(tile + 1)));
}

void ScalarFeed::fill(Piece& piece) const {
  const Curve& curve = group_.curve();
  bool in_range = true;
  for (std::uint64_t tile = piece.tiles.begin; tile < piece.tiles.end && in_range; ++tile) {
    const std::span<const Limb> scalars = scalars_of(points_of(tile));
    if (!is_held()) {
      const CopiedScalars copied = copy(tile);
      piece.checksum += copied.checksum;
      in_range = copied.highest_limb < curve.r().back() || !curve.check_scalars(scalars);
    }
    if (in_range) piece.occupancy.scan(scalars);
  }
  publish_copies();
  if (!in_range) throw InputError("a scalar is not below r");
}

}  // namespace optimsm::fpga
