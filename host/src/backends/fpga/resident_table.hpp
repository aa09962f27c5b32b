#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "backends/fpga/card.hpp"
#include "backends/fpga/checksum.hpp"
#include "plan/shares.hpp"
#include "table/table.hpp"

namespace optimsm::fpga {

/// Room on a card for some of a share's own tiles, in buffers of its own. Each lane holds tile
/// after tile, and in each tile a block of kTileRows points for every plane, in the card's
/// coordinates. The first `lead` points, and those past the table's end, are infinity.
class ResidentTable {
 public:
  /// What a card has for all its tables.
  static constexpr std::uint64_t kMostBytes =
      protocol::kLanes * (protocol::kBasesPortBytes - kPageBytes);

  ResidentTable(Card& card, Table table, std::uint64_t lead, Share share, std::uint64_t most_tiles);

  /// The bytes that it takes on all lanes together.
  [[nodiscard]] std::uint64_t footprint() const;

  /// A job's buffers with those of the lanes filled in. The other ports' are null.
  [[nodiscard]] const JobBuffers& buffers() const { return buffers_; }

  /// What is on the card.
  [[nodiscard]] Range tiles() const { return on_card_.tiles; }

  /// Where one of those tiles begins in each lane.
  [[nodiscard]] std::uint64_t first_block(std::uint64_t tile) const {
    return (tile - on_card_.tiles.begin) * table_.planes.size();
  }

  /// The checksum of the planes in the mask, over some of the tiles that are on the card.
  [[nodiscard]] Checksum checksum_of(Range tiles, std::uint32_t plane_mask) const;

  /// Replaces what is on the card, while no job reads it. Each part goes up while the threads
  /// convert the next ones.
  void load(Range tiles, Workers workers);

  /// Converts tiles into the host's copy of the buffers, and uploads nothing. Another thread may
  /// run it while jobs are started, and the const functions called.
  void stage(Range tiles, Workers workers);

  /// Replaces what is on the card by what stage() converted, while no job reads it.
  void upload_staged(Progress& progress);

 private:
  struct Contents {
    Range tiles;
    std::vector<Checksum> checksums;  // of each block, on all lanes together
  };

  /// Calls `converted` for each run of tiles, counted from the first, on any thread.
  void convert(Range tiles, Workers workers, const std::function<void(Range)>& converted);

  /// Converts one plane of a tile into each lane's buffer. `points` is room for one tile.
  void convert_block(std::uint64_t tile, std::size_t plane, std::span<std::byte> points);
  void upload(Range places, Progress& progress);

  Table table_;
  std::uint64_t lead_;
  Share share_;
  std::size_t block_bytes_;
  std::size_t lane_bytes_;
  JobBuffers buffers_;
  Contents on_card_;
  Contents staged_;
};

}  // namespace optimsm::fpga
