#pragma once

#include "kernels/launches.hpp"

namespace optimsm::gpu {

struct Grid {
  Word threads;  // at least; blocks are whole
  Word shared_words;
  cudaStream_t stream;
};

template <class L>
cudaError_t start(void (*kernel)(L), const L& launch, const Grid& grid) {
  cudaLaunchConfig_t config{};
  config.gridDim.x = (grid.threads + kBlockThreads - 1) / kBlockThreads;
  config.blockDim.x = kBlockThreads;
  config.dynamicSmemBytes = grid.shared_words * sizeof(Word);
  config.stream = grid.stream;
  return cudaLaunchKernelEx(&config, kernel, launch);
}

}  // namespace optimsm::gpu
