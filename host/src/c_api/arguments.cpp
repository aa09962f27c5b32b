#include "c_api/arguments.hpp"

#include <bit>

namespace optimsm::c_api {
namespace {

static_assert(OPTIMSM_ROLE_LAGRANGE == static_cast<int>(Role::kLagrange) &&
              OPTIMSM_ROLE_QUOTIENT == static_cast<int>(Role::kQuotient) &&
              OPTIMSM_ROLE_WITNESS == static_cast<int>(Role::kWitness) &&
              OPTIMSM_ROLE_BLOB == static_cast<int>(Role::kBlob));
static_assert(sizeof optimsm_origin::format == Origin::kNameBytes);

constexpr std::uint32_t kMaxScalarBytes = 1024;
constexpr std::size_t kMaxStride = std::size_t{1} << 20;

/// The flags that say what scalars are for, and not how they are stored.
constexpr std::uint32_t kIntentFlags = OPTIMSM_WITNESS | OPTIMSM_PART;

Origin to_origin(const optimsm_origin* theirs, std::uint64_t points) {
  const optimsm_origin told = theirs != nullptr ? copy_in(theirs, "origin") : optimsm_origin{};
  Origin origin{.format = read_text(told.format),
                .section = read_text(told.section),
                .role = role_with_number(told.role),
                .size = told.section_points != 0 ? told.section_points : points,
                .first = told.first,
                .witness_begin = told.witness_begin};
  origin.check(points);
  return origin;
}

Records to_records(const optimsm_points& points, const PointLayout& layout) {
  const std::size_t stride = points.stride != 0 ? points.stride : layout.bytes();
  if (stride < layout.bytes() || stride > kMaxStride) {
    throw InputError("the stride must be from a point's " + std::to_string(layout.bytes()) +
                     " bytes to 2^20");
  }
  const std::size_t flag = points.infinity_offset;
  if (flag != 0 && (flag < layout.bytes() || flag >= stride)) {
    throw InputError("infinity_offset must lie between a point's end and the stride");
  }
  if (points.count > kMaxPoints) throw InputError("there are more than 2^32 points");
  // The array may end with its last point, as a field of the last of some structs does.
  const std::size_t length =
      points.count == 0 ? 0 : (points.count - 1) * stride + std::max(layout.bytes(), flag + 1);
  return {given_bytes(points.data, length, "points"), stride};
}

/// The points with no gaps, and with infinity where its flag is set, whatever the coordinates are.
std::vector<std::byte> apply_flags(const Group& group, Records records, const PointLayout& layout,
                                   std::size_t flag_offset, Progress& progress) {
  std::vector<std::byte> infinity(layout.bytes());
  encode_sum(group, Sum{}, layout, infinity);
  std::vector<std::byte> packed;
  packed.reserve(records.size() * layout.bytes());
  for (std::size_t i = 0; i < records.size(); ++i, progress.advance(0)) {
    const std::span record = records.bytes.subspan(i * records.stride);
    const auto flag = std::to_integer<unsigned>(record[flag_offset]);
    if (flag > 1) {
      throw InputError("point " + std::to_string(i) + " has an infinity flag that is not 0 or 1");
    }
    const std::byte* point = flag == 1 ? infinity.data() : record.data();
    packed.insert(packed.end(), point, point + layout.bytes());
  }
  return packed;
}

bool is_limbs(const optimsm_scalars& scalars, const GroupInfo& group) {
  return (scalars.flags & ~kIntentFlags) == 0 && scalars.width == group.scalar_bytes() &&
         std::bit_cast<std::uintptr_t>(scalars.data) % alignof(Limb) == 0;
}

}  // namespace

EngineOptions to_options(const optimsm_options& wanted) {
  check_flags(wanted.flags, OPTIMSM_SKIP_SUBGROUP_CHECK | OPTIMSM_NO_PRECOMPUTE | OPTIMSM_VERIFY |
                                OPTIMSM_FIXED_WORK);
  EngineOptions options;
  options.threads = wanted.threads != 0 ? wanted.threads : default_threads();
  if (wanted.backend != nullptr) options.backend = wanted.backend;
  if (wanted.profile != nullptr) options.profile = wanted.profile;
  if (wanted.xclbin != nullptr) options.xclbin = wanted.xclbin;
  if (wanted.split != nullptr) options.split = parse_split(wanted.split);
  if (wanted.window != 0) options.window = wanted.window;
  if (wanted.memory != 0) options.memory = wanted.memory;
  if ((wanted.flags & OPTIMSM_NO_PRECOMPUTE) != 0) options.precompute = Precompute::kNever;
  options.verify = (wanted.flags & OPTIMSM_VERIFY) != 0;
  options.fixed_work = (wanted.flags & OPTIMSM_FIXED_WORK) != 0;
  if (wanted.device_ids == nullptr) {
    options.device_count = wanted.devices;
  } else if (wanted.devices == 0) {
    throw InputError("device_ids is given, but devices is 0");
  } else {
    const std::span ids(wanted.device_ids, std::min(wanted.devices, kMaxDevices + 1));
    options.device_ids.assign(ids.begin(), ids.end());
  }
  check_options(options);
  return options;
}

Bases to_bases(const optimsm_points& points, Validation validation, Workers workers) {
  const Group& group = find_group(given(points.curve, "curve"));
  const PointLayout layout =
      point_layout(group.info(), given(points.encoding, "encoding"), points.compressed != 0);
  Records records = to_records(points, layout);
  const Origin origin = to_origin(points.origin, points.count);
  std::vector<std::byte> packed;
  if (points.infinity_offset != 0) {
    packed = apply_flags(group, records, layout, points.infinity_offset, workers.progress);
    records = {packed, layout.bytes()};
  }
  return {{Shape{}, {decode_points(group, records, layout, validation, workers)}}, origin};
}

Points to_points(const optimsm_points* points, const char* name, Validation validation,
                 Workers workers) {
  return blaming(name, [&] {
    return to_bases(copy_in(points, "points"), validation, workers).table.planes.front();
  });
}

ScalarLayout to_layout(const optimsm_scalars& scalars, const GroupInfo& group) {
  check_flags(scalars.flags,
              OPTIMSM_BIG_ENDIAN | OPTIMSM_REDUCE | OPTIMSM_MONTGOMERY | kIntentFlags);
  const ScalarLayout layout{.bytes = scalars.width,
                            .big_endian = (scalars.flags & OPTIMSM_BIG_ENDIAN) != 0,
                            .reduce = (scalars.flags & OPTIMSM_REDUCE) != 0,
                            .montgomery = (scalars.flags & OPTIMSM_MONTGOMERY) != 0};
  if (layout.bytes < 1 || layout.bytes > kMaxScalarBytes) {
    throw InputError("a scalar's width must be from 1 to 1024 bytes");
  }
  if (layout.montgomery && layout.bytes != group.scalar_bytes()) {
    throw InputError("a scalar in Montgomery form has a width of " +
                     std::to_string(group.scalar_bytes()) + " bytes on " + std::string(group.name));
  }
  return layout;
}

optimsm_origin from_origin(const Origin& origin) {
  optimsm_origin told{};
  write_text(origin.format, told.format);
  write_text(origin.section, told.section);
  told.section_points = origin.size;
  told.first = origin.first;
  told.witness_begin = origin.witness_begin;
  told.role = static_cast<std::uint32_t>(origin.role);
  return told;
}

Batch::Batch(const Bases& bases, std::span<const optimsm_scalars> items, Workers workers) {
  const Group& group = bases.table.group();
  std::vector<std::uint64_t> skipped;
  each_of_batch(items.size(), [&](std::size_t i) {
    const Use use{.offset = items[i].offset,
                  .count = items[i].count,
                  .is_witness = (items[i].flags & OPTIMSM_WITNESS) != 0,
                  .is_part = (items[i].flags & OPTIMSM_PART) != 0};
    skipped.push_back(bases.origin.pair(bases.table.size(), use, "", "set the flag OPTIMSM_PART"));
  });

  each_of_batch(items.size(), [&](std::size_t i) {
    const optimsm_scalars& item = items[i];
    const ScalarLayout layout = to_layout(item, group.info());
    const std::span bytes = given_bytes(item.data, item.count * item.width, "the scalars' data");
    std::span<const Limb> limbs;
    if (is_limbs(item, group.info())) {
      limbs = {static_cast<const Limb*>(item.data), bytes.size() / sizeof(Limb)};
      // The engine's own check would count a bad scalar's index from the first that it gets.
      if (skipped[i] != 0) check_scalars(group, limbs, workers);
    } else {
      decoded.push_back(decode_scalars(group, {bytes, item.width}, layout, workers));
      limbs = decoded.back().limbs;
    }
    tasks.push_back({limbs.subspan(skipped[i] * group.info().scalar_limbs), item.offset});
  });
}

}  // namespace optimsm::c_api
