#include "poly/roots.hpp"
#include "poly/vector/vector_kernels.hpp"

#ifdef OPTIMSM_X86_64
#include "field/vector/target.hpp"

OPTIMSM_BEGIN_TARGET("avx512f")

#include "field/vector/registers_512.hpp"
#include "poly/kernels_in.hpp"
#include "poly/vector/lane_math.hpp"
#include "poly/vector/narrow_unit.hpp"

namespace optimsm::poly {

struct Words512 : Registers512 {
  OPTIMSM_INLINE static Vector repeat(std::uint32_t word) {
    return Vector(_mm512_set1_epi32(static_cast<int>(word)));
  }

  /// GCC 12 warns about its own header for the intrinsic that takes no mask.
  OPTIMSM_INLINE static Vector multiply(Vector a, Vector b) {
    return Vector(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
  }
};

}  // namespace optimsm::poly

OPTIMSM_END_TARGET

namespace optimsm::poly {

template <class P, class Set>
std::unique_ptr<const Kernels> vector_kernels(Sides sides) {
  return std::make_unique<KernelsIn<LaneMath<NarrowUnit<Words512>, P>, P>>(Set::kName, sides);
}

template std::unique_ptr<const Kernels> vector_kernels<Bls12_381Curve::Scalar, Avx512f>(Sides);
template std::unique_ptr<const Kernels> vector_kernels<Bn254Curve::Scalar, Avx512f>(Sides);

}  // namespace optimsm::poly
#endif
