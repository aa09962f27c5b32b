#include "backends/fpga/resident_table.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <utility>

#include "backends/fpga/coordinates.hpp"
#include "support/parallel.hpp"

namespace optimsm::fpga {
namespace {

using protocol::kLanes;
using protocol::kTilePoints;

constexpr std::size_t kBlockBytes = protocol::kTileRows * kCardPointBytes;

/// A thread converts about so many at a time: some milliseconds, and 768 KiB for each transfer.
constexpr std::size_t kRunBlocks = 256;

}  // namespace

ResidentTable::ResidentTable(Card& card, Table table, Share share, std::uint64_t most_tiles)
    : table_(std::move(table)), share_(std::move(share)) {
  for (Port lane = 0; lane < kLanes; ++lane) {
    buffers_[lane] = card.allocate(lane, most_tiles * table_.planes.size() * kBlockBytes);
  }
}

std::uint64_t ResidentTable::footprint(std::uint64_t tiles, unsigned planes) {
  return kLanes * divide_up(tiles * planes * kBlockBytes, kPageBytes) * kPageBytes;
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
  const std::vector<Range> runs = Range{0, tiles.size()}.cut(kRunBlocks / planes);
  run_jobs(runs.size(), workers.threads, [&](std::size_t run) {
    for (std::uint64_t place = runs[run].begin; place < runs[run].end; ++place) {
      for (std::size_t plane = 0; plane < planes; ++plane)
        convert_block(tiles.begin + place, plane);
    }
    converted(runs[run]);
  });
}

void ResidentTable::convert_block(std::uint64_t tile, std::size_t plane) {
  const GroupInfo& curve = table_.group().info();
  const std::uint64_t first = share_.table_point(tile * kTilePoints);
  const std::uint64_t count = std::min<std::uint64_t>(table_.size() - first, kTilePoints);
  std::array<std::byte, kTilePoints * kCardPointBytes> points{};
  to_card_points(
      curve,
      table_.planes[plane].limbs.subspan(first * curve.point_limbs(), count * curve.point_limbs()),
      std::span(points).first(count * kCardPointBytes));

  const std::size_t block = (tile - staged_.tiles.begin) * table_.planes.size() + plane;
  staged_.checksums[block] = checksum<kCardPointBytes>(points);
  for (Port lane = 0; lane < kLanes; ++lane) {
    const std::span<std::byte> rows = buffers_[lane]->host().subspan(block * kBlockBytes);
    for (std::size_t row = 0; row < protocol::kTileRows; ++row) {
      std::memcpy(&rows[row * kCardPointBytes], &points[(row * kLanes + lane) * kCardPointBytes],
                  kCardPointBytes);
    }
  }
}

void ResidentTable::upload(Range places, Progress& progress) {
  const std::size_t tile_bytes = table_.planes.size() * kBlockBytes;
  for (Port lane = 0; lane < kLanes; ++lane) {
    buffers_[lane]->upload(places.begin * tile_bytes, places.size() * tile_bytes);
    progress.advance(0);
  }
}

}  // namespace optimsm::fpga
