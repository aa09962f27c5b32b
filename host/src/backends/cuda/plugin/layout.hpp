#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "kernels/launches.hpp"
#include "plan/plan.hpp"
#include "support/range.hpp"

namespace optimsm::gpu {

/// The partial sums that one thread of a Join takes.
inline constexpr Word kJoinShare = 4;

/// What a plan may count on in each GPU.
struct Capacity {
  std::uint64_t multiprocessors = 0;
  std::uint64_t threads = 0;  // of Accumulate, resident at once
  std::uint64_t free_bytes = 0;

  // The tenth that these leave is for the sort's scratch, the partial sums and the threads' stacks.
  [[nodiscard]] std::uint64_t table_bytes() const { return free_bytes / 10 * 6; }
  [[nodiscard]] std::uint64_t bucket_bytes() const { return free_bytes / 10 * 2; }
  [[nodiscard]] std::uint64_t batch_bytes() const { return free_bytes / 10; }
};

/// A bank, and the weight first + i * step of the i-th bucket that a window has in it.
struct WeightedBank : Bank {
  Word first, step;

  /// The sums that the reduction leaves of each segment: that of all, and one for each index bit.
  [[nodiscard]] Word levels() const { return std::bit_width(size - 1) + 1; }
};

/// How a plan is laid out in a GPU.
class Layout {
 public:
  /// The plan has at most window - 2 doublings.
  Layout(const GroupInfo& curve, const Plan& plan, const Capacity& capacity);

  /// Whether the buckets of an iteration fit. If not, nothing else here has a meaning.
  [[nodiscard]] bool fits() const { return fits_; }

  [[nodiscard]] unsigned doublings() const { return doublings_; }
  [[nodiscard]] const BucketMap& map() const { return map_; }
  [[nodiscard]] std::vector<WeightedBank> banks() const;

  /// The launches that reduce `buckets`, in order.
  [[nodiscard]] std::vector<Fold> layers(Region buckets) const;

  /// The points that the host gets from one iteration.
  [[nodiscard]] Word results() const;

  /// The windows in which an iteration has buckets.
  [[nodiscard]] Range windows(unsigned iteration) const;

  /// The most scalars that are uploaded and sorted together, and the most pairs that they give.
  [[nodiscard]] Word batch() const { return batch_; }
  [[nodiscard]] Word batch_pairs() const { return batch_ * scalar_pairs_; }

  /// The size of the batch after one of `previous` scalars, in an MSM of `points`. The first
  /// follows 0.
  [[nodiscard]] std::uint64_t next_batch(std::uint64_t points, std::uint64_t previous) const;

  /// The threads that accumulate so many pairs.
  [[nodiscard]] Word threads(std::uint64_t pairs) const;

  /// The threads that double so many points.
  [[nodiscard]] Word shift_threads(std::uint64_t points) const;

 private:
  [[nodiscard]] std::uint64_t least_batch() const;

  unsigned doublings_;
  std::uint64_t resident_threads_;
  BucketMap map_;
  bool fits_;
  Word scalar_pairs_;
  Word batch_;
};

/// The bytes of a coordinate; a bucket has four.
inline std::size_t coordinate_bytes(const GroupInfo& curve) { return curve.point_bytes() / 2; }

}  // namespace optimsm::gpu
