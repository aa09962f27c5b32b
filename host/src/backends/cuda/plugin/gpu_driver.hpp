#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "backends/backend.hpp"
#include "layout.hpp"
#include "runtime.hpp"
#include "stopwatch.hpp"
#include "uploader.hpp"

namespace optimsm::gpu {

/// One GPU's share of a plan: its memory, and the order of its copies and launches. That GPU is the
/// current device whenever this is made, called or destroyed. Ranges of points are of its own.
class GpuDriver {
 public:
  /// Allocates all memory and fills the table, unless the plan streams it. `table` has the plan's
  /// planes, or only the bases. The share is not empty.
  GpuDriver(Table table, const Plan& plan, const Layout& layout, Share share, Workers workers);
  GpuDriver(const GpuDriver&) = delete;
  GpuDriver& operator=(const GpuDriver&) = delete;

  /// Wipes what the scalars have left in the GPU's memory.
  ~GpuDriver();

  /// This GPU's part of each task's sum.
  std::vector<Partial> run(std::span<const Task> tasks, Workers workers);

 private:
  /// A batch's scalars. The next batch arrives in the other one meanwhile.
  struct Inbox {
    DeviceBuffer scalars;
    Event filled, emptied;
  };

  /// An iteration's results. The host reads one while the GPU works towards the other.
  struct Outbox {
    PinnedBuffer points;
    Event filled;
  };

  struct PartialBuffers {
    DeviceBuffer keys, sums;

    [[nodiscard]] Partials regions() const { return {keys.region(), sums.region()}; }
  };

  void allocate();
  void fill_table(Workers workers);
  void upload_planes(Region to, std::uint64_t stride, Range points, Workers workers);
  void add_batch(const Task& task, Range points, unsigned iteration, Workers workers);
  Word recode(const Recode& launch, Progress& progress);
  int sort(Word pairs);
  void join_partials(Word slots);
  void reduce(unsigned iteration, const Outbox& outbox);
  void start(const Launch& launch) const;
  void timed(Step step, const std::function<void()>& launches) const;

  [[nodiscard]] PairArrays pair_arrays() const;
  [[nodiscard]] bool streams_points() const { return plan_.chunks > 1; }

  Table table_;
  const GroupInfo& curve_;
  Plan plan_;
  Layout layout_;
  Share share_;
  Choice choice_;
  Kernels kernels_;
  std::size_t batches_ = 0;

  DeviceBuffer points_, buckets_, results_, sort_scratch_, shift_scratch_, cursors_, pair_count_;
  PinnedBuffer pairs_counted_;
  Event recoded_;
  std::array<DeviceBuffer, 2> keys_, values_;
  std::array<PartialBuffers, 2> partials_;
  std::array<Inbox, 2> inboxes_;
  std::array<Outbox, 2> outboxes_;
  Uploader uploader_;
  Stream compute_;
};

}  // namespace optimsm::gpu
