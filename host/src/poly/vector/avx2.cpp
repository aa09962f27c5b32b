#include "poly/roots.hpp"
#include "poly/vector/vector_kernels.hpp"

#ifdef OPTIMSM_X86_64
#include "field/vector/avx2.hpp"

OPTIMSM_BEGIN_TARGET("avx2")

#include "poly/kernels_in.hpp"
#include "poly/vector/lane_math.hpp"
#include "poly/vector/narrow_unit.hpp"

namespace optimsm::poly {

struct Words256 : Avx2::Unit {
  OPTIMSM_INLINE static Vector repeat(std::uint32_t word) {
    return Vector(_mm256_set1_epi32(static_cast<int>(word)));
  }
};

}  // namespace optimsm::poly

OPTIMSM_END_TARGET

namespace optimsm::poly {

template <class P, class Set>
std::unique_ptr<const Kernels> vector_kernels(Sides sides) {
  return std::make_unique<KernelsIn<LaneMath<NarrowUnit<Words256>, P>, P>>(Set::kName, sides);
}

template std::unique_ptr<const Kernels> vector_kernels<Bls12_381Curve::Scalar, Avx2>(Sides);
template std::unique_ptr<const Kernels> vector_kernels<Bn254Curve::Scalar, Avx2>(Sides);

}  // namespace optimsm::poly
#endif
