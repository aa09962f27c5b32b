#pragma once

#include "kernels/accumulate.hpp"
#include "kernels/recode.hpp"
#include "kernels/reduce.hpp"
#include "kernels/shift.hpp"

namespace optimsm::gpu {

/// `T` is the group, or what a bucket holds if the launch works on buckets.
template <class T, class L>
__global__ void __launch_bounds__(kBlockThreads, kLeastBlocksOf<T::kWords>) kernel(const L launch) {
  const Word thread = blockIdx.x * kBlockThreads + threadIdx.x;
  if (thread < launch.threads) run<T>(launch, thread);
}

template <class Method>
__global__ void __launch_bounds__(kBlockThreads, Method::kLeastBlocks)
    accumulate(const Accumulate launch) {
  Method::run(launch, blockIdx.x * kBlockThreads + threadIdx.x);
}

}  // namespace optimsm::gpu
