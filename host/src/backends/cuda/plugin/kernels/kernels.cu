// Every kernel of every group. nvcc compiles this for a GPU, and a C++ compiler for the emulator.

#include "gpu_curves.hpp"
#include "kernels/alternatives/fixed_work.hpp"
#include "kernels/alternatives/pairs.hpp"
#include "kernels/alternatives/spill.hpp"
#include "kernels/alternatives/tensor.hpp"
#include "kernels/kernel.hpp"
#include "kernels/start.hpp"

namespace optimsm::gpu {
namespace {

template <class Method>
struct Launcher {
  cudaStream_t stream;

  cudaError_t operator()(const Accumulate& launch) const {
    return start(accumulate<Method>, launch, {launch.threads, Method::kSharedWords, stream});
  }

  template <class L>
  cudaError_t operator()(const L& launch) const {
    constexpr bool kHasBuckets = !std::is_same_v<L, Recode> && !std::is_same_v<L, Shift>;
    using T = std::conditional_t<kHasBuckets, typename Method::Sum, typename Method::Group>;
    return start(kernel<T, L>, launch, {launch.threads, 0, stream});
  }
};

template <class Method>
cudaError_t start_any(const Launch& launch, cudaStream_t stream) {
  return std::visit(Launcher<Method>{stream}, launch);
}

template <class Method>
cudaError_t resident_blocks(int* blocks) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, accumulate<Method>, kBlockThreads,
                                                       Method::kSharedWords * sizeof(Word));
}

template <class Method>
constexpr Kernels kKernels{start_any<Method>, resident_blocks<Method>};

template <class C>
Kernels chosen(const Choice& choice) {
  if (choice.fixed_work) return kKernels<FixedWork<C>>;
  if constexpr (C::kHasPairs) {
    if (choice.pairs) return kKernels<InPairs<C>>;
  }
  if constexpr (C::kHasTensor) {
    if (choice.tensor) return kKernels<OnTensorCores<C>>;
  }
  if constexpr (C::kHasSpill) {
    if (choice.spill) return kKernels<Spilling<C>>;
  }
  return kKernels<Accumulation<C>>;
}

template <class C, class... Others>
Kernels find_among(unsigned id, const Choice& choice, GroupList<C, Others...> /*groups*/) {
  if constexpr (sizeof...(Others) != 0) {
    if (id != C::kId) return find_among(id, choice, GroupList<Others...>{});
  }
  return chosen<C>(choice);
}

}  // namespace

Kernels find_kernels(unsigned group_id, const Choice& choice) {
  return find_among(group_id, choice, AllGroups{});
}

}  // namespace optimsm::gpu
