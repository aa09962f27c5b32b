#include "engine/encodings.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "curve/first_rejection.hpp"
#include "support/parallel.hpp"

namespace optimsm {
namespace {

/// Calls check(begin, count) on runs of scalars that are short enough to heed a cancellation.
template <class Check>
void each_run(std::size_t scalars, Workers workers, const Check& check) {
  constexpr std::size_t kRun = std::size_t{1} << 16;
  const auto bad = first_rejection(scalars, kRun, workers.threads, [&](auto begin, auto end) {
    workers.progress.advance(0);
    return check(begin, end - begin);
  });
  if (bad) throw RejectedValue("scalar", *bad);
}

}  // namespace

Points decode_points(const Group& group, Records records, const PointLayout& layout,
                     Validation validation, Workers workers) {
  if (records.size() > kMaxPoints) throw InputError("there are more than 2^32 points");
  const LimbBuffer points(records.size() * group.info().point_limbs());
  if (const std::optional<Rejection> bad = group.decode_points(
          records.bytes, records.stride, layout, validation, points.limbs, workers)) {
    throw RejectedValue("point", *bad);
  }
  return {&group, points.limbs, points.owner, validation == Validation::kSubgroup};
}

Points read_points(const Group& group, const iden3::Input& input, iden3::Array array,
                   Validation validation, Workers workers) {
  constexpr std::size_t kRun = 4096;  // still in the cache when it is checked
  const std::size_t limbs = group.info().point_limbs();
  const LimbBuffer points(array.count * limbs);
  workers.progress.expect(array.count);
  std::optional<Rejection> bad =
      first_rejection(array.count, kRun, workers.threads, [&](auto begin, auto end) {
        workers.progress.advance(end - begin);
        const std::span run = points.limbs.subspan(begin * limbs, (end - begin) * limbs);
        input.read(array.offset + begin * group.info().point_bytes(), std::as_writable_bytes(run));
        return group.check_curve(run);
      });
  const bool checks_subgroup = validation == Validation::kSubgroup;
  if (checks_subgroup) {
    const std::span on_curve = points.limbs.first((bad ? bad->index : array.count) * limbs);
    if (const auto outsider = group.check_subgroup(on_curve, workers)) bad = outsider;
  }
  if (bad) throw RejectedValue("point", *bad);
  return {&group, points.limbs, points.owner, checks_subgroup};
}

LimbBuffer decode_scalars(const Group& group, Records records, const ScalarLayout& layout,
                          Workers workers) {
  const std::size_t limbs = group.info().scalar_limbs;
  LimbBuffer scalars(records.size() * limbs, Contents::kSecret);
  each_run(records.size(), workers, [&](std::size_t begin, std::size_t count) {
    const std::span run = scalars.limbs.subspan(begin * limbs, count * limbs);
    const std::optional<Rejection> bad = group.curve().decode_scalars(
        records.bytes.subspan(begin * records.stride), records.stride, layout, run);
    if (layout.montgomery && !bad) group.curve().scalars_from_montgomery(run);
    return bad;
  });
  return scalars;
}

void check_scalars(const Group& group, std::span<const Limb> scalars, Workers workers) {
  const std::size_t limbs = group.info().scalar_limbs;
  each_run(scalars.size() / limbs, workers, [&](std::size_t begin, std::size_t count) {
    return group.curve().check_scalars(scalars.subspan(begin * limbs, count * limbs));
  });
}

void encode_sum(const Group& group, const Sum& sum, const PointLayout& layout,
                std::span<std::byte> bytes) {
  std::array<Limb, 2 * kMaxLimbs> storage{};
  const std::span<Limb> point = std::span(storage).first(group.info().point_limbs());
  group.to_affine(sum, point);
  Progress unwatched;
  group.encode_points(point, layout, bytes, layout.bytes(), {1, unwatched});
}

}  // namespace optimsm
