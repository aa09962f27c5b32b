#include "curve/curve.hpp"

#include <algorithm>

#include "curve/group.hpp"

namespace optimsm {
namespace {

std::span<const std::byte> without_padding(std::span<const std::byte> integer) {
  while (!integer.empty() && integer.back() == std::byte{0}) {
    integer = integer.first(integer.size() - 1);
  }
  return integer;
}

const Curve* curve_with(std::span<const Limb> (Curve::*which)() const,
                        std::span<const std::byte> prime) {
  for (const Group* group : all_groups()) {
    const auto own = std::as_bytes((group->curve().*which)());
    if (std::ranges::equal(without_padding(own), without_padding(prime))) return &group->curve();
  }
  return nullptr;
}

}  // namespace

const Curve* curve_with_p(std::span<const std::byte> prime) { return curve_with(&Curve::p, prime); }
const Curve* curve_with_r(std::span<const std::byte> prime) { return curve_with(&Curve::r, prime); }

}  // namespace optimsm
