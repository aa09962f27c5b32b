#include "backends/fpga/occupancy.hpp"

#include <algorithm>
#include <functional>

#include "support/buffer.hpp"

namespace optimsm::fpga {

Occupancy::Occupancy(const Group& group, std::span<const Limb> scalars, const Recoding& recoding) {
  constexpr std::size_t kRun = 256;
  const GroupInfo& curve = group.info();
  for (std::size_t round = 0; round < recoding.rounds.size(); ++round) {
    for (unsigned plane = 0;
         const unsigned position : recoding.positions(recoding.rounds[round], curve)) {
      digits_.push_back({round, plane++, position});
    }
  }

  const unsigned all = (1U << recoding.iterations) - 1;
  const auto is_full = [&](const Digit& digit) { return digit.iterations == all; };
  Digit& lowest = digits_.front();
  const Buffer<Limb> room(kRun * curve.split_limbs(), Contents::kSecret);
  SecretVector<Limb> longer(curve.part_limbs());  // the OR of the parts with more than one digit

  while (!scalars.empty() && !std::ranges::all_of(digits_, is_full)) {
    const std::size_t count = std::min(scalars.size() / curve.scalar_limbs, kRun);
    const std::span parts = room.span().first(count * curve.split_limbs());
    group.split(scalars.first(count * curve.scalar_limbs), parts);
    scalars = scalars.subspan(count * curve.scalar_limbs);

    for (std::size_t at = 0; at < parts.size(); at += longer.size()) {
      const std::span<const Limb> part = parts.subspan(at, longer.size());
      if (part[0] >> recoding.rounds.front().window != 0 || !all_zero(part.subspan(1))) {
        std::ranges::transform(longer, part, longer.begin(), std::bit_or{});
      } else if (!is_full(lowest) && part[0] > 1) {
        lowest.iterations |= 1U << (static_cast<unsigned>(part[0] / 2 - 1) % recoding.iterations);
      }
    }
    // Above a part's sign bit, a digit reads the window + 1 bits from its position.
    longer[0] &= ~Limb{1};
    for (Digit& digit : digits_) {
      const Limb bits = bits_from(longer, digit.position);
      if (bits % (Limb{2} << recoding.rounds[digit.round].window) != 0) digit.iterations = all;
    }
  }
}

std::uint32_t Occupancy::plane_mask(std::size_t round, Range iterations) const {
  const unsigned wanted = (1U << iterations.end) - (1U << iterations.begin);
  std::uint32_t mask = 0;
  for (const Digit& digit : digits_) {
    if (digit.round == round && (digit.iterations & wanted) != 0) mask |= 1U << digit.plane;
  }
  return mask;
}

}  // namespace optimsm::fpga
