#include "layout.hpp"

#include <algorithm>

namespace optimsm::gpu {
namespace {

/// A smaller share is less work than the partial sum that it leaves.
constexpr std::uint64_t kLeastThreadPairs = 4;

/// Only the first batch's upload is not hidden, so that batch is this small a part of a long MSM.
/// A batch takes over three times as long to sum as to upload, so the next may be that much larger,
/// and then visits each bucket less often.
constexpr std::uint64_t kFirstBatchPart = 16;
constexpr std::uint64_t kBatchGrowth = 3;

/// An inversion costs as much as 60 doublings, so a thread of Shift spreads its own over many
/// points.
constexpr std::uint64_t kPointsOfAnInversion = 32;

/// Keeps keys, pairs and thread indices within 31 bits.
constexpr std::uint64_t kMostItems = std::uint64_t{1} << 30;

}  // namespace

Layout::Layout(const GroupInfo& curve, const Plan& plan, const Capacity& capacity)
    : doublings_(plan.doublings), resident_threads_(capacity.threads) {
  const auto [window, planes, rounds] = plan.shape;
  map_ = {.width = window,
          .planes = planes,
          .rounds = rounds,
          .classes = plan.iterations,
          .segments = rounds * curve.parts,
          .plain_shift = doublings_ == 0 ? 0 : doublings_ + 1,
          .plain = {},
          .odd = {}};
  const Word magnitudes = Word{1} << (window - 1);
  map_.plain.size = divide_up(magnitudes >> map_.plain_shift, map_.classes);
  map_.odd = {map_.segments * map_.plain.size,
              doublings_ == 0 ? 0 : static_cast<Word>(divide_up(magnitudes / 2, map_.classes))};
  const std::uint64_t buckets = std::uint64_t{map_.segments} * (map_.plain.size + map_.odd.size);
  map_.spare = buckets;
  map_.none = buckets + (plan.fixed_work ? 1 : 0);
  fits_ = buckets <= std::min(kMostItems, capacity.bucket_bytes() / (4 * coordinate_bytes(curve)));

  // An iteration may begin and end in the middle of a window.
  const std::uint64_t most_windows = divide_up(map_.segments + map_.classes - 1, map_.classes);
  scalar_pairs_ = std::min<Word>(most_windows, map_.segments) * planes;
  const std::uint64_t points = plan.resident_tiles();
  const std::uint64_t scalar_bytes =  // two uploads, two copies of its pairs, and scratch for Shift
      2 * curve.scalar_bytes() + 4 * sizeof(Word) * scalar_pairs_ + coordinate_bytes(curve);
  const std::uint64_t most = std::min({
      // Points that are not resident take turns in the two halves of the table's memory.
      plan.chunks > 1 ? points / 2 : points,
      std::max(divide_up(points, kFirstBatchPart) * kBatchGrowth * kBatchGrowth, least_batch()),
      kMostItems / scalar_pairs_,
      capacity.batch_bytes() / scalar_bytes,
  });
  batch_ = std::max<std::uint64_t>(most, 1);
}

std::uint64_t Layout::least_batch() const { return kLeastThreadPairs * resident_threads_; }

std::uint64_t Layout::next_batch(std::uint64_t points, std::uint64_t previous) const {
  const std::uint64_t first = std::max(divide_up(points, kFirstBatchPart), least_batch());
  return std::min<std::uint64_t>(std::max(first, kBatchGrowth * previous), batch_);
}

std::vector<WeightedBank> Layout::banks() const {
  const Word unit = Word{1} << map_.plain_shift;
  std::vector<WeightedBank> banks{{map_.plain, unit, unit}};
  if (doublings_ != 0) banks.push_back({map_.odd, 1, 2});
  return banks;
}

std::vector<Fold> Layout::layers(Region buckets) const {
  std::vector<Fold> layers;
  Fold fold{0, buckets, map_.plain, map_.odd, 0, 0, 0};
  for (fold.half = std::bit_ceil(std::max(fold.plain.size, fold.odd.size)) / 2; fold.half > 0;
       fold.half /= 2) {
    if (fold.half < fold.plain.size) ++fold.plain_blocks;
    if (fold.half < fold.odd.size) ++fold.odd_blocks;
    fold.threads = map_.segments * (fold.plain_blocks + fold.odd_blocks) * fold.half;
    layers.push_back(fold);
  }
  return layers;
}

Word Layout::results() const {
  Word levels = 0;
  for (const WeightedBank& bank : banks()) levels += bank.levels();
  return levels * map_.segments;
}

Range Layout::windows(unsigned iteration) const {
  const std::uint64_t first = std::uint64_t{iteration} * map_.segments;
  return {first / map_.classes, divide_up(first + map_.segments, map_.classes)};
}

Word Layout::threads(std::uint64_t pairs) const {
  return std::min(divide_up(pairs, kLeastThreadPairs), resident_threads_);
}

Word Layout::shift_threads(std::uint64_t points) const {
  return std::min(points, divide_up(std::max(points, resident_threads_), kPointsOfAnInversion));
}

}  // namespace optimsm::gpu
