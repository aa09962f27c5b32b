#pragma once

#include <type_traits>

#include "kernels/point.hpp"
#include "kernels/share.hpp"

namespace optimsm::gpu {

#ifdef __CUDACC__
/// Beyond this, ten inlined products outgrow the instruction cache and take minutes to compile.
inline constexpr int kMostInlinedWords = 12;
#else
inline constexpr int kMostInlinedWords = 0;
#endif

/// Three blocks on a multiprocessor leave a thread 168 registers, which hold seven values of 12
/// words.
template <int kWords>
inline constexpr int kLeastBlocksOf = kWords <= 12 ? 3 : 1;

/// The default way to run an Accumulate. An alternative derives from it, and replaces what differs.
template <class C>
struct Accumulation {
  using Group = C;
  using Sum = Xyzz<C>;  // what a bucket holds, also in the launches that follow
  using Products =
      std::conditional_t<C::kWords <= kMostInlinedWords, InlineProducts, CalledProducts>;
  static constexpr int kLeastBlocks = kLeastBlocksOf<C::kWords>;
  static constexpr int kSharedWords = 0;

  /// Every thread of the grid calls this, also those beyond launch.threads.
  OPTIMSM_INLINE static void run(const Accumulate& launch, Word thread) {
    each_point<Sum, Sum>(launch, thread, [](Sum& sum, const Affine<C>& point) {
      sum.template add<Products>(point);
    });
  }

 protected:
  OPTIMSM_INLINE static Word key(const Accumulate& launch, Word pair) {
    return launch.keys.at<const Word>(pair);
  }

  OPTIMSM_INLINE static Affine<C> point(const Accumulate& launch, Word pair) {
    const Word value = launch.values.at<const Word>(pair);
    Affine<C> entry = launch.table.at<const Affine<C>>(value / 2);
    entry.y = C::Coordinate::from(select(value % 2 == 0, entry.y.stored(), (-entry.y).stored()));
    return entry;
  }

  /// Fetches what the pair after this one will need, while this one's addition runs.
  template <class Bucket>
  OPTIMSM_INLINE static void look_ahead(const Accumulate& launch, Word pair, Word end) {
    if (pair + 1 >= end) return;
    launch.table.prefetch<Affine<C>>(launch.values.at<const Word>(pair + 1) / 2);
    if (key(launch, pair + 1) != key(launch, pair)) {
      launch.buckets.prefetch<Bucket>(key(launch, pair + 1));
    }
  }

  template <class Bucket, class Running, class Add>
  OPTIMSM_INLINE static void each_point(const Accumulate& launch, Word thread, const Add& add) {
    ThreadShare<Bucket, Running> share(launch, launch.keys, launch.pairs, thread);
    for (Word pair = share.begin; pair < share.end; ++pair) {
      share.enter(launch.buckets, key(launch, pair));
      const Affine<C> term = point(launch, pair);
      look_ahead<Bucket>(launch, pair, share.end);
      add(share.sum, term);
      count_addition();
    }
    share.leave();
  }
};

}  // namespace optimsm::gpu
