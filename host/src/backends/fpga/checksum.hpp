#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace optimsm::fpga {

/// As platform/protocol.toml defines it. That of a whole is the sum of its parts'.
using Checksum = std::uint32_t;

/// The checksum of a table's entries, or of scalars, that lie end to end.
inline Checksum checksum(std::span<const std::byte> items, std::size_t item_bytes) {
  Checksum sum = 0;
  for (std::size_t item = 0; item < items.size(); item += item_bytes) {
    Checksum fold = 0;
    for (unsigned i = 0; i < item_bytes / sizeof fold; ++i) {
      std::uint32_t piece = 0;
      std::memcpy(&piece, &items[item + i * sizeof piece], sizeof piece);
      fold ^= std::rotl(piece, static_cast<int>(i));
    }
    sum += fold;
  }
  return sum;
}

}  // namespace optimsm::fpga
