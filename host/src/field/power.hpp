#pragma once

#include "field/limbs.hpp"

namespace optimsm {

/// Raises a field element, or lanes of them, to a power.
template <class F>
void raise_to(F& value, std::span<const Limb> exponent, const F& one) {
  constexpr unsigned kWindow = 4;
  std::array<typename F::Factor, 1U << kWindow> powers;
  powers[0] = one;
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i].set_product(powers[i - 1], value);

  typename F::Factor result = one;
  for (std::size_t i = (bit_length(exponent) + kWindow - 1) / kWindow; i-- > 0;) {
    for (unsigned bit = 0; bit < kWindow; ++bit) result.set_square(result);
    result.set_product(result, powers[bits_from(exponent, i * kWindow) % powers.size()]);
  }
  value.set_product(result, one);
}

}  // namespace optimsm
