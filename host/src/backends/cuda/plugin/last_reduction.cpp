#include "last_reduction.hpp"

#include <array>
#include <cstring>
#include <vector>

#include "curve/horner.hpp"
#include "support/errors.hpp"

namespace optimsm::gpu {
namespace {

/// Takes `count` points from the front of `results`.
std::vector<Sum> take(const Group& group, std::span<const std::byte>& results, Word count) {
  std::array<Limb, 3 * kMaxLimbs> limbs{};
  const std::span xyz = std::span(limbs).first(3 * std::size_t{group.info().limbs});
  std::vector<Sum> points(count);
  for (Sum& point : points) {
    std::memcpy(xyz.data(), results.data(), xyz.size_bytes());
    results = results.subspan(xyz.size_bytes());
    const std::optional<Sum> checked = group.from_homogeneous(xyz);
    if (!checked)
      throw DeviceError("a result is off the curve; so is a base, or the GPU is faulty");
    point = *checked;
  }
  return points;
}

}  // namespace

Sum last_reduction(const Group& group, const Layout& layout, unsigned iteration,
                   std::span<const std::byte> results) {
  const BucketMap& map = layout.map();
  std::vector<Sum> rounds(map.rounds);
  for (const WeightedBank& bank : layout.banks()) {
    for (Word i = 0; i < map.segments; ++i) {
      const Word segment = iteration * map.segments + i;
      const std::vector<Sum> levels = take(group, results, bank.levels());
      const Sum indexed = horner(group, std::span(levels).subspan(1), 1);
      // Bucket k of the segment is bucket k * classes + segment % classes of its window.
      const Word first = bank.first + bank.step * (segment % map.classes);
      const Sum weighted = group.add(group.times(indexed, Limbs<1>{Limb{bank.step} * map.classes}),
                                     group.times(levels.front(), Limbs<1>{first}));
      Sum& round = rounds[segment / map.classes / group.info().parts];
      round = group.add(round, weighted);
    }
  }
  return horner(group, rounds, map.width);
}

}  // namespace optimsm::gpu
