#pragma once

#include "kernels/accumulate.hpp"
#include "kernels/block.hpp"

namespace optimsm::gpu {

/// A value in the thread's own part of shared memory. Neighbouring threads use neighbouring banks.
template <class F, int kSlot>
struct Parked {
  OPTIMSM_INLINE operator F() const {
    Words<F::kWords> words;
    OPTIMSM_UNROLL
    for (int i = 0; i < F::kWords; ++i) words[i] = shared_load(place(i));
    return F::from(words);
  }

  OPTIMSM_INLINE Parked& operator=(const F& value) {
    const Words<F::kWords> words = value.stored();
    OPTIMSM_UNROLL
    for (int i = 0; i < F::kWords; ++i) shared_store(place(i), words[i]);
    return *this;
  }

 private:
  OPTIMSM_INLINE static Word place(int word) {
    return (kSlot * F::kWords + word) * kBlockThreads + threadIdx.x;
  }
};

/// Keeps three of the running sum's four coordinates in shared memory. In G1 that makes room for
/// one more block, and in a wide field it replaces the compiler's spills to device memory.
template <class C>
struct Spilling : Accumulation<C> {
  using Running = Xyzz<C, Parked>;
  static constexpr int kLeastBlocks = C::kWords <= 12 ? 4 : 1;
  static constexpr int kSharedWords = 3 * C::kWords * kBlockThreads;

  OPTIMSM_INLINE static void run(const Accumulate& launch, Word thread) {
    Spilling::template each_point<Xyzz<C>, Running>(
        launch, thread, [](Running& sum, const Affine<C>& point) {
          sum.template add<typename Spilling::Products>(point);
        });
  }
};

}  // namespace optimsm::gpu
