#include "backends/fpga/occupancy.hpp"

#include <algorithm>
#include <functional>

namespace optimsm::fpga {

Occupancy::Occupancy(const Group& group, std::span<const Limb> scalars, Shape shape,
                     unsigned iterations)
    : rounds_(shape.rounds), iterations_(group.info().digits(shape.window)) {
  constexpr std::size_t kRun = 256;
  const CurveInfo& curve = group.info();
  const unsigned window = shape.window;
  const unsigned all = (1U << iterations) - 1;
  std::vector<Limb> parts;
  std::vector<Limb> longer(curve.part_limbs());  // the OR of the parts with more than one digit

  while (!scalars.empty() && std::ranges::count(iterations_, all) < std::ssize(iterations_)) {
    const std::size_t count = std::min(scalars.size() / curve.scalar_limbs, kRun);
    parts.resize(count * curve.split_limbs());
    group.split(scalars.first(count * curve.scalar_limbs), parts);
    scalars = scalars.subspan(count * curve.scalar_limbs);

    for (std::size_t at = 0; at < parts.size(); at += longer.size()) {
      const std::span<const Limb> part = std::span(parts).subspan(at, longer.size());
      if (part[0] >> window != 0 || !all_zero(part.subspan(1))) {
        std::ranges::transform(longer, part, longer.begin(), std::bit_or{});
      } else if (iterations_[0] != all && part[0] > 1) {
        iterations_[0] |= 1U << (static_cast<unsigned>(part[0] / 2 - 1) % iterations);
      }
    }
    // Above a part's sign bit, digit j reads the window + 1 bits from j * window.
    longer[0] &= ~Limb{1};
    for (std::size_t j = 0; j < iterations_.size(); ++j) {
      if (bits_from(longer, j * window) % (Limb{2} << window) != 0) iterations_[j] = all;
    }
  }
}

std::uint32_t Occupancy::plane_mask(unsigned round, Range iterations) const {
  const unsigned wanted = (1U << iterations.end) - (1U << iterations.begin);
  std::uint32_t mask = 0;
  for (std::size_t position = round; position < iterations_.size(); position += rounds_) {
    if ((iterations_[position] & wanted) != 0) mask |= 1U << (position / rounds_);
  }
  return mask;
}

}  // namespace optimsm::fpga
