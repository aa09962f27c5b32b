#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "backends/fpga/job_queue.hpp"
#include "backends/fpga/scalar_copy.hpp"

namespace optimsm::fpga {

/// A card's scalar memory, which its keys take turns to use: two banks, so that one fills while the
/// card works from the other.
class ScalarBanks {
 public:
  static constexpr unsigned kBanks = 2;
  static constexpr std::size_t kTileBytes = protocol::kTilePoints * kScalarBytes;
  static constexpr std::uint64_t kMostTiles =
      (protocol::kScalarsPortBytes - kPageBytes) / kBanks / kTileBytes;

  struct Bank {
    std::uint64_t place = 0;    // of its first tile, in the buffer
    std::span<std::byte> host;  // which any thread may fill
  };

  ScalarBanks(Card& card, JobQueue& jobs) : card_(card), jobs_(jobs) {}

  [[nodiscard]] const std::shared_ptr<CardBuffer>& buffer() const { return buffer_; }

  /// Makes each bank hold at least so many tiles, or kMostTiles.
  void reserve(std::uint64_t tiles, Progress& progress);

  /// Waits until no job reads the bank that was not filled last.
  Bank next_bank(Progress& progress);

  /// Sends so many tiles of the host's copy, from that place on.
  void upload(std::uint64_t place, std::uint64_t tiles) {
    buffer_->upload(place * kTileBytes, tiles * kTileBytes);
  }

  /// Wipes the banks and frees them.
  void clear() noexcept;

 private:
  [[nodiscard]] std::uint64_t bank_tiles() const;

  Card& card_;
  JobQueue& jobs_;
  std::shared_ptr<CardBuffer> buffer_;
  std::array<std::uint64_t, kBanks> free_after_{};  // so many jobs
  unsigned bank_ = 0;
};

}  // namespace optimsm::fpga
