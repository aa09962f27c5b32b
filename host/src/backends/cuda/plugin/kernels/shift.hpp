#pragma once

#include "kernels/launches.hpp"
#include "kernels/point.hpp"

namespace optimsm::gpu {

/// Montgomery's batch inversion. On the way up, each point is stored times the denominators before
/// it; on the way down, the inverse of those and its own finishes it.
template <class C>
OPTIMSM_INLINE void run(const Shift& launch, Word thread) {
  using F = typename C::Coordinate;
  const Word points = (launch.count - thread - 1) / launch.threads + 1;
  F product = F::one();
  for (Word step = 0; step < points; ++step) {
    const Word i = thread + step * launch.threads;
    auto point = Xyzz<C>::from(launch.from.at<const Affine<C>>(i));
    for (Word left = launch.doublings; left > 0 && !point.is_infinity(); --left) {
      point = Xyzz<C>::twice(point);
    }
    const Homogeneous<C> exact =
        point.is_infinity() ? Homogeneous<C>{{}, {}, F::one()} : point.homogeneous();
    launch.to.at<Affine<C>>(i) = {exact.x * product, exact.y * product};
    launch.scratch.at<F>(i) = exact.z;
    product = product * exact.z;
  }
  F factor = inverse(product);
  for (Word step = points; step-- > 0;) {
    const Word i = thread + step * launch.threads;
    auto& point = launch.to.at<Affine<C>>(i);
    point = {point.x * factor, point.y * factor};
    factor = factor * launch.scratch.at<F>(i);
  }
}

}  // namespace optimsm::gpu
