#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <optional>
#include <span>
#include <vector>

#include "backends/backend.hpp"
#include "backends/fpga/scalar_banks.hpp"

namespace optimsm::fpga {

/// Brings one bank's worth of an MSM's scalars to the card, in parts of one job each. The call's
/// other threads copy, check and scan them ahead of the one that drives the card.
///
/// Shared scalars that the card still holds are only scanned, and only for another recoding.
class ScalarFeed {
 public:
  /// A thread takes this many tiles at a time: some tens of microseconds of work.
  static constexpr std::uint64_t kPieceTiles = 32;

  using Part = ScalarBanks::Part;

  /// How many of a card's threads work ahead of its driver, on so many tiles.
  static unsigned helpers(unsigned threads, std::uint64_t tiles);

  /// Waits for a bank. `tiles` are of the share's own. A task that has shared scalars has them all,
  /// from point 0. The arguments must outlive it.
  ScalarFeed(ScalarBanks& banks, const Group& group, const Task& task, const Share& share,
             const Recoding& recoding, Range tiles, Workers workers);
  ScalarFeed(const ScalarFeed&) = delete;
  ScalarFeed& operator=(const ScalarFeed&) = delete;
  ~ScalarFeed() { untaken_ = pieces_.size(); }

  [[nodiscard]] std::size_t parts() const { return pieces_of_.size(); }

  /// One job's scalars, once they are on the card. Parts are first asked for in order, and go up
  /// then. Throws InputError if a scalar of this one is not below r.
  const Part& part(std::size_t index);

 private:
  /// Some tiles of a part, which one thread fills.
  struct Piece {
    Range tiles;
    Checksum checksum = 0;
    Occupancy occupancy;
    std::promise<void> filled;
  };

  /// Of one of the share's own tiles, the points that the task has scalars for.
  [[nodiscard]] Range points_of(std::uint64_t tile) const;
  [[nodiscard]] std::span<const Limb> scalars_of(Range points) const;

  [[nodiscard]] bool is_held() const { return !bank_.held.empty(); }

  /// Copies a tile's scalars into the bank, with zeros for the points that the task leaves out.
  [[nodiscard]] CopiedScalars copy(std::uint64_t tile) const;

  /// Scans its scalars, which it copies and checks first unless the card holds them.
  void fill(Piece& piece) const;

  /// Does the first piece that no thread has taken. False if there is none before `end`.
  bool take_piece(std::size_t end);

  ScalarBanks& banks_;
  const Group& group_;
  const Task& task_;
  const Share& share_;
  Progress& progress_;
  Range tiles_;
  std::optional<ScalarBanks::Label> label_;
  ScalarBanks::Bank bank_;
  SecretVector<Part> uploaded_;
  SecretVector<Piece> pieces_;
  std::vector<Range> pieces_of_;  // each part
  std::atomic<std::size_t> untaken_{0};
  std::future<void> helping_;  // last, since its destructor waits for threads that use the rest
};

}  // namespace optimsm::fpga
