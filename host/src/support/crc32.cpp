#include "support/crc32.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <array>

// From zlib. Every Linux that runs pip has the library, but its header would be one more package to
// install.
extern "C" unsigned long crc32_z(unsigned long crc, const unsigned char* bytes, std::size_t size);

namespace optimsm {
namespace {

std::uint32_t by_zlib(std::span<const std::byte> bytes, std::uint32_t before) {
  if (bytes.empty()) return before;  // zlib takes a null pointer as a request to start again
  return crc32_z(before, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

#ifdef __x86_64__

using Lane [[gnu::vector_size(16)]] = long long;
using Row = std::array<Lane, 4>;

Lane lane_at(std::span<const std::byte> bytes, std::size_t index) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i_u*>(&bytes[index * sizeof(Lane)]));
}

/// x^exponent modulo the CRC's polynomial. As in the message, bit 0 is the highest power.
consteval long long power_of_x(unsigned exponent) {
  constexpr std::uint32_t kPolynomial = 0xedb88320;
  std::uint32_t power = 1U << 31U;
  for (unsigned i = 0; i < exponent; ++i) power = power >> 1U ^ (power & 1U) * kPolynomial;
  return power;
}

/// Shortens whole rows to one row with the same remainder. zlib looks each byte up in a table, and
/// would take as long as all the rest of loading a table file.
[[gnu::target("pclmul")]] std::uint32_t by_folding(std::span<const std::byte> rows,
                                                   std::uint32_t before) {
  // A carry-less product of such a factor lands 33 bits further on, and a lane's first half is 64
  // bits further from the next row than its second half.
  constexpr unsigned kDistance = 8 * sizeof(Row) - 33;
  constexpr Lane kFactors{power_of_x(kDistance + 64), power_of_x(kDistance)};
  Row row{lane_at(rows, 0) ^ Lane{~before, 0}, lane_at(rows, 1), lane_at(rows, 2),
          lane_at(rows, 3)};
  for (rows = rows.subspan(sizeof row); !rows.empty(); rows = rows.subspan(sizeof row)) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = _mm_clmulepi64_si128(row[i], kFactors, 0x00) ^
               _mm_clmulepi64_si128(row[i], kFactors, 0x11) ^ lane_at(rows, i);
    }
  }
  const Row last = row;
  return by_zlib(std::as_bytes(std::span(last)), ~0U);
}

#endif

}  // namespace

std::uint32_t crc32(std::span<const std::byte> bytes, std::uint32_t before) {
#ifdef __x86_64__
  const std::size_t in_rows = bytes.size() / sizeof(Row) * sizeof(Row);
  if (in_rows != 0 && __builtin_cpu_supports("pclmul")) {
    return by_zlib(bytes.subspan(in_rows), by_folding(bytes.first(in_rows), before));
  }
#endif
  return by_zlib(bytes, before);
}

}  // namespace optimsm
