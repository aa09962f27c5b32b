#include "backends/fpga/resident_table.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "backends/fpga/coordinates.hpp"
#include "support/parallel.hpp"

namespace optimsm::fpga {
namespace {

using protocol::kLanes;
using protocol::kTilePoints;

/// A thread converts at most about so much of each lane at a time: some milliseconds of work, and
/// enough for one transfer.
constexpr std::size_t kRunBytes = std::size_t{768} << 10;

}  // namespace

ResidentTable::ResidentTable(Card& card, Table table, std::uint64_t lead, Share share,
                             std::uint64_t most_tiles)
    : table_(std::move(table)),
      lead_(lead),
      share_(std::move(share)),
      block_bytes_(protocol::kTileRows * card_point_bytes(table_.group().info())),
      lane_bytes_(most_tiles * table_.planes.size() * block_bytes_) {
  for (Port lane = 0; lane < kLanes; ++lane) buffers_[lane] = card.allocate(lane, lane_bytes_);
}

std::uint64_t ResidentTable::footprint() const {
  return kLanes * divide_up(lane_bytes_, kPageBytes) * kPageBytes;
}

Checksum ResidentTable::checksum_of(Range tiles, std::uint32_t plane_mask) const {
  Checksum sum = 0;
  for (std::uint64_t tile = tiles.begin; tile < tiles.end; ++tile) {
    for (std::size_t plane = 0; plane < table_.planes.size(); ++plane) {
      if ((plane_mask >> plane & 1U) != 0) sum += on_card_.checksums[first_block(tile) + plane];
    }
  }
  return sum;
}

void ResidentTable::load(Range tiles, Workers workers) {
  on_card_ = {};
  std::mutex card_turn;
  convert(tiles, workers, [&](Range places) {
    const std::scoped_lock lock(card_turn);
    upload(places, workers.progress);
  });
  on_card_ = std::exchange(staged_, {});
}

void ResidentTable::stage(Range tiles, Workers workers) {
  convert(tiles, workers, [&](Range) { workers.progress.advance(0); });
}

void ResidentTable::upload_staged(Progress& progress) {
  on_card_ = {};
  upload({0, staged_.tiles.size()}, progress);
  on_card_ = std::exchange(staged_, {});
}

void ResidentTable::convert(Range tiles, Workers workers,
                            const std::function<void(Range)>& converted) {
  const std::size_t planes = table_.planes.size();
  staged_ = {tiles, std::vector<Checksum>(tiles.size() * planes)};
  const std::uint64_t run_tiles = std::min<std::uint64_t>(kRunBytes / (planes * block_bytes_),
                                                          divide_up(tiles.size(), workers.threads));
  const std::vector<Range> runs = Range{0, tiles.size()}.cut(run_tiles);
  run_jobs(runs.size(), workers.threads, [&](std::size_t run) {
    std::vector<std::byte> points(kLanes * block_bytes_);
    for (std::uint64_t place = runs[run].begin; place < runs[run].end; ++place) {
      for (std::size_t plane = 0; plane < planes; ++plane)
        convert_block(tiles.begin + place, plane, points);
    }
    converted(runs[run]);
  });
}

void ResidentTable::convert_block(std::uint64_t tile, std::size_t plane,
                                  std::span<std::byte> points) {
  const GroupInfo& group = table_.group().info();
  const std::uint64_t first = share_.table_point(tile * kTilePoints);
  const std::size_t point_bytes = card_point_bytes(group);
  const Range real = Range{first, first + kTilePoints}.within({lead_, lead_ + table_.size()});
  const std::size_t leading =
      std::min<std::uint64_t>(real.begin - first, kTilePoints) * point_bytes;
  if (leading != 0) to_card_points(group, {}, points.first(leading));
  if (!real.empty()) {
    to_card_points(group,
                   table_.planes[plane].limbs.subspan((real.begin - lead_) * group.point_limbs(),
                                                      real.size() * group.point_limbs()),
                   points.subspan(leading));
  }

  const std::size_t block = (tile - staged_.tiles.begin) * table_.planes.size() + plane;
  staged_.checksums[block] = checksum(points, card_entry_bytes(group));
  for (Port lane = 0; lane < kLanes; ++lane) {
    const std::span<std::byte> rows = buffers_[lane]->host().subspan(block * block_bytes_);
    for (std::size_t row = 0; row < protocol::kTileRows; ++row) {
      std::memcpy(&rows[row * point_bytes], &points[(row * kLanes + lane) * point_bytes],
                  point_bytes);
    }
  }
}

void ResidentTable::upload(Range places, Progress& progress) {
  const std::size_t tile_bytes = table_.planes.size() * block_bytes_;
  for (Port lane = 0; lane < kLanes; ++lane) {
    buffers_[lane]->upload(places.begin * tile_bytes, places.size() * tile_bytes);
    progress.advance(0);
  }
}

}  // namespace optimsm::fpga
