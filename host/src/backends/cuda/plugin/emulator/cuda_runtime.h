#pragma once

// The part of the CUDA runtime that the backend uses, on the CPU. It is stricter than a GPU, to
// catch without one what a GPU would punish only now and then: see docs/cuda.md.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#define OPTIMSM_EMULATED

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
#define CUDART_VERSION 13000
#define __global__
#define __launch_bounds__(...)

inline int __ffs(int value) { return __builtin_ffs(value); }
void __syncthreads();
unsigned __shfl_xor_sync(unsigned members, unsigned value, int mask);
// NOLINTEND(bugprone-reserved-identifier)

/// Threads change only where they wait for each other.
inline unsigned atomicAdd(unsigned* word, unsigned value) {
  return std::exchange(*word, *word + value);
}

enum [[nodiscard]] cudaError_t : std::uint8_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorInsufficientDriver,
  cudaErrorNoDevice,
  cudaErrorNoKernelImageForDevice,
  cudaErrorInvalidDeviceFunction,
  cudaErrorUnsupportedPtxVersion,
  cudaErrorNotReady,
  cudaErrorUnknown,  // a rule was broken, and cudaGetErrorString() says which
};

enum cudaMemcpyKind : std::uint8_t { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaDeviceAttr : std::uint8_t {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
};
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;

using cudaStream_t = struct EmulatedStream*;
using cudaEvent_t = struct EmulatedEvent*;

struct dim3 {
  unsigned x = 1;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  std::size_t dynamicSmemBytes = 0;
  cudaStream_t stream = nullptr;
};

inline constinit thread_local dim3 blockIdx, threadIdx;

const char* cudaGetErrorString(cudaError_t status);
inline cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes);
cudaError_t cudaMalloc(void** data, std::size_t bytes);
cudaError_t cudaFree(void* data);
cudaError_t cudaMallocHost(void** data, std::size_t bytes);
cudaError_t cudaFreeHost(void* data);
cudaError_t cudaMemsetAsync(void* data, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventQuery(cudaEvent_t event);

namespace optimsm::gpu::emulator {

struct ElementType {
  std::uint32_t size;
  std::uint16_t alignment;
  bool writable;
};

/// Where the running thread finds an element of an array in device memory.
void* element(const std::byte* array, std::size_t bytes, std::size_t index, ElementType type);

// The twins of kernels/block.hpp.
unsigned shared_load(unsigned index);
void shared_store(unsigned index, unsigned value);
unsigned shared_fetch_add(unsigned index, unsigned value);
void multiply_matrices(unsigned (&d)[4], const unsigned (&a)[4], const unsigned (&b)[2]);

cudaError_t resident_blocks(int* blocks);
cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread);

}  // namespace optimsm::gpu::emulator

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/,
                                                          int /*threads*/, std::size_t /*shared*/) {
  return optimsm::gpu::emulator::resident_blocks(blocks);
}

template <class Argument>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Argument),
                               const Argument& argument) {
  return optimsm::gpu::emulator::launch(*config, [kernel, argument] { kernel(argument); });
}
