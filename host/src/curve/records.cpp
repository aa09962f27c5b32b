#include "curve/records.hpp"

#include <cstring>
#include <string>

#include "support/errors.hpp"

namespace optimsm {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr unsigned kZcashCompressed = 0b100;
constexpr unsigned kZcashInfinity = 0b010;
constexpr unsigned kZcashLarge = 0b001;
constexpr unsigned kSignBit = 0b10;
constexpr unsigned kInfinityBit = 0b01;
constexpr unsigned kGnarkRaw = 0b00;
constexpr unsigned kGnarkInfinity = 0b01;
constexpr unsigned kGnarkSmall = 0b10;
constexpr unsigned kGnarkLarge = 0b11;

unsigned flag_bits(const PointLayout& layout) {
  if (layout.flags == PointFlags::kNone) return 0;
  if (layout.flags == PointFlags::kPasta) return 1;
  return layout.flags == PointFlags::kZcash ? 3 : 2;
}

/// The bytes of the coordinate that has the flags.
unsigned flagged_bytes(const PointLayout& layout) {
  return layout.coordinate_bytes + (layout.flag_byte ? 1 : 0);
}

std::size_t x_bytes(const PointLayout& layout) {
  return layout.compressed ? layout.bytes() : layout.coordinate_bytes;
}

/// The limb of a record that holds the flags, and the position of the lowest.
struct FlagField {
  Limb& limb;
  unsigned shift;
};

FlagField flag_field(PointRecord& record, const PointLayout& layout) {
  const bool on_y = layout.flags == PointFlags::kArkworks && !layout.compressed;
  const unsigned position = 8 * flagged_bytes(layout) - flag_bits(layout);
  return {(on_y ? record.y : record.x)[position / kLimbBits], position % kLimbBits};
}

unsigned take_flags(PointRecord& record, const PointLayout& layout) {
  if (layout.flags == PointFlags::kNone) return 0;
  const auto [limb, shift] = flag_field(record, layout);
  const Limb flags = limb >> shift;
  limb ^= flags << shift;
  return static_cast<unsigned>(flags);
}

bool is_zero(const PointRecord& record) { return all_zero(record.x) && all_zero(record.y); }

std::optional<Fault> interpret_flags(PointRecord& record, const PointLayout& layout) {
  const unsigned flags = take_flags(record, layout);
  bool compressed = layout.compressed;
  switch (layout.flags) {
    case PointFlags::kNone:
      record.infinity = is_zero(record);
      break;
    case PointFlags::kZcash:
      compressed = (flags & kZcashCompressed) != 0;
      record.infinity = (flags & kZcashInfinity) != 0;
      record.sign = (flags & kZcashLarge) != 0;
      if (record.sign && !compressed) return Fault::kFlags;
      break;
    case PointFlags::kArkworks:
      record.infinity = (flags & kInfinityBit) != 0;
      record.sign = (flags & kSignBit) != 0;
      // arkworks 0.3 writes infinity as (0, 1).
      if (record.infinity && record.y == StoredCoordinate{1}) record.y = {};
      break;
    case PointFlags::kBellman:
      record.infinity = (flags & kInfinityBit) != 0 || (is_zero(record) && !compressed);
      record.sign = (flags & kSignBit) != 0;
      if (record.sign && !compressed) return Fault::kFlags;
      break;
    case PointFlags::kParity:
      // The two flags have changed places between releases of halo2curves.
      if (flags == (kSignBit | kInfinityBit)) return Fault::kFlags;
      record.infinity = is_zero(record);
      record.sign = flags != 0 && !record.infinity;
      break;
    case PointFlags::kPasta:
      record.infinity = is_zero(record);
      record.sign = flags != 0;
      break;
    case PointFlags::kGnark:
      compressed = flags != kGnarkRaw;
      record.infinity = compressed ? flags == kGnarkInfinity : is_zero(record);
      record.sign = flags == kGnarkLarge;
      break;
  }
  if (record.infinity && record.sign) return Fault::kFlags;
  if (compressed != layout.compressed) return Fault::kCompressionFlag;
  if (record.infinity && !is_zero(record)) return Fault::kDirtyInfinity;
  return std::nullopt;
}

unsigned flags_of(const PointRecord& record, const PointLayout& layout) {
  switch (layout.flags) {
    case PointFlags::kNone:
      break;
    case PointFlags::kZcash:
      return (layout.compressed ? kZcashCompressed : 0) | (record.infinity ? kZcashInfinity : 0) |
             (layout.compressed && record.sign ? kZcashLarge : 0);
    case PointFlags::kArkworks:
    case PointFlags::kParity:
      return (record.infinity ? kInfinityBit : 0) | (record.sign ? kSignBit : 0);
    case PointFlags::kPasta:
      return record.sign ? 1 : 0;
    case PointFlags::kBellman:
      return (record.infinity ? kInfinityBit : 0) |
             (layout.compressed && record.sign ? kSignBit : 0);
    case PointFlags::kGnark:
      if (!layout.compressed) return kGnarkRaw;
      if (record.infinity) return kGnarkInfinity;
      return record.sign ? kGnarkLarge : kGnarkSmall;
  }
  return 0;
}

/// From the layout's order of limbs and halves to the record's, or back.
void reorder(PointRecord& record, const PointLayout& layout) {
  for (StoredCoordinate* coordinate : {&record.x, &record.y}) {
    const auto limbs = std::span(*coordinate).first(layout.coordinate_bytes / sizeof(Limb));
    if (layout.swapped_limbs) {
      for (Limb& limb : limbs) limb = __builtin_bswap64(limb);
    }
    if (layout.swapped_halves) {
      std::ranges::swap_ranges(limbs.first(limbs.size() / 2), limbs.last(limbs.size() / 2));
    }
  }
}

void write_integer(std::span<const Limb> limbs, bool big_endian, std::span<std::byte> bytes) {
  std::memcpy(bytes.data(), limbs.data(), bytes.size());
  if (big_endian) std::ranges::reverse(bytes);
}

}  // namespace

void require_room(const PointLayout& layout, const GroupInfo& curve) {
  if (flagged_bytes(layout) > sizeof(StoredCoordinate) ||
      8 * flagged_bytes(layout) / curve.degree < curve.field_bits + flag_bits(layout) ||
      (layout.compressed && layout.flags == PointFlags::kNone)) {
    throw InputError("this format cannot hold points of " + std::string(curve.name));
  }
}

void require_records(std::size_t available, std::size_t count, std::size_t stride,
                     std::size_t record_bytes) {
  if (count == 0) return;
  if (record_bytes == 0 || stride < record_bytes || available < record_bytes ||
      (available - record_bytes) / stride < count - 1) {
    throw InputError(std::to_string(available) + " bytes do not hold " + std::to_string(count) +
                     " values of " + std::to_string(record_bytes) + " bytes, " +
                     std::to_string(stride) + " apart");
  }
}

void read_integer(std::span<const std::byte> bytes, bool big_endian, std::span<Limb> limbs) {
  std::ranges::fill(limbs, 0);
  const auto out = std::as_writable_bytes(limbs);
  if (big_endian) {
    std::ranges::reverse_copy(bytes, out.begin());
  } else {
    std::ranges::copy(bytes, out.begin());
  }
}

PointRecord read_record(std::span<const std::byte> bytes, const PointLayout& layout) {
  PointRecord record;
  read_integer(bytes.first(x_bytes(layout)), layout.big_endian, record.x);
  read_integer(bytes.subspan(x_bytes(layout)), layout.big_endian, record.y);
  reorder(record, layout);
  record.fault = interpret_flags(record, layout);
  return record;
}

void write_record(PointRecord record, const PointLayout& layout, std::span<std::byte> bytes) {
  if (const Limb flags = flags_of(record, layout); flags != 0) {
    const auto [limb, shift] = flag_field(record, layout);
    limb |= flags << shift;
  }
  reorder(record, layout);
  write_integer(record.x, layout.big_endian, bytes.first(x_bytes(layout)));
  write_integer(record.y, layout.big_endian, bytes.subspan(x_bytes(layout)));
}

}  // namespace optimsm
