#pragma once

#include <optional>
#include <span>

#include "curve/encoding.hpp"
#include "curve/group.hpp"

namespace optimsm {

/// A coordinate as a file has it. The widest is EIP-2537's in G2.
using StoredCoordinate = Limbs<16>;

/// What an encoded point says, before any arithmetic: the same on every curve.
struct PointRecord {
  StoredCoordinate x{};
  StoredCoordinate y{};
  bool infinity = false;
  bool sign = false;  // y is large, or odd if the flags give its parity
  std::optional<Fault> fault;
};

/// Throws InputError unless the layout has room for the curve's coordinates and for its flags.
void require_room(const PointLayout& layout, const GroupInfo& curve);

/// Throws InputError unless `available` bytes hold `count` records that begin `stride` apart.
void require_records(std::size_t available, std::size_t count, std::size_t stride,
                     std::size_t record_bytes);

/// Reads an unsigned integer into `limbs`, which have room for all its bytes.
void read_integer(std::span<const std::byte> bytes, bool big_endian, std::span<Limb> limbs);

PointRecord read_record(std::span<const std::byte> bytes, const PointLayout& layout);

void write_record(PointRecord record, const PointLayout& layout, std::span<std::byte> bytes);

}  // namespace optimsm
