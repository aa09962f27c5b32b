#pragma once

#include <optional>
#include <span>

#include "curve/encoding.hpp"
#include "curve/group.hpp"

namespace optimsm {

/// What an encoded point says, before any arithmetic: the same on every curve.
struct PointRecord {
  Limbs<kMaxLimbs> x{};
  Limbs<kMaxLimbs> y{};
  bool infinity = false;
  bool sign = false;  // y is large, or with PointFlags::kParity odd
  std::optional<Fault> fault;
};

/// Throws InputError unless the layout has room for the curve's coordinates and for its flags.
void require_room(const PointLayout& layout, const GroupInfo& curve);

/// Throws InputError unless `available` bytes hold `count` records that begin `stride` apart.
void require_records(std::size_t available, std::size_t count, std::size_t stride,
                     std::size_t record_bytes);

/// `limbs` has room for all the bytes.
void read_integer(std::span<const std::byte> bytes, bool big_endian, std::span<Limb> limbs);

/// A coordinate that overflows `limbs` limbs is a fault.
PointRecord read_record(std::span<const std::byte> bytes, const PointLayout& layout,
                        std::size_t limbs);

void write_record(PointRecord record, const PointLayout& layout, std::span<std::byte> bytes);

}  // namespace optimsm
