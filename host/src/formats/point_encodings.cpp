#include "formats/point_encodings.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "support/errors.hpp"
#include "support/joined.hpp"

namespace optimsm {
namespace {

using Layout = std::optional<PointLayout>;

unsigned coordinate_bytes(const GroupInfo& group) {
  return group.degree * divide_up(group.field_bits, 8U);
}

/// What the top byte of a coordinate has left for flags.
unsigned spare_bits(const GroupInfo& group) { return -group.field_bits % 8; }

PointLayout big_endian(const GroupInfo& group, PointFlags flags) {
  return {.flags = flags, .big_endian = true, .coordinate_bytes = coordinate_bytes(group)};
}

PointLayout little_endian(const GroupInfo& group, PointFlags flags) {
  return {.flags = flags, .big_endian = false, .coordinate_bytes = coordinate_bytes(group)};
}

// Each of these gives an encoding's layout in a group, or nothing if it has none there.

Layout zcash(const GroupInfo& group) {
  return spare_bits(group) >= 3 ? big_endian(group, PointFlags::kZcash) : Layout();
}

Layout old_arkworks(const GroupInfo& group) {
  PointLayout layout = little_endian(group, PointFlags::kArkworks);
  layout.flag_byte = spare_bits(group) < 2;
  return layout;
}

Layout arkworks(const GroupInfo& group) {
  return group.zcash_is_standard ? zcash(group) : old_arkworks(group);
}

Layout gnark(const GroupInfo& group) {
  if (spare_bits(group) < 2) return std::nullopt;
  return zcash(group).value_or(big_endian(group, PointFlags::kGnark));
}

Layout halo2curves(const GroupInfo& group) {
  if (group.zcash_is_standard) return zcash(group);
  // halo2curves lacks the other curves here that have room for three flags.
  if (zcash(group)) return std::nullopt;
  return little_endian(group, spare_bits(group) == 2 ? PointFlags::kParity : PointFlags::kPasta);
}

Layout bellman(const GroupInfo& group) {
  return spare_bits(group) >= 2 ? big_endian(group, PointFlags::kBellman) : Layout();
}

Layout xy(const GroupInfo& group) { return big_endian(group, PointFlags::kNone); }

Layout montgomery(const GroupInfo& group) {
  PointLayout layout = little_endian(group, PointFlags::kNone);
  layout.montgomery = true;
  return layout;
}

Layout eip2537(const GroupInfo& group) {
  constexpr unsigned kPaddedBytes = 64;
  if (!group.has_eip2537) return std::nullopt;
  return PointLayout{.coordinate_bytes = group.degree * kPaddedBytes,
                     .swapped_halves = group.degree == 2};
}

Layout aztec(const GroupInfo& group) {
  PointLayout layout = little_endian(group, PointFlags::kNone);
  layout.swapped_limbs = true;
  return layout.coordinate_bytes % sizeof(Limb) == 0 ? layout : Layout();
}

enum class Forms : std::uint8_t { kUncompressed, kCompressed, kBoth };

struct Encoding {
  std::string_view name;
  Forms forms;
  Layout (*layout)(const GroupInfo&);
};

constexpr std::array kEncodings{
    Encoding{"zcash", Forms::kBoth, zcash},
    Encoding{"arkworks", Forms::kBoth, arkworks},
    Encoding{"arkworks-0.3", Forms::kBoth, old_arkworks},
    Encoding{"gnark", Forms::kBoth, gnark},
    Encoding{"halo2curves", Forms::kCompressed, halo2curves},
    Encoding{"bellman", Forms::kBoth, bellman},
    Encoding{"montgomery", Forms::kUncompressed, montgomery},
    Encoding{"eip2537", Forms::kUncompressed, eip2537},
    Encoding{"xy", Forms::kUncompressed, xy},
    Encoding{"aztec", Forms::kUncompressed, aztec},
};

const Encoding* find_encoding(std::string_view name) {
  const auto* found = std::ranges::find(kEncodings, name, &Encoding::name);
  return found == kEncodings.end() ? nullptr : found;
}

}  // namespace

PointLayout point_layout(const GroupInfo& group, std::string_view encoding, bool compressed) {
  const std::string name(encoding);
  const Encoding* found = find_encoding(encoding);
  if (found == nullptr) {
    throw InputError("unknown point encoding '" + name + "': choose from " +
                     joined(kEncodings, ", ", &Encoding::name));
  }
  Layout layout = found->layout(group);
  if (!layout) {
    throw InputError("there is no " + name + " encoding of " + std::string(group.name) + " points");
  }
  if (found->forms == (compressed ? Forms::kUncompressed : Forms::kCompressed)) {
    throw InputError("the " + name + " encoding has no " + (compressed ? "" : "un") +
                     "compressed form");
  }
  layout->compressed = compressed;
  return *layout;
}

bool can_compress(std::string_view encoding) {
  const Encoding* found = find_encoding(encoding);
  return found != nullptr && found->forms != Forms::kUncompressed;
}

}  // namespace optimsm
