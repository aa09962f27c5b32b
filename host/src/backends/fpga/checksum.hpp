#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace optimsm::fpga {

/// As platform/protocol.toml defines it. That of a whole is the sum of its parts'.
using Checksum = std::uint32_t;

/// Of points or scalars that lie end to end.
template <std::size_t kItemBytes>
Checksum checksum(std::span<const std::byte> items) {
  Checksum sum = 0;
  for (std::size_t item = 0; item < items.size(); item += kItemBytes) {
    Checksum fold = 0;
    for (unsigned i = 0; i < kItemBytes / sizeof fold; ++i) {
      std::uint32_t piece = 0;
      std::memcpy(&piece, &items[item + i * sizeof piece], sizeof piece);
      fold ^= std::rotl(piece, static_cast<int>(i));
    }
    sum += fold;
  }
  return sum;
}

}  // namespace optimsm::fpga
