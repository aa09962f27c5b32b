#pragma once

#include "kernels/accumulate.hpp"

namespace optimsm::gpu {

/// One complete addition for every digit, whatever it and the bucket are. Join and Fold then skip
/// none either.
template <class C>
struct FixedWork : Accumulation<C> {
  using Sum = Homogeneous<C>;

  OPTIMSM_INLINE static void run(const Accumulate& launch, Word thread) {
    FixedWork::template each_point<Sum, Sum>(
        launch, thread, [](Sum& sum, const Affine<C>& point) { sum.add(Sum::from(point)); });
  }
};

}  // namespace optimsm::gpu
