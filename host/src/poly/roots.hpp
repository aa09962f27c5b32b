#pragma once

#include <vector>

#include "field/field.hpp"
#include "poly/kernels.hpp"

namespace optimsm::poly {

/// The root of that order, a power of two, that is a power of the least non-residue modulo `P`, as
/// in snarkjs.
template <class P>
Field<P> root_of_unity(std::size_t order) {
  Field<P> root = Field<P>::from_montgomery(P::kRootOfUnity);
  for (unsigned i = std::countr_zero(order); i < P::kTwoAdicity; ++i) root = root.square();
  return root;
}

/// The few roots of unity that a domain keeps: their number grows as the square root of its size.
/// The order of ψ is twice the size.
template <class P>
class Roots {
  using Fr = Field<P>;

 public:
  [[gnu::noinline]] explicit Roots(Sides sides)
      : reach_(static_cast<std::ptrdiff_t>(2 * sides.columns)),
        powers_(2 * reach_ + 1),
        tree_(sides.columns),
        reversed_(sides.columns),
        inverse_size_(Fr::from_integer({sides.size()}).inverse()) {
    const Fr psi = root_of_unity<P>(2 * sides.size());
    powers_[0] = psi.power(Limbs<1>{2 * sides.columns}).inverse();
    for (std::size_t i = 1; i < powers_.size(); ++i) powers_[i] = powers_[i - 1] * psi;

    tree_[0] = Fr::one();
    for (std::size_t done = 1; done < sides.columns; done *= 2) {
      const Fr step = root_of_unity<P>(4 * done);
      for (std::size_t k = 0; k < done; ++k) {
        tree_[done + k] = tree_[k] * step;
        reversed_[done + k] = reversed_[k] + sides.columns / done / 2;
      }
    }
  }

  [[nodiscard]] const Fr& power(Powers powers, std::size_t lane) const {
    return powers_[reach_ + powers.first + powers.step * static_cast<std::ptrdiff_t>(lane)];
  }

  /// Node k of the tree of factors is x^m - t[k]², and its children 2k and 2k + 1 are
  /// x^(m/2) - t[k] and x^(m/2) + t[k]. For k below any length, t[k] is the root of unity of twice
  /// that length, to the power of k with its bits reversed.
  [[nodiscard]] std::span<const Fr> tree() const { return tree_; }

  [[nodiscard]] const Fr& inverse_size() const { return inverse_size_; }

  /// Where entry k, modulo the length, lies in that order.
  [[nodiscard]] std::size_t position(Order order, std::size_t k, std::size_t length) const {
    k = (order == Order::kInverse ? -k : k) & (length - 1);
    if (order == Order::kNatural) return k;
    return reversed_[k << (std::countr_zero(reversed_.size()) - std::countr_zero(length))];
  }

 private:
  std::ptrdiff_t reach_;
  std::vector<Fr> powers_;  // of ψ, from -reach_ to reach_
  std::vector<Fr> tree_;
  std::vector<std::uint32_t> reversed_;
  Fr inverse_size_;
};

}  // namespace optimsm::poly
