#include "groth16/quotient.hpp"

#include <algorithm>
#include <string>

#include "curve/with_g2.hpp"
#include "poly/domain_of.hpp"

namespace optimsm::groth16 {
namespace {

template <class P>
Field<P> element_at(std::span<const Limb> values, std::size_t index) {
  Field<P> element;
  std::ranges::copy(values.subspan(index * P::kLimbs, P::kLimbs), element.limbs.begin());
  return element;
}

/// The e for which the caller's root to the power of e is the domain's own ω. Provers differ in
/// their roots: on BLS12-381, gnark's and arkworks's is a power of 7, and snarkjs's of 5.
template <class P>
std::uint64_t exponent_to_omega(const Rows& rows, std::uint64_t size) {
  using Fr = Field<P>;
  const Fr root = Fr::from_integer(element_at<P>(rows.root, 0).limbs);
  const Fr omega = poly::root_of_unity<P>(size);
  std::uint64_t exponent = 0;
  for (std::uint64_t bit = 1; bit < size; bit *= 2) {
    const std::uint64_t rest = size / (2 * bit);
    if (root.power(Limbs<1>{exponent * rest}) != omega.power(Limbs<1>{rest})) exponent |= bit;
  }
  if (root.power(Limbs<1>{exponent}) != omega || root.power(Limbs<1>{size}) != Fr::one()) {
    throw InputError("the root does not generate a domain of " + std::to_string(size));
  }
  return exponent;
}

/// x^n - 1 is -2 all over the coset. Dividing a by that divides c too, and so the numerator.
template <class P>
LimbBuffer quotient_in(const Rows& rows, std::uint64_t size, Workers workers) {
  using Fr = Field<P>;
  const poly::Domain domain = poly::domain_of<P>(size);
  const poly::Tiling tiling = domain.tiling(poly::Form::kValues);
  const std::uint64_t step = exponent_to_omega<P>(rows, size);
  const Fr divided = -Fr::from_integer({2}).inverse();  // a Montgomery factor leaves a value plain
  const auto source = [&](std::size_t matrix, std::size_t rank, std::span<Limb> values) {
    const std::span given = matrix == 0 ? rows.a : rows.b;
    for (; !values.empty(); values = values.subspan(P::kLimbs), ++rank) {
      const std::uint64_t row = tiling.index(rank) * step & (size - 1);
      Fr value = row < given.size() / P::kLimbs ? element_at<P>(given, row) : Fr::zero();
      if (matrix == 0) value = value * divided;
      std::ranges::copy(value.limbs, values.begin());
    }
  };
  LimbBuffer h = numerator_on_coset(domain, P::kLimbs, source, workers);
  domain.transform(poly::Form::kCosetValues, poly::Form::kCoefficients, h.limbs, workers);
  h.limbs = h.limbs.first((size - 1) * P::kLimbs);  // its degree is at most n - 2
  return h;
}

}  // namespace

LimbBuffer numerator_on_coset(const poly::Domain& domain, std::size_t limbs, const RowSource& rows,
                              Workers workers) {
  enum Polynomial : std::uint8_t { kLeft, kRight, kProduct, kCount };
  LimbBuffer numerator(domain.size() * limbs, Contents::kSecret);
  const auto on_domain = [&](poly::Tile& tile) {
    for (const Polynomial matrix : {kLeft, kRight}) {
      tile.generate(matrix,
                    [&](std::size_t rank, std::span<Limb> values) { rows(matrix, rank, values); });
    }
    tile.multiply(kProduct, kLeft, kRight);
  };
  const auto on_coset = [&](poly::Tile& tile) {
    tile.multiply(kLeft, kLeft, kRight);
    tile.subtract(kLeft, kLeft, kProduct);
    tile.store(numerator.limbs, kLeft);
  };
  domain.transform(poly::Form::kValues, poly::Form::kCosetValues, kCount, on_domain, on_coset,
                   workers);
  return numerator;
}

void check_rows(const Rows& rows, const Points& h) {
  with_g2(h.group->curve(), [&]<class C>(C) {
    using P = typename C::Scalar;
    const std::uint64_t size = h.size() + 1;
    if (!poly::has_domain<P>(size)) {
      throw InputError("the key's h has " + std::to_string(h.size()) +
                       " points, which is not one less than a power of two below 2^" +
                       std::to_string(P::kTwoAdicity));
    }
    if (rows.a.size() != rows.b.size() || rows.a.size() > size * P::kLimbs) {
      throw InputError("a and b must have equally many rows, and at most " + std::to_string(size));
    }
    if (rows.root.size() != P::kLimbs) throw InputError("the root must be one scalar");
    exponent_to_omega<P>(rows, size);
  });
}

LimbBuffer quotient_of(const Rows& rows, const Points& h, Workers workers) {
  LimbBuffer quotient(0);
  with_g2(h.group->curve(), [&]<class C>(C) {
    quotient = quotient_in<typename C::Scalar>(rows, h.size() + 1, workers);
  });
  return quotient;
}

}  // namespace optimsm::groth16
