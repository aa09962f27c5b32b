#include "backends/cpu/schedule.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "backends/cpu/kernels.hpp"
#include "support/control_groups.hpp"
#include "support/divide_up.hpp"

namespace optimsm::cpu {
namespace {

constexpr unsigned kMinWindow = 2;
constexpr unsigned kMaxWindow = 24;

// Working memory: the split scalars of one wave, and the buckets of all threads together.
constexpr std::uint64_t kWaveBytes = 64 << 20;
constexpr std::uint64_t kBucketBytes = 128 << 20;
constexpr std::uint64_t kLeastBuckets = 1024;
constexpr std::uint64_t kMostStrausPoints = 64;

// Costs in batched additions, estimated for BLS12-381 on a Zen 4 core. They are the same on every
// processor, so that a plan does not depend on a timing.
constexpr double kReadDigit = 0.02;
constexpr double kSkipBucket = 0.001;
constexpr double kEndomorphism = 0.2;
constexpr double kDoubling = 2.2;
constexpr double kMixedAddition = 3.2;
constexpr double kWeighting = 4;       // for each bit of a set's buckets
constexpr double kDrains = 500;        // the inversions of the short batches of one aggregation
constexpr double kThreadStart = 1000;  // what a thread must be given to be worth starting
constexpr double kCacheMisses = 0.02;  // more for each doubling of the buckets beyond kCacheBytes
constexpr double kCacheBytes = 1 << 19;

/// A plane costs memory and doublings, so it must save this share of the time.
constexpr double kLeastGainOfPlane = 0.003;

/// The machine's bytes of memory, or the limit of the process's control groups where that is less.
std::uint64_t usable_memory() {
  const auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(bytes, memory_limit().value_or(bytes));
}

}  // namespace

Census& Census::operator+=(const Census& other) {
  scalars += other.scalars;
  total_bits += other.total_bits;
  longest = std::max(longest, other.longest);
  return *this;
}

Scheduler::Scheduler(const GroupInfo& curve, unsigned threads)
    : curve_(curve), threads_(std::max(threads, 1U)) {}

CostModel::Limits Scheduler::limits() const {
  // Not a static's initialiser, whose lock a child of fork() could inherit held.
  static std::atomic<std::uint64_t> memory{0};
  if (memory == 0) memory = usable_memory() / 2;
  return {.min_window = kMinWindow, .max_window = kMaxWindow, .memory = memory};
}

double Scheduler::cost(const Plan& plan) const {
  const std::uint64_t waves = std::max<std::uint64_t>(divide_up(plan.points, wave_scalars()), 1);
  const Schedule wave = with_window(plan.shape, plan.shape.window, uniform(plan.points), 1);
  return static_cast<double>(waves) * wave.time * (1 + kLeastGainOfPlane * plan.shape.planes);
}

std::uint64_t Scheduler::wave_scalars() const {
  return kWaveBytes / (curve_.split_limbs() * sizeof(Limb));
}

unsigned Scheduler::threads_for(double additions) const {
  return static_cast<unsigned>(std::clamp<double>(additions / kThreadStart, 1, threads_));
}

Schedule Scheduler::schedule(const Plan& plan, const Census& census, double share) const {
  if (census.longest == 0) return {};
  Schedule best = with_window(plan.shape, plan.shape.window, census, share);
  if (3 * census.total_bits < 2 * uniform(plan.points).total_bits) {
    for (unsigned window = kMinWindow; window < plan.shape.window; ++window) {
      const Schedule narrower = with_window(plan.shape, window, census, share);
      if (narrower.time < best.time) best = narrower;
    }
  }
  const double digits = static_cast<double>(census.total_bits) / kStrausWindow;
  const auto multiples = static_cast<double>(census.scalars << kStrausWindow);
  const Schedule straus{.additions =
                            kMixedAddition * (digits + multiples) + kDoubling * census.longest};
  return census.scalars <= kMostStrausPoints && straus.additions < best.time ? straus : best;
}

/// One wave of uniform scalars.
Census Scheduler::uniform(std::uint64_t points) const {
  const std::uint64_t scalars = std::clamp<std::uint64_t>(points, 1, wave_scalars());
  return {scalars, scalars * curve_.parts * curve_.recoded_bits, curve_.recoded_bits};
}

Schedule Scheduler::with_window(const Shape& shape, unsigned window, const Census& census,
                                double share) const {
  const unsigned plane_bits = shape.rounds * shape.window;
  const std::uint64_t longest_digits = census.longest / plane_bits * divide_up(plane_bits, window) +
                                       divide_up(census.longest % plane_bits, window);
  const std::uint64_t bucket_bytes = curve_.parts * curve_.point_bytes();
  const std::uint64_t room = std::max(kBucketBytes / threads_ / bucket_bytes, kLeastBuckets);
  const unsigned digit_bits = std::min(window, census.longest) - 1;
  Schedule schedule{
      .window = window,
      .rounds = static_cast<unsigned>(divide_up(std::min(plane_bits, census.longest), window)),
      .bucket_bits = std::min(digit_bits, static_cast<unsigned>(std::bit_width(room) - 1))};

  const double buckets = std::exp2(schedule.bucket_bits);
  const double iterations = std::exp2(digit_bits) / buckets;
  const auto digits = static_cast<double>(longest_digits);
  const double entries = digits * static_cast<double>(census.total_bits) / census.longest;
  const double reads = digits * iterations * static_cast<double>(census.scalars * curve_.parts);

  // Every thread that works on a pass aggregates buckets of its own. A bucket's first point is
  // free. Folding costs two additions a bucket, and more while the full ones are sparse.
  const double threads = std::max(std::round(share * threads_for(entries / share)), 1.0);
  const double sets = std::ceil(schedule.rounds * iterations / threads) * threads;
  const double used = -buckets * std::expm1(-entries / sets / buckets);
  const double folding = used * (1 + std::log2(buckets / used) / 2);
  const double aggregation = folding + used * kEndomorphism * (curve_.parts - 1) +
                             buckets * kSkipBucket + kWeighting * window;
  const double drains = std::max(
      share * threads, sets * std::min(buckets * curve_.parts / Buckets::kSharedSlots, 1.0));
  const double overflow = std::log2(buckets * static_cast<double>(bucket_bytes) / kCacheBytes);
  schedule.additions = entries * (1 + kCacheMisses * std::max(overflow, 0.0)) + kReadDigit * reads +
                       sets * aggregation + kDrains * drains +
                       kDoubling * (schedule.rounds - 1) * window;
  schedule.time = schedule.additions / threads;
  return schedule;
}

}  // namespace optimsm::cpu
