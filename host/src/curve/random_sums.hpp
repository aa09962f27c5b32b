#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

#include "curve/accumulator.hpp"

namespace optimsm {

/// Sums of random subsets of the points, of which there must be more than 72. The sums are fewer
/// than the points. All are in the subgroup if all of `points` are, and otherwise with a
/// probability of at most 2^-72.
///
/// In each round, each point draws one of 2^bits buckets, and bucket 0 is thrown away. Take a point
/// P outside the subgroup, and fix the draws of the others. Modulo the subgroup, P changes the sum
/// of any bucket that it joins, so at most one of its draws leaves every sum zero. A round thus
/// misses it with a probability of at most 2^-bits, whatever its order.
template <class C>
std::vector<Affine<C>> random_sums(std::span<const Affine<C>> points, Progress& progress) {
  constexpr unsigned kSoundnessBits = 72;
  constexpr int kMostBits = 12;
  constexpr std::size_t kBucketPoints = 128;  // a bucket gets at least half as many
  const int wanted_bits = static_cast<int>(std::bit_width(points.size() / kBucketPoints));
  const unsigned rounds = divide_up(kSoundnessBits, std::clamp(wanted_bits, 1, kMostBits));
  const std::uint32_t buckets = 1U << divide_up(kSoundnessBits, rounds);

  Accumulator<C> slots(rounds * buckets, progress);
  std::array<std::uint16_t, 128> draws;  // the most that getentropy() gives
  for (unsigned round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i % draws.size() == 0 && getentropy(draws.data(), sizeof(draws)) != 0) {
        throw std::system_error(errno, std::generic_category(), "no randomness to check points");
      }
      const std::uint32_t bucket = draws[i % draws.size()] & (buckets - 1);
      if (bucket != 0 && !points[i].is_infinity()) slots.add(round * buckets + bucket, points[i]);
    }
  }
  slots.drain();

  std::vector<Affine<C>> sums;
  slots.take(0, rounds * buckets,
             [&](std::uint32_t, const Affine<C>& sum) { sums.push_back(sum); });
  return sums;
}

}  // namespace optimsm
