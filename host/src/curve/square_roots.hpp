#pragma once

#include <optional>
#include <vector>

#include "curve/fastest_batch.hpp"

namespace optimsm {

/// Each value to the power with which a square root in F_p begins.
template <class C>
auto partial_roots(std::vector<Field<typename C::Base>> values) {
  fastest_batch<typename C::G1>(values.size()).raise(values, C::Base::kHalfOddPart);
  return values;
}

/// Either root of each value that has one.
template <class C, class P>
std::vector<std::optional<Field<P>>> square_roots(const std::vector<Field<P>>& values) {
  const std::vector<Field<P>> partials = partial_roots<C>(values);
  std::vector<std::optional<Field<P>>> roots(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) roots[i] = values[i].square_root(partials[i]);
  return roots;
}

/// The same in F_p^2, by two powers in F_p. A value is a square if its norm has a root s. Then
/// t = (c0 + s) / 2 is the square of the root's real part, or minus that of its imaginary part, and
/// twice the product of the two parts is c1.
template <class C, class P>
std::vector<std::optional<Field2<P>>> square_roots(const std::vector<Field2<P>>& values) {
  using Base = Field<P>;
  const Base half = -Base::from_integer(P::kHalf);
  std::vector<Base> terms(values.size());
  std::ranges::transform(values, terms.begin(), &Field2<P>::norm);
  const std::vector<std::optional<Base>> moduli = square_roots<C>(terms);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto& [c0, c1] = values[i];
    terms[i] = c1.is_zero() ? c0 : (c0 + moduli[i].value_or(c0)) * half;
  }

  const std::vector<Base> partials = partial_roots<C>(terms);
  std::vector<std::optional<Field2<P>>> roots(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!moduli[i]) continue;
    const Base part = partials[i] * terms[i];  // its inverse is the partial root, or minus that
    const Base other = values[i].c1 * partials[i] * half;
    const bool is_real = part.square() == terms[i];
    roots[i] = is_real ? Field2<P>::from(part, other) : Field2<P>::from(-other, part);
  }
  return roots;
}

}  // namespace optimsm
