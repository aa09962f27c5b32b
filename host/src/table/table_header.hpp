// The fixed parts of a table file, as docs/tables.md describes them.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/crc32.hpp"
#include "table/table.hpp"

namespace optimsm {

inline constexpr std::string_view kTableMagic = "OPTIMSM\x1a";
inline constexpr std::uint32_t kTableVersion = 2;  // what is written; version 1 is still read

/// Begins a file that holds a whole proving key, with a table for each of its sections.
inline constexpr std::string_view kKeyMagic = "OPTIKEY\x1a";

/// What the field `checksum` of a header or a trailer should be: that of all the bytes before it.
template <class Part>
std::uint32_t checksum_of(const Part& part) {
  return crc32(std::as_bytes(std::span(&part, 1)).first(offsetof(Part, checksum)));
}

struct TableHeader {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t curve;
  std::uint64_t points;
  std::uint32_t window;
  std::uint32_t planes;
  std::uint32_t rounds;
  std::uint32_t role;
  std::uint32_t witness_begin;
  std::uint32_t witness_end;
  std::uint32_t checked;  // 1 if the points have passed the subgroup check
  std::array<std::uint32_t, 2> reserved;
  std::uint32_t checksum;

  static TableHeader of(const Bases& bases);

  [[nodiscard]] bool is_intact() const;
  [[nodiscard]] bool has_trailer() const { return version >= 2; }

  /// The origin of a table of version 1, which has no trailer.
  /// Throws InputError if the fields make no sense.
  [[nodiscard]] Origin origin() const;
};
static_assert(sizeof(TableHeader) == 64);

/// Ends a file of version 2.
struct TableTrailer {
  std::array<char, Origin::kNameBytes> format;
  std::array<char, Origin::kNameBytes> section;
  std::uint64_t size;
  std::uint64_t first;
  std::uint32_t header_checksum;
  std::uint32_t checksum;

  static TableTrailer of(const Origin& origin, const TableHeader& header);

  /// Whether it is undamaged, and was written with that header.
  [[nodiscard]] bool is_intact(const TableHeader& header) const;

  /// Throws InputError if the fields make no sense.
  [[nodiscard]] Origin origin(const TableHeader& header) const;
};
static_assert(sizeof(TableTrailer) == 88);

}  // namespace optimsm
