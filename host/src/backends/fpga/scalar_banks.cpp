#include "backends/fpga/scalar_banks.hpp"

#include <algorithm>

#include "backends/fpga/wipe.hpp"

namespace optimsm::fpga {

std::uint64_t ScalarBanks::bank_tiles() const {
  return buffer_ ? buffer_->host().size() / kTileBytes / kBanks : 0;
}

void ScalarBanks::reserve(std::uint64_t tiles, Progress& progress) {
  tiles = std::min(tiles, kMostTiles);
  if (tiles <= bank_tiles()) return;
  jobs_.finish(progress);
  clear();  // the port may not hold both
  buffer_ = card_.allocate(kScalarPort, kBanks * tiles * kTileBytes);
}

ScalarBanks::Bank ScalarBanks::bank_for(const std::optional<Label>& label, Progress& progress) {
  free_after_[bank_] = jobs_.submitted();
  const auto found = std::ranges::find(kept_, label, &Kept::label);
  if (label && found != kept_.end()) {
    bank_ = found - kept_.begin();
  } else {
    bank_ = (bank_ + 1) % kBanks;
    kept_[bank_] = {};
    jobs_.finish(free_after_[bank_], progress);
  }
  const std::uint64_t tiles = bank_tiles();
  return {bank_ * tiles, buffer_->host().subspan(bank_ * tiles * kTileBytes, tiles * kTileBytes),
          kept_[bank_].parts};
}

void ScalarBanks::clear() noexcept {
  kept_ = {};
  if (buffer_) wipe(*buffer_);
  buffer_.reset();
}

}  // namespace optimsm::fpga
