#pragma once

#include "kernels/accumulate.hpp"
#include "kernels/recode.hpp"
#include "kernels/reduce.hpp"
#include "kernels/shift.hpp"

namespace optimsm::gpu {

/// Three blocks on a multiprocessor leave a thread 168 registers, which hold seven values of 12
/// words.
template <class C>
constexpr int kLeastBlocks = C::kWords <= 12 ? 3 : 1;

template <class C, class L>
__global__ void __launch_bounds__(kBlockThreads, kLeastBlocks<C>) kernel(const L launch) {
  const Word thread = blockIdx.x * kBlockThreads + threadIdx.x;
  if (thread < launch.threads) run<C>(launch, thread);
}

}  // namespace optimsm::gpu
