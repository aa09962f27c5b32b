#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "backends/backend.hpp"
#include "backends/fpga/checksum.hpp"
#include "backends/fpga/job_queue.hpp"

namespace optimsm::fpga {

/// A card's scalar memory, which its keys take turns to use: two banks, so that one fills while the
/// card works from the other.
class ScalarBanks {
 public:
  static constexpr unsigned kBanks = 2;
  static constexpr std::size_t kScalarBytes = 32;  // on every curve that has a card
  static constexpr std::size_t kTileBytes = protocol::kTilePoints * kScalarBytes;
  static constexpr std::uint64_t kMostTiles =
      (protocol::kScalarsPortBytes - kPageBytes) / kBanks / kTileBytes;

  /// Some tiles of scalars, as they went up.
  struct Upload {
    std::span<const Limb> scalars;
    Checksum checksum = 0;
  };

  ScalarBanks(Card& card, JobQueue& jobs) : card_(card), jobs_(jobs) {}

  [[nodiscard]] const std::shared_ptr<CardBuffer>& buffer() const { return buffer_; }

  /// Makes each bank hold at least so many tiles, or kMostTiles.
  void reserve(std::uint64_t tiles, Progress& progress);

  /// Waits until no job reads the bank that was not filled last. Returns the place of its first
  /// tile in the buffer.
  std::uint64_t next_bank(Progress& progress);

  /// Sends the scalars of the share's own `tiles` to the place of tile `place`, with zeros for the
  /// points that the task leaves out.
  Upload upload(const Task& task, const Share& share, Range tiles, std::uint64_t place);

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
