#pragma once

// Carry chains, which are written twice: in PTX for a GPU, and in C++ for the emulator.

#include "kernels/dialect.hpp"

namespace optimsm::gpu {

/// The carry flag. Each operation takes it in and sets it; a chain either adds or subtracts.
///
/// A GPU thread has one flag, which no call preserves. So a chain is inlined whole, and ends before
/// another begins.
class Carry {
 public:
#ifdef __CUDACC__
  OPTIMSM_INLINE void clear() { chained_ = false; }

  OPTIMSM_INLINE Word add(Word a, Word b) {
    if (chained_) {
      asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
      asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    chained_ = true;
    return a;
  }

  OPTIMSM_INLINE Word subtract(Word a, Word b) {
    if (chained_) {
      asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
      asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    chained_ = true;
    return a;
  }

  /// a * b + c. The assembler fuses the two halves into one wide instruction.
  OPTIMSM_INLINE Wide multiply_add(Word a, Word b, Wide c) {
    Word low = lower(c);
    Word high = upper(c);
    if (chained_) {
      asm volatile("madc.lo.cc.u32 %0, %1, %2, %0;" : "+r"(low) : "r"(a), "r"(b));
    } else {
      asm volatile("mad.lo.cc.u32 %0, %1, %2, %0;" : "+r"(low) : "r"(a), "r"(b));
    }
    asm volatile("madc.hi.cc.u32 %0, %1, %2, %0;" : "+r"(high) : "r"(a), "r"(b));
    chained_ = true;
    return widen(low, high);
  }

 private:
  bool chained_ = false;  // known at compile time, once the loops are unrolled
#else
  OPTIMSM_INLINE void clear() { flag_ = 0; }

  OPTIMSM_INLINE Word add(Word a, Word b) {
    const Wide sum = Wide{a} + b + flag_;
    flag_ = upper(sum);
    return lower(sum);
  }

  OPTIMSM_INLINE Word subtract(Word a, Word b) {
    const Wide difference = Wide{a} - b - flag_;
    flag_ = upper(difference) & 1;
    return lower(difference);
  }

  OPTIMSM_INLINE Wide multiply_add(Word a, Word b, Wide c) {
    const Wide sum = Wide{a} * b + flag_ + c;
    flag_ = sum < c ? 1 : 0;
    return sum;
  }

 private:
  Wide flag_ = 0;
#endif
};

}  // namespace optimsm::gpu
