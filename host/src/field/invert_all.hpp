#pragma once

#include <span>

namespace optimsm {

/// Inverts each value for three multiplications, and one inversion in all. Zero gives zero.
template <class F>
void invert_all(std::span<const F> values, std::span<F> inverses) {
  F product = F::one();
  for (std::size_t i = 0; i < values.size(); ++i) {
    inverses[i] = values[i].is_zero() ? F::zero() : product;
    if (!values[i].is_zero()) product.set_product(product, values[i]);
  }
  F inverse = product.inverse();
  for (std::size_t i = values.size(); i-- > 0;) {
    if (values[i].is_zero()) continue;
    inverses[i].set_product(inverses[i], inverse);
    inverse.set_product(inverse, values[i]);
  }
}

}  // namespace optimsm
