#include "table/table_header.hpp"

#include <algorithm>

#include "support/fixed_text.hpp"

namespace optimsm {

TableHeader TableHeader::of(const Bases& bases) {
  const auto& [table, origin] = bases;
  TableHeader header{.magic = {},
                     .version = kTableVersion,
                     .curve = table.group().info().id,
                     .points = table.size(),
                     .window = table.shape.window,
                     .planes = table.shape.planes,
                     .rounds = table.shape.rounds,
                     .role = static_cast<std::uint32_t>(origin.role),
                     .witness_begin = static_cast<std::uint32_t>(origin.witness_begin),
                     .witness_end = static_cast<std::uint32_t>(origin.witness_end()),
                     .checked = bases.is_checked() ? 1U : 0U,
                     .reserved = {},
                     .checksum = 0};
  std::ranges::copy(kTableMagic, header.magic.begin());
  header.checksum = checksum_of(header);
  return header;
}

bool TableHeader::is_intact() const { return checksum == checksum_of(*this); }

Origin TableHeader::origin() const {
  Origin origin{"", "", role_with_number(role), points};
  if (origin.role > Role::kQuotient || witness_begin > witness_end) {
    throw InputError("the origin is not one of version 1");
  }
  if (witness_end != 0) {
    origin.role = Role::kWitness;
    origin.size = witness_end - witness_begin;
    origin.witness_begin = witness_begin;
  }
  origin.check(points);
  return origin;
}

TableTrailer TableTrailer::of(const Origin& origin, const TableHeader& header) {
  TableTrailer trailer{{}, {}, origin.size, origin.first, header.checksum, 0};
  write_text(origin.format, trailer.format);
  write_text(origin.section, trailer.section);
  trailer.checksum = checksum_of(trailer);
  return trailer;
}

bool TableTrailer::is_intact(const TableHeader& header) const {
  return checksum == checksum_of(*this) && header_checksum == header.checksum;
}

Origin TableTrailer::origin(const TableHeader& header) const {
  Origin origin{.format = read_text(format),
                .section = read_text(section),
                .role = role_with_number(header.role),
                .size = size,
                .first = first,
                .witness_begin = header.witness_begin};
  origin.check(header.points);
  if (origin.witness_end() != header.witness_end) {
    throw InputError("the origin's witness does not end where its section does");
  }
  return origin;
}

}  // namespace optimsm
