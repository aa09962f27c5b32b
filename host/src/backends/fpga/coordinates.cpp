#include "backends/fpga/coordinates.hpp"

#include <array>
#include <cstring>
#include <stdexcept>
#include <string>
#include <tuple>

#include "backends/fpga/forms/bits.hpp"
#include "card_groups.hpp"

// The generator gives each group of a card its constants and its Form, which has
//
// - encode(point, entries): writes the entries of a finite point in memory form;
// - kPointSeconds: about what that takes on one thread, for the planner, which
//   `make bench SECTIONS=conversion` compares with a measurement;
// - kInfinity: each entry of the point at infinity;
// - decode(word): the residue of one part of a reported coordinate.

namespace optimsm::fpga {
namespace {

template <class Use>
void with_card_group(const GroupInfo& group, const Use& use) {
  const auto used = [&]<class Card>(Card card) {
    return Card::Group::kInfo.id == group.id && (use(card), true);
  };
  if (!std::apply([&](auto... each) { return (used(each) || ...); }, CardGroups{})) {
    throw std::logic_error("no card knows " + std::string(group.name));
  }
}

template <class Card>
void encode_points(std::span<const Limb> points, std::span<std::byte> bytes) {
  using Form = Card::Form;
  constexpr GroupInfo kGroup = Card::Group::kInfo;
  constexpr std::size_t kLimbs = kGroup.point_limbs();
  constexpr std::size_t kBytes = card_point_bytes(kGroup);
  const std::size_t count = points.size() / kLimbs;
  if (bytes.size() < count * kBytes || bytes.size() % kBytes != 0) {
    throw std::logic_error("the points do not fit the room for their entries");
  }

  for (std::size_t i = 0; i < bytes.size() / kBytes; ++i) {
    const std::span<std::byte> entries = bytes.subspan(i * kBytes, kBytes);
    if (i < count && !all_zero(points.subspan(i * kLimbs, kLimbs))) {
      Form::encode(points.subspan(i * kLimbs, kLimbs), entries);
    } else {
      for (unsigned part = 0; part < card_parts(kGroup); ++part) {
        put_limbs(Form::kInfinity, entries, part);
      }
    }
  }
}

template <class Card>
std::optional<Sum> decode_sum(const Group& group, std::span<const std::byte> sums, CardSum which) {
  using Fp = Card::Form::Fp;
  constexpr GroupInfo kGroup = Card::Group::kInfo;
  constexpr std::size_t kAxes = 3;
  constexpr std::size_t kParts = card_parts(kGroup);
  if (sums.size() < kParts * protocol::kSumWords * protocol::kWordBytes) {
    throw std::logic_error("a report ends before its sums");
  }

  Limbs<kAxes * kGroup.limbs> xyz;
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    std::array<Fp, kParts> parts;
    for (std::size_t part = 0; part < kParts; ++part) {
      const std::size_t at =
          part * protocol::kSumWords + static_cast<unsigned>(which) * kAxes + axis;
      Limbs<protocol::kWordBits / kLimbBits> word;
      std::memcpy(&word, &sums[at * sizeof word], sizeof word);
      parts[part] = Card::Form::decode(word);
    }
    if constexpr (kParts > 1) {
      if (parts[2] != parts[0] + parts[1]) return std::nullopt;
    }
    for (std::size_t c = 0; c < kGroup.degree; ++c) {
      Fp total = Fp::zero();
      for (std::size_t part = 0; part < kGroup.degree; ++part) {
        total = total + parts[part] * Fp::from_montgomery(Card::kPartWorths[axis][part][c]);
      }
      store_limbs(total.to_integer(), xyz, axis * kGroup.degree + c);
    }
  }
  return group.from_homogeneous(xyz);
}

}  // namespace

void to_card_points(const GroupInfo& group, std::span<const Limb> points,
                    std::span<std::byte> bytes) {
  with_card_group(group, [&]<class Card>(Card) { encode_points<Card>(points, bytes); });
}

double card_conversion_seconds(const GroupInfo& group) {
  double seconds = 0;
  with_card_group(group, [&]<class Card>(Card) { seconds = Card::Form::kPointSeconds; });
  return seconds;
}

std::optional<Sum> from_card_sum(const Group& group, std::span<const std::byte> sums,
                                 CardSum which) {
  std::optional<Sum> sum;
  with_card_group(group.info(),
                  [&]<class Card>(Card) { sum = decode_sum<Card>(group, sums, which); });
  return sum;
}

}  // namespace optimsm::fpga
