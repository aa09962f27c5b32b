#pragma once

#include "kernels/accumulate.hpp"

namespace optimsm::gpu {

/// Adds two affine points of a bucket to each other, then their sum to the bucket. That takes 19
/// products and 15 reductions, where the default takes 20 and 18.
template <class C>
struct InPairs : Accumulation<C> {
  using Sum = Homogeneous<C>;
  using F = typename C::Coordinate;
  using Products = typename Accumulation<C>::Products;
  static constexpr int kLeastBlocks = C::kWords <= 8 ? 3 : 2;

  OPTIMSM_INLINE static void run(const Accumulate& launch, Word thread) {
    ThreadShare<Sum> share(launch, launch.keys, launch.pairs, thread);
    for (Word pair = share.begin; pair < share.end; ++pair) {
      const Word key = InPairs::key(launch, pair);
      share.enter(launch.buckets, key);
      const Affine<C> first = InPairs::point(launch, pair);
      Sum term = Sum::from(first);
      if (pair + 1 < share.end && InPairs::key(launch, pair + 1) == key) {
        const Affine<C> second = InPairs::point(launch, pair + 1);
        // Equal and opposite points go one at a time.
        if (const F run = second.x - first.x; !run.is_zero()) {
          term = along_chord(first, run, second.y - first.y);
          count_addition();
          ++pair;
        }
      }
      InPairs::template look_ahead<Sum>(launch, pair, share.end);
      InPairs::template look_ahead<Sum>(launch, pair + 1, share.end);
      share.sum.template add<Products>(term);
      count_addition();
    }
    share.leave();
  }

 private:
  OPTIMSM_INLINE static Sum along_chord(const Affine<C>& first, const F& run, const F& rise) {
    const F square = Products::square(run);
    const F cube = Products::multiply(square, run);
    const F scaled_x = Products::multiply(first.x, square);
    const F x = Products::square(rise) - cube - scaled_x - scaled_x;
    return {Products::multiply(x, run), Products::dot(rise, scaled_x - x, -first.y, cube), cube};
  }
};

}  // namespace optimsm::gpu
