#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace optimsm {

/// The CRC-32 of zlib. `before` is that of the bytes that come before these.
std::uint32_t crc32(std::span<const std::byte> bytes, std::uint32_t before = 0);

}  // namespace optimsm
