// Every kernel of every curve. nvcc compiles this for a GPU, and a C++ compiler for the emulator.

#include "gpu_curves.hpp"
#include "kernels/kernel.hpp"

namespace optimsm::gpu {
namespace {

template <class C>
struct Launcher {
  cudaStream_t stream;

  template <class L>
  cudaError_t operator()(const L& launch) const {
    cudaLaunchConfig_t config{};
    config.gridDim.x = (launch.threads + kBlockThreads - 1) / kBlockThreads;
    config.blockDim.x = kBlockThreads;
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel<C, L>, launch);
  }
};

template <class C>
cudaError_t start(const Launch& launch, cudaStream_t stream) {
  return std::visit(Launcher<C>{stream}, launch);
}

template <class C>
cudaError_t resident_blocks(int* blocks) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel<C, Accumulate>, kBlockThreads,
                                                       0);
}

template <class C, class... Others>
Kernels find_among(unsigned curve_id, CurveList<C, Others...> /*curves*/) {
  if constexpr (sizeof...(Others) != 0) {
    if (curve_id != C::kId) return find_among(curve_id, CurveList<Others...>{});
  }
  return {start<C>, resident_blocks<C>};
}

}  // namespace

Kernels find_kernels(unsigned curve_id) { return find_among(curve_id, AllCurves{}); }

}  // namespace optimsm::gpu
