#pragma once

#include <type_traits>

#include "kernels/launches.hpp"
#include "kernels/point.hpp"

namespace optimsm::gpu {

#ifdef __CUDACC__
/// Beyond this, ten inlined products outgrow the instruction cache and take minutes to compile.
inline constexpr int kMostInlinedWords = 12;
#else
inline constexpr int kMostInlinedWords = 0;
#endif

/// Adds a thread's share of `count` items to their buckets. Items of one key are neighbours.
///
/// A bucket belongs to the thread that has its first item. A thread whose share begins in the
/// middle of a bucket leaves that part in its own slot, so nothing is locked and nothing is atomic.
/// It is one flat loop, so that the threads of a warp add in step wherever their buckets end.
template <class C, class L, class AddItem>
OPTIMSM_INLINE void sum_share(const L& launch, const Region& keys, Word count, Word thread,
                              const AddItem& add_item) {
  Word& left_over = launch.out.keys.template at<Word>(thread);
  left_over = launch.none;
  // An empty share between two others would part the slots of one bucket.
  const Word shares = count < launch.threads ? count : launch.threads;
  if (thread >= shares) return;
  const auto begin = static_cast<Word>(Wide{count} * thread / shares);
  const auto end = static_cast<Word>(Wide{count} * (thread + 1) / shares);

  Word current = launch.none;
  Xyzz<C> sum{};
  Xyzz<C>* home = nullptr;
  if (begin > 0 && keys.at<const Word>(begin - 1) == keys.at<const Word>(begin)) {
    current = left_over = keys.at<const Word>(begin);
    if (current != launch.none) home = &launch.out.sums.template at<Xyzz<C>>(thread);
  }
  for (Word item = begin; item < end; ++item) {
    const Word key = keys.at<const Word>(item);
    if (key == launch.none) continue;
    if (key != current) {
      if (home != nullptr) *home = sum;
      current = key;
      home = &launch.buckets.template at<Xyzz<C>>(key);
      sum = *home;
    }
    add_item(sum, item);
  }
  if (home != nullptr) *home = sum;
}

/// The pairs that have a bucket. The sort has put them first.
OPTIMSM_INLINE Word count_useful(const Accumulate& launch) {
  Word low = 0;
  for (Word high = launch.pairs; low < high;) {
    const Word middle = low + (high - low) / 2;
    if (launch.keys.at<const Word>(middle) == launch.none) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <class C>
OPTIMSM_INLINE void run(const Accumulate& launch, Word thread) {
  using Products =
      std::conditional_t<C::kWords <= kMostInlinedWords, InlineProducts, CalledProducts>;
  sum_share<C>(launch, launch.keys, count_useful(launch), thread, [&](Xyzz<C>& sum, Word item) {
    const Word value = launch.values.at<const Word>(item);
    Affine<C> point = launch.table.at<const Affine<C>>(value / 2);
    if (value % 2 != 0) point.y = -point.y;
    sum.template add<Products>(point);
#ifdef OPTIMSM_EMULATED
    emulator::count_addition();
#endif
  });
}

template <class C>
OPTIMSM_INLINE void run(const Join& launch, Word thread) {
  sum_share<C>(launch, launch.in.keys, launch.slots, thread,
               [&](Xyzz<C>& sum, Word item) { sum.add(launch.in.sums.at<const Xyzz<C>>(item)); });
}

}  // namespace optimsm::gpu
