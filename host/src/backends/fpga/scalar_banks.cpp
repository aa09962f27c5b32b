#include "backends/fpga/scalar_banks.hpp"

#include <algorithm>

#include "backends/fpga/wipe.hpp"

namespace optimsm::fpga {

using protocol::kTilePoints;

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

std::uint64_t ScalarBanks::next_bank(Progress& progress) {
  free_after_[bank_] = jobs_.submitted();
  bank_ = (bank_ + 1) % kBanks;
  jobs_.finish(free_after_[bank_], progress);
  return bank_ * bank_tiles();
}

ScalarBanks::Upload ScalarBanks::upload(const Task& task, const Share& share, Range tiles,
                                        std::uint64_t place) {
  const std::span<const std::byte> from = std::as_bytes(task.scalars);
  const Range given{task.offset, task.offset + from.size() / kScalarBytes};
  const std::span<std::byte> all =
      buffer_->host().subspan(place * kTileBytes, tiles.size() * kTileBytes);

  Upload upload{{reinterpret_cast<const Limb*>(all.data()), all.size() / sizeof(Limb)}};
  for (std::uint64_t i = 0; i < tiles.size(); ++i) {
    const std::uint64_t first = share.table_point((tiles.begin + i) * kTilePoints);
    const Range points = given.within({first, first + kTilePoints});
    const std::span<const std::byte> scalars =
        from.subspan((points.begin - given.begin) * kScalarBytes, points.size() * kScalarBytes);
    const std::span<std::byte> tile = all.subspan(i * kTileBytes, kTileBytes);
    if (points.size() < kTilePoints) std::ranges::fill(tile, std::byte{0});
    std::ranges::copy(scalars, &tile[(points.begin - first) * kScalarBytes]);
    upload.checksum += checksum(scalars, kScalarBytes);
  }
  buffer_->upload(place * kTileBytes, all.size());
  return upload;
}

void ScalarBanks::clear() noexcept {
  if (buffer_) wipe(*buffer_);
  buffer_.reset();
}

}  // namespace optimsm::fpga
