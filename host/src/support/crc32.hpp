#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// From zlib. Every Linux that runs pip has the library, but its header would be one more package to
// install.
extern "C" unsigned long crc32_z(unsigned long crc, const unsigned char* bytes, std::size_t size);

namespace optimsm {

/// The CRC-32 of the bytes. `before` is the CRC of the bytes that come before these.
inline std::uint32_t crc32(std::span<const std::byte> bytes, std::uint32_t before = 0) {
  if (bytes.empty()) return before;  // zlib takes a null pointer as a request to start again
  return crc32_z(before, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace optimsm
