#pragma once

#include <string>
#include <tuple>

#include "curves.hpp"
#include "support/errors.hpp"

namespace optimsm {

/// Calls visit(C{}), where C is the type of the curve's G2. Throws InputError if it has none.
template <class Visit>
void with_g2(const Curve& curve, const Visit& visit) {
  const auto takes = [&]<class C>(C group) {
    if constexpr (C::kInfo.degree == 2) {
      if (C::kName == curve.name()) {
        visit(group);
        return true;
      }
    }
    return false;
  };
  if (!std::apply([&](auto... groups) { return (takes(groups) || ...); }, Groups{})) {
    throw InputError("optimsm has no G2 of " + std::string(curve.name()));
  }
}

}  // namespace optimsm
