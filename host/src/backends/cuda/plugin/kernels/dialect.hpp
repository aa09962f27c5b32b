#pragma once

// What lets one source serve nvcc and, for the emulator, a C++ compiler.

#include <cstdint>

#ifdef __CUDACC__
#define OPTIMSM_INLINE __device__ __forceinline__
#define OPTIMSM_CALLED __device__ __noinline__
#define OPTIMSM_CONSTANT static __constant__
#define OPTIMSM_UNROLL _Pragma("unroll")
#define OPTIMSM_UNROLL_ON_GPU _Pragma("unroll")
#else
#define OPTIMSM_INLINE inline
#define OPTIMSM_CALLED [[gnu::noinline]]
#define OPTIMSM_CONSTANT inline constexpr
#define OPTIMSM_UNROLL _Pragma("GCC unroll 12")
#define OPTIMSM_UNROLL_ON_GPU
#endif

namespace optimsm::gpu {

using Word = std::uint32_t;
using Wide = std::uint64_t;
inline constexpr int kWordBits = 32;

/// A value that the compiler must not know, because it would emit worse code for it.
OPTIMSM_CONSTANT Word kHiddenOnes = ~Word{0};

#ifdef __CUDACC__
OPTIMSM_INLINE void count_product() {}
OPTIMSM_INLINE void count_addition() {}
#else
/// What the running thread has done, for the emulator's tests.
struct Work {
  std::uint64_t products = 0;
  std::uint64_t additions = 0;  // of the accumulation
};
inline constinit thread_local Work thread_work;

OPTIMSM_INLINE void count_product() { ++thread_work.products; }
OPTIMSM_INLINE void count_addition() { ++thread_work.additions; }
#endif

OPTIMSM_INLINE Word lower(Wide value) { return static_cast<Word>(value); }
OPTIMSM_INLINE Word upper(Wide value) { return static_cast<Word>(value >> kWordBits); }
OPTIMSM_INLINE Wide widen(Word low, Word high) { return Wide{high} << kWordBits | low; }

}  // namespace optimsm::gpu
