#include "gpu_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "plan/shares.hpp"

namespace optimsm::gpu {
namespace {

constexpr unsigned kMinWindow = 2;
constexpr unsigned kMaxWindow = 24;
constexpr unsigned kMostIterations = 4096;

/// The host gathers each GPU's scalars in pieces of this many, which are whole cache lines.
constexpr std::uint64_t kDealtPoints = 16;

/// Three leave 9/16 of the buckets, and no number leaves less than half.
constexpr unsigned kMostDoublings = 3;
constexpr double kLeastGainOfADoubling = 0.005;

constexpr double kMixedAdditionProducts = 9.5;
constexpr double kAdditionProducts = 13.5;

// A multiprocessor has four schedulers, each issuing a warp's wide multiply-add every four cycles
// at 1.5 GHz. A product takes 8 of them for each limb squared.
constexpr double kLanes = 128;
constexpr double kLimbSquaredNs = 8 * 4 / 1.5;
constexpr double kLaunchNs = 4000;
constexpr double kSortPassNs = 1;  // of eight bits, for one pair on one multiprocessor
constexpr double kUploadBytesPerNs = 20;
constexpr double kHostResultLimbSquaredNs = 80;

}  // namespace

CostModel::Limits GpuModel::limits() const {
  const std::uint64_t addressable = curve_.point_bytes() << (kWordBits - 1);
  return {.min_window = kMinWindow,
          .max_window = kMaxWindow,
          .memory = std::min(capacity_.table_bytes(), addressable),
          .dealt_tiles = kDealtPoints};
}

/// One iteration, one for each device, and doublings of that for as long as the buckets of a plan
/// might not fit.
std::vector<unsigned> GpuModel::iterations(unsigned window, unsigned devices) const {
  std::vector<unsigned> counts;
  if (devices > 1) counts.push_back(1);
  Plan bare{.shape = {window, 1, curve_.digits(window)},
            .iterations = devices,
            .point_bytes = curve_.point_bytes()};
  for (;; bare.iterations *= 2) {
    counts.push_back(bare.iterations);
    if (bare.iterations >= kMostIterations || Layout(curve_, bare, capacity_).fits()) break;
  }
  return counts;
}

unsigned GpuModel::doublings(const Plan& plan) const {
  if (plan.shape.planes == 1 || plan.chunks > 1 || plan.table_bytes == 0) return 0;
  const std::uint64_t most = std::min<std::uint64_t>(
      {kMostDoublings, plan.shape.window - 2, plan.memory / plan.table_bytes - 1});
  Plan best = plan;
  for (Plan next = plan; ++next.doublings <= most; best = next) {
    if (!(cost(next) < cost(best) * (1 - kLeastGainOfADoubling))) break;
  }
  return best.doublings;
}

double GpuModel::cost(const Plan& plan) const {
  const Layout layout(curve_, plan, capacity_);
  if (!layout.fits()) return std::numeric_limits<double>::infinity();
  const Share largest = share(plan, 0);
  const std::size_t point_bytes = plan.chunks > 1 ? plan.tile_bytes() : 0;
  const double upload =
      static_cast<double>(curve_.scalar_bytes() + point_bytes) / kUploadBytesPerNs;
  double total = reduction_time(layout) * static_cast<double>(largest.passes.size());
  for (const Range pass : largest.passes) {
    double work = 0;  // on the batch before, which hides this one's upload
    for (std::uint64_t left = largest.points, size = 0; left > 0;) {
      size = layout.next_batch(largest.points, size);
      const std::uint64_t alike = size == layout.batch() ? divide_up(left, size) : 1;
      const std::uint64_t taken = std::min(left, alike * size);
      const double scalars = static_cast<double>(taken) / static_cast<double>(alike);
      total += std::max(scalars * upload, work);
      work = batch_time(plan, layout, pass.begin, scalars);
      total += static_cast<double>(alike - 1) * std::max(scalars * upload, work);
      left -= taken;
    }
    total += work;
  }
  return total;
}

double GpuModel::batch_time(const Plan& plan, const Layout& layout, unsigned iteration,
                            double scalars) const {
  const double pairs =
      scalars * (plan.fixed_work
                     ? static_cast<double>(layout.windows(iteration).size() * plan.shape.planes)
                     : 1.0 * curve_.parts * curve_.digits(plan.shape.window) / plan.iterations);
  const double passes = std::ceil(std::bit_width(layout.map().none) / 8.0) + 1;  // with Recode
  const double sort =
      passes * (kLaunchNs + pairs * kSortPassNs / static_cast<double>(capacity_.multiprocessors));

  const Word threads = layout.threads(static_cast<std::uint64_t>(std::ceil(pairs)));
  double total = sort + launch_time(threads, std::ceil(pairs / threads) * kMixedAdditionProducts);
  // Partial sums are left only while a bucket spans several threads' shares.
  double span = std::max(static_cast<double>(threads) / layout.map().none, 1.0);
  for (Word slots = threads; slots > 1; slots = divide_up(slots, kJoinShare), span /= kJoinShare) {
    total += launch_time(slots, span >= 1 ? kJoinShare * kAdditionProducts : 0);
  }
  return total;
}

double GpuModel::reduction_time(const Layout& layout) const {
  double total = layout.results() * kHostResultLimbSquaredNs * curve_.limbs * curve_.limbs;
  for (const Fold& layer : layout.layers({}))
    total += launch_time(layer.threads, kAdditionProducts);
  return total;
}

double GpuModel::launch_time(double threads, double products) const {
  const double waves = threads / (kLanes * static_cast<double>(capacity_.multiprocessors));
  return kLaunchNs + std::max(waves, 1.0) * products * kLimbSquaredNs * curve_.limbs * curve_.limbs;
}

}  // namespace optimsm::gpu
