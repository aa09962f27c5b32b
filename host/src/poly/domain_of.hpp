#pragma once

#include <string>

#include "poly/domain.hpp"
#include "poly/kernels_in.hpp"
#include "poly/scalar_math.hpp"
#include "poly/vector/vector_kernels.hpp"

namespace optimsm::poly {

/// Whether the field has a domain of that size. The coset needs a root of unity of twice the order.
template <class P>
constexpr bool has_domain(std::uint64_t size) {
  return std::has_single_bit(size) && size < std::uint64_t{1} << P::kTwoAdicity;
}

/// The domain of that size modulo `P`, with the widest code that is usable.
template <class P>
Domain domain_of(std::size_t size) {
  if (!has_domain<P>(size))
    throw InputError("the field has no domain of size " + std::to_string(size));
  const Sides sides(size);
#ifdef OPTIMSM_X86_64
  constexpr std::size_t kMostLanes = 8;
  if constexpr (kHasVectorKernels<P>) {
    if (sides.rows >= kMostLanes) {
      if (is_usable<Avx512ifma>()) return Domain(vector_kernels<P, Avx512ifma>(sides));
      if (is_usable<Avx512f>()) return Domain(vector_kernels<P, Avx512f>(sides));
      if (is_usable<Avx2>()) return Domain(vector_kernels<P, Avx2>(sides));
    }
  }
#endif
  return Domain(std::make_unique<KernelsIn<ScalarMath<P>, P>>("scalar", sides));
}

}  // namespace optimsm::poly
