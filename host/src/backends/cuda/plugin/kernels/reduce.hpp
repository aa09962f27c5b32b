#pragma once

#include "kernels/launches.hpp"
#include "kernels/point.hpp"

namespace optimsm::gpu {

template <class Sum>
OPTIMSM_INLINE void run(const Fold& launch, Word thread) {
  const Word blocks = launch.plain_blocks + launch.odd_blocks;
  const Word segment = thread / launch.half / blocks;
  Word block = thread / launch.half % blocks;
  const Bank bank = block < launch.plain_blocks ? launch.plain : launch.odd;
  if (block >= launch.plain_blocks) block -= launch.plain_blocks;
  const Word index = (block == 0 ? 0 : launch.half << block) + thread % launch.half;
  if (index + launch.half >= bank.size) return;

  const Word key = bank.first_key + segment * bank.size + index;
  const Sum& other = launch.buckets.at<Sum>(key + launch.half);
  if (Sum::kSkipsInfinity && other.is_infinity()) return;
  Sum sum = launch.buckets.at<Sum>(key);
  sum.add(other);
  launch.buckets.at<Sum>(key) = sum;
}

template <class Sum>
OPTIMSM_INLINE void run(const Gather& launch, Word thread) {
  using C = typename Sum::Group;
  const Word segment = thread / launch.levels;
  const Word key =
      launch.bank.first_key + segment * launch.bank.size + (1U << thread % launch.levels) / 2;
  Homogeneous<C> point = launch.buckets.at<const Sum>(key).homogeneous();
  if constexpr (C::kParts == 2) {
    // The endomorphism commutes with sums, so no addition before this one has paid for it.
    const Word window = (launch.first_segment + segment) / launch.classes;
    if (window % 2 != 0) point.x = point.x * C::Coordinate::from(C::beta());
  }
  launch.out.at<Homogeneous<C>>(thread) = point;
}

}  // namespace optimsm::gpu
