#pragma once

#include <memory>

#include "curves.hpp"
#include "field/vector/instruction_sets.hpp"
#include "poly/kernels.hpp"

namespace optimsm::poly {

/// The fields of the provers. The source of each instruction set compiles vector_kernels() for
/// them.
template <class P>
inline constexpr bool kHasVectorKernels =
    std::is_same_v<P, Bls12_381Curve::Scalar> || std::is_same_v<P, Bn254Curve::Scalar>;

template <class P, class Set>
std::unique_ptr<const Kernels> vector_kernels(Sides sides);

}  // namespace optimsm::poly
