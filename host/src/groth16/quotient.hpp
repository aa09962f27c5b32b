// The quotient of Groth16. The polynomials a and b have the rows of the matrices A and B, times the
// witness, for their values on the domain, and c has the products of those values.

#pragma once

#include <functional>
#include <span>

#include "poly/domain.hpp"
#include "table/table.hpp"

namespace optimsm::groth16 {

/// Fills `values` with those of a (matrix 0) or b (matrix 1), from that rank of the tiling on.
using RowSource = std::function<void(std::size_t matrix, std::size_t rank, std::span<Limb> values)>;

/// The values of a b - c on the domain's coset. Each has so many limbs.
LimbBuffer numerator_on_coset(const poly::Domain& domain, std::size_t limbs, const RowSource& rows,
                              Workers workers);

/// The values of a and b as a caller's own constraint system gives them. All are below r.
struct Rows {
  std::span<const Limb> a, b;  // equally many, and those after the last are 0
  std::span<const Limb> root;  // one value: row i lies at its i-th power
};

/// Throws InputError unless the rows fit a domain of one element more than `h`, which the root
/// generates.
void check_rows(const Rows& rows, const Points& h);

/// The coefficients of (a b - c) / (x^n - 1), one for each point of `h`. The rows are checked.
LimbBuffer quotient_of(const Rows& rows, const Points& h, Workers workers);

}  // namespace optimsm::groth16
