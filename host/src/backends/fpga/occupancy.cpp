#include "backends/fpga/occupancy.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "backends/fpga/scalar_copy.hpp"

namespace optimsm::fpga {
namespace {

constexpr std::size_t kHalfLimbs = kScalarLimbs / 2;

Limbs<kScalarLimbs> or_of(std::span<const Limb> scalars) {
  Limbs<kScalarLimbs> any{};
  for (std::size_t at = 0; at < scalars.size(); at += kScalarLimbs) {
    any = {any[0] | scalars[at], any[1] | scalars[at + 1], any[2] | scalars[at + 2],
           any[3] | scalars[at + 3]};
  }
  return any;
}

}  // namespace

Occupancy::Occupancy(const Group& group, const Recoding& recoding)
    : group_(&group), iterations_(recoding.iterations) {
  for (std::size_t index = 0; index < recoding.rounds.size(); ++index) {
    const Recoding::Round round = recoding.rounds[index];
    for (unsigned plane = 0; const unsigned position : recoding.positions(round, group.info())) {
      digits_.push_back({index, plane++, position, round.window});
    }
  }
}

std::size_t Occupancy::scan(std::span<const Limb> scalars) {
  constexpr std::size_t kRun = 32;
  const auto is_full = [&](const Digit& digit) { return digit.iterations == all_iterations(); };
  std::array<Limb, kRun * kScalarLimbs> room;  // on the stack, which the caller scrubs
  std::size_t split = 0;
  while (!scalars.empty() && !std::ranges::all_of(digits_, is_full)) {
    std::span<const Limb> run = scalars.first(std::min(scalars.size(), room.size()));
    scalars = scalars.subspan(run.size());

    // Scalars of one limb stay whole, so their OR needs the same planes as they do. It hides only
    // the iterations of their lowest digits, of which zeros and ones have but one.
    const Limbs<kScalarLimbs> any = or_of(run);
    if (all_zero(std::span(any).subspan(1)) && (any[0] <= 1 || is_full(digits_.front()))) run = any;

    const std::span halves = std::span(room).first(run.size());
    group_->split(run, halves);
    note(halves);
    split += run.size() / kScalarLimbs;
  }
  return split;
}

void Occupancy::note(std::span<const Limb> halves) {
  const unsigned window = digits_.front().window;
  unsigned lowest = digits_.front().iterations;
  Limbs<kHalfLimbs> longer{};  // the OR of the halves with more than one digit
  for (std::size_t at = 0; at < halves.size(); at += kHalfLimbs) {
    const auto magnitude = static_cast<unsigned>(halves[at] / 2);
    if ((halves[at] >> window | halves[at + 1]) != 0) {
      longer = {longer[0] | halves[at], longer[1] | halves[at + 1]};
    } else if (magnitude <= 1) {
      lowest |= magnitude;  // with no branch between a witness's zeros and ones
    } else if (lowest != all_iterations()) {
      lowest |= 1U << (magnitude - 1) % iterations_;
    }
  }
  digits_.front().iterations = lowest;

  // Above a half's sign bit, a digit reads the window + 1 bits from its position.
  longer[0] &= ~Limb{1};
  if (all_zero(longer)) return;
  for (Digit& digit : digits_) {
    if ((bits_from(longer, digit.position) & ((Limb{2} << digit.window) - 1)) != 0) {
      digit.iterations = all_iterations();
    }
  }
}

bool Occupancy::is_like(const Occupancy& other) const {
  const auto place = [](const Digit& digit) {
    return std::tie(digit.round, digit.plane, digit.position, digit.window);
  };
  return group_ == other.group_ && iterations_ == other.iterations_ &&
         std::ranges::equal(digits_, other.digits_, {}, place, place);
}

void Occupancy::include(const Occupancy& other) {
  for (std::size_t i = 0; i < digits_.size(); ++i) {
    digits_[i].iterations |= other.digits_[i].iterations;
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
