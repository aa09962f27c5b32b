#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "backends/fpga/job_queue.hpp"
#include "backends/fpga/occupancy.hpp"
#include "backends/fpga/scalar_copy.hpp"

namespace optimsm::fpga {

/// A card's scalar memory, which its keys take turns to use: two banks, so that one fills while the
/// card works from the other. A bank remembers shared scalars until it is filled again.
class ScalarBanks {
 public:
  static constexpr unsigned kBanks = 2;
  static constexpr std::size_t kTileBytes = protocol::kTilePoints * kScalarBytes;
  static constexpr std::uint64_t kMostTiles =
      (protocol::kScalarsPortBytes - kPageBytes) / kBanks / kTileBytes;

  /// The scalars of one job.
  struct Part {
    Range tiles;
    std::uint64_t place = 0;  // of its first tile, in the buffer
    Checksum checksum = 0;
    Occupancy occupancy;
  };

  /// Names some tiles of shared scalars, as a share numbers its own.
  struct Label {
    std::uint64_t serial, hand, hands;
    Range tiles;

    bool operator==(const Label&) const = default;
  };

  struct Bank {
    std::uint64_t place = 0;    // of its first tile, in the buffer
    std::span<std::byte> host;  // which any thread may fill
    SecretVector<Part> held;    // all the parts, if they are on the card already
  };

  ScalarBanks(Card& card, JobQueue& jobs) : card_(card), jobs_(jobs) {}

  [[nodiscard]] const std::shared_ptr<CardBuffer>& buffer() const { return buffer_; }

  /// Makes each bank hold at least so many tiles, or kMostTiles.
  void reserve(std::uint64_t tiles, Progress& progress);

  /// The bank that holds the scalars of that label. If none does, it is the one that was not used
  /// last, once no job reads it.
  Bank bank_for(const std::optional<Label>& label, Progress& progress);

  /// Notes that the latest bank has all these scalars on the card.
  void keep(const Label& label, const SecretVector<Part>& parts) { kept_[bank_] = {label, parts}; }

  /// Sends so many tiles of the host's copy, from that place on.
  void upload(std::uint64_t place, std::uint64_t tiles) {
    buffer_->upload(place * kTileBytes, tiles * kTileBytes);
  }

  /// Wipes the banks and frees them.
  void clear() noexcept;

 private:
  struct Kept {
    std::optional<Label> label;
    SecretVector<Part> parts;
  };

  [[nodiscard]] std::uint64_t bank_tiles() const;

  Card& card_;
  JobQueue& jobs_;
  std::shared_ptr<CardBuffer> buffer_;
  std::array<std::uint64_t, kBanks> free_after_{};  // so many jobs
  std::array<Kept, kBanks> kept_;
  unsigned bank_ = 0;
};

}  // namespace optimsm::fpga
