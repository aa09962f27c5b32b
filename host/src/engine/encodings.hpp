#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "curve/group.hpp"
#include "formats/container.hpp"
#include "formats/point_encodings.hpp"
#include "support/errors.hpp"
#include "table/table.hpp"

namespace optimsm {

/// The most points that one input or table may hold.
inline constexpr std::uint64_t kMaxPoints = std::uint64_t{1} << 32;

/// One point or scalar was refused. A caller that knows where it came from can say so.
struct RejectedValue : InputError {
  RejectedValue(std::string_view noun, Rejection rejected)
      : InputError(std::string(noun) + " " + std::to_string(rejected.index) + " " +
                   std::string(describe(rejected.fault))),
        rejection(rejected) {}

  Rejection rejection;
};

/// Records that begin `stride` bytes apart. The last may end early, with its value.
struct Records {
  std::span<const std::byte> bytes;
  std::size_t stride;

  [[nodiscard]] std::size_t size() const { return divide_up(bytes.size(), stride); }
};

// These throw RejectedValue for the lowest index that is at fault.

Points decode_points(const Group& group, Records records, const PointLayout& layout,
                     Validation validation, Workers workers);

/// Reads and checks points that are stored in memory form, as a zkey's are. Threads read them at
/// once, each run straight into its place.
Points read_points(const Group& group, const iden3::Input& input, iden3::Array array,
                   Validation validation, Workers workers);

LimbBuffer decode_scalars(const Group& group, Records records, const ScalarLayout& layout,
                          Workers workers);

void check_scalars(const Group& group, std::span<const Limb> scalars, Workers workers);

/// Writes the sum as one encoded point, of layout.bytes() bytes.
void encode_sum(const Group& group, const Sum& sum, const PointLayout& layout,
                std::span<std::byte> bytes);

}  // namespace optimsm
