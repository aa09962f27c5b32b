#include "poly/roots.hpp"
#include "poly/vector/vector_kernels.hpp"

#ifdef OPTIMSM_X86_64
#include "field/vector/avx512ifma.hpp"

OPTIMSM_BEGIN_TARGET("avx512f,avx512ifma")

#include "poly/kernels_in.hpp"
#include "poly/vector/lane_math.hpp"

template <>
inline constexpr bool optimsm::poly::kIgnoresExcess<optimsm::Avx512ifma::Unit> = true;

OPTIMSM_END_TARGET

namespace optimsm::poly {

template <class P, class Set>
std::unique_ptr<const Kernels> vector_kernels(Sides sides) {
  return std::make_unique<KernelsIn<LaneMath<typename Set::Unit, P>, P>>(Set::kName, sides);
}

template std::unique_ptr<const Kernels> vector_kernels<Bls12_381Curve::Scalar, Avx512ifma>(Sides);
template std::unique_ptr<const Kernels> vector_kernels<Bn254Curve::Scalar, Avx512ifma>(Sides);

}  // namespace optimsm::poly
#endif
