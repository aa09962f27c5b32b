#pragma once

// What threads do together. The emulator's cuda_runtime.h has the twins.

#include "kernels/region.hpp"

namespace optimsm::gpu {

inline constexpr Word kWarpThreads = 32;

#ifdef __CUDACC__
extern __shared__ Word shared_words[];

/// It is volatile, or the compiler would keep in registers what was stored to free them.
OPTIMSM_INLINE Word shared_load(Word index) {
  return *static_cast<volatile Word*>(&shared_words[index]);
}

OPTIMSM_INLINE void shared_store(Word index, Word value) {
  *static_cast<volatile Word*>(&shared_words[index]) = value;
}

OPTIMSM_INLINE Word shared_fetch_add(Word index, Word value) {
  return atomicAdd(&shared_words[index], value);
}

/// d += a b, for matrices of 16 by 32 and of 32 by 8 bytes that the warp holds in fragments.
OPTIMSM_INLINE void multiply_matrices(Word (&d)[4], const Word (&a)[4], const Word (&b)[2]) {
#if __CUDA_ARCH__ < 800
  // sm_75 takes only 8 by 16 bytes of a, and a[i] is such a quarter: the rows from 8 (i % 2) and
  // the columns from 16 (i / 2).
  OPTIMSM_UNROLL
  for (int i = 0; i < 4; ++i) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(d[i % 2 * 2]), "+r"(d[i % 2 * 2 + 1])
                 : "r"(a[i]), "r"(b[i / 2]));
  }
#else
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}
#else
using emulator::multiply_matrices;
using emulator::shared_fetch_add;
using emulator::shared_load;
using emulator::shared_store;
#endif

/// Adds to a Word of device memory that other threads add to too, and gives what it was.
OPTIMSM_INLINE Word fetch_add(const Region& words, Word index, Word value) {
  return atomicAdd(const_cast<Word*>(&words.at<const Word>(index)), value);
}

}  // namespace optimsm::gpu
