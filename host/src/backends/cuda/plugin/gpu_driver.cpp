#include "gpu_driver.hpp"

#include <bit>
#include <chrono>
#include <cstring>
#include <deque>
#include <utility>

#include "choice.hpp"
#include "last_reduction.hpp"

namespace optimsm::gpu {
namespace {

int key_bits(const BucketMap& map) { return static_cast<int>(std::bit_width((map.none - 1) | 1)); }

}  // namespace

GpuDriver::GpuDriver(Table table, const Plan& plan, const Layout& layout, Share share,
                     Workers workers)
    : table_(std::move(table)),
      curve_(table_.group().info()),
      plan_(plan),
      layout_(layout),
      share_(std::move(share)),
      choice_(choose_kernels(plan.fixed_work)),
      kernels_(find_kernels(curve_.id, choice_)),
      uploader_(layout.batch() * curve_.scalar_bytes()) {
  allocate();
  if (!streams_points()) fill_table(workers);
}

GpuDriver::~GpuDriver() {
  try {
    uploader_.stream().synchronize();
    for (const DeviceBuffer* buffer :
         {&buckets_, &results_, &pair_count_, choice_.scatter ? &cursors_ : &sort_scratch_}) {
      compute_.clear(buffer->region());
    }
    for (std::size_t i = 0; i < 2; ++i) {
      for (const DeviceBuffer* buffer :
           {&inboxes_[i].scalars, &keys_[i], &values_[i], &partials_[i].keys, &partials_[i].sums}) {
        compute_.clear(buffer->region());
      }
    }
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): a failed GPU takes no more work
  }
}

void GpuDriver::allocate() {
  const std::size_t coordinate = coordinate_bytes(curve_);
  const std::size_t plane_points = streams_points() ? inboxes_.size() * layout_.batch()
                                                    : share_.points * (layout_.doublings() + 1);
  const std::size_t pairs = layout_.batch_pairs();
  const std::size_t slots = layout_.threads(pairs);
  points_ = DeviceBuffer(plane_points * plan_.shape.planes * curve_.point_bytes());
  buckets_ = DeviceBuffer(4 * coordinate * layout_.map().none);
  results_ = DeviceBuffer(3 * coordinate * layout_.results());
  for (std::size_t i = 0; i < 2; ++i) {
    keys_[i] = DeviceBuffer(pairs * sizeof(Word));
    values_[i] = DeviceBuffer(pairs * sizeof(Word));
    partials_[i] = {DeviceBuffer(slots * sizeof(Word)), DeviceBuffer(slots * 4 * coordinate)};
    inboxes_[i].scalars = DeviceBuffer(layout_.batch() * curve_.scalar_bytes());
    outboxes_[i].points = PinnedBuffer(results_.region().bytes);
  }
  pair_count_ = DeviceBuffer(sizeof(Word));
  pairs_counted_ = PinnedBuffer(sizeof(Word));
  choice_.scatter &= layout_.map().none <= kMostScatteredBuckets;
  if (choice_.scatter) {
    cursors_ = DeviceBuffer(kMostScatteredBuckets * sizeof(Word));
    return;
  }
  std::size_t scratch_bytes = 0;
  PairArrays arrays = pair_arrays();
  check(sort_pairs(nullptr, scratch_bytes, arrays, layout_.batch_pairs(), key_bits(layout_.map()),
                   compute_.handle()),
        "prepare the sort");
  sort_scratch_ = DeviceBuffer(scratch_bytes);
}

/// Copy h of plane l is 2^h times it. What the host did not supply is doubled up from the nearest
/// entry below, one batch of points at a time.
void GpuDriver::fill_table(Workers workers) {
  const auto [window, planes, rounds] = plan_.shape;
  const unsigned copies = layout_.doublings() + 1;
  const std::size_t point_bytes = curve_.point_bytes();
  if (table_.planes.size() < planes * copies) {
    shift_scratch_ = DeviceBuffer(layout_.batch() * coordinate_bytes(curve_));
  }
  const Event uploaded;
  const Event built;
  workers.progress.expect(share_.points * planes);
  for (const Range batch : Range{0, share_.points}.cut(layout_.batch())) {
    const auto entry = [&](unsigned copy, unsigned plane) {
      const std::size_t first = (copy * planes + plane) * share_.points + batch.begin;
      return points_.region().part(first * point_bytes, batch.size() * point_bytes);
    };
    const auto shift = [&](Region from, Region to, Word doublings) {
      const auto count = static_cast<Word>(batch.size());
      start(
          Shift{layout_.shift_threads(count), from, to, shift_scratch_.region(), count, doublings});
    };
    upload_planes(entry(0, 0), share_.points, batch, workers);
    uploader_.stream().record(uploaded);
    compute_.wait_for(uploaded);
    for (unsigned plane = 0; plane < planes; ++plane) {
      built.await(workers.progress);
      if (plane >= table_.planes.size()) {
        shift(entry(copies - 1, plane - 1), entry(0, plane), rounds * window - (copies - 1));
      }
      for (unsigned copy = 1; copy < copies; ++copy) {
        shift(entry(copy - 1, plane), entry(copy, plane), 1);
      }
      compute_.record(built);
      workers.progress.advance(batch.size());
    }
  }
  built.await(workers.progress);
  shift_scratch_ = {};
}

/// Plane l of the host's table goes `stride` points after plane l - 1.
void GpuDriver::upload_planes(Region to, std::uint64_t stride, Range points, Workers workers) {
  for (std::size_t plane = 0; plane < table_.planes.size(); ++plane) {
    const Records from{table_.planes[plane].limbs, 0, curve_.point_bytes(), share_, points};
    uploader_.upload(to.part(plane * stride * curve_.point_bytes(), from.bytes()), from, workers);
  }
}

std::vector<Partial> GpuDriver::run(std::span<const Task> tasks, Workers workers) {
  struct Awaited {
    std::size_t task;
    unsigned iteration;
    const Outbox* outbox;
  };
  const Group& group = table_.group();
  std::vector<Partial> partials(tasks.size());
  std::deque<Awaited> awaited;
  const auto collect = [&] {
    const auto [task, iteration, outbox] = awaited.front();
    awaited.pop_front();
    outbox->filled.await(workers.progress);
    Sum& sum = partials[task].sum;
    sum = group.add(sum, last_reduction(group, layout_, iteration, outbox->points.span()));
  };

  for (const Task& task : tasks) {
    workers.progress.expect(share_.own_points(task.points(curve_)).size() * share_.passes.size());
  }
  std::size_t started = 0;
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    const Range points = share_.own_points(tasks[task].points(curve_));
    if (points.empty()) continue;
    for (const Range pass : share_.passes) {
      const auto iteration = static_cast<unsigned>(pass.begin);
      compute_.clear(buckets_.region());
      for (Range batch{points.begin, points.begin}; batch.end < points.end;) {
        const std::uint64_t size = layout_.next_batch(points.size(), batch.size());
        batch = {batch.end, std::min(batch.end + size, points.end)};
        add_batch(tasks[task], batch, iteration, workers);
        workers.progress.advance(batch.size());
      }
      const Outbox& outbox = outboxes_[started++ % outboxes_.size()];
      timed(Step::kReduce, [&] { reduce(iteration, outbox); });
      awaited.push_back({task, iteration, &outbox});
      if (awaited.size() == outboxes_.size()) collect();
    }
  }
  while (!awaited.empty()) collect();
  return partials;
}

void GpuDriver::add_batch(const Task& task, Range points, unsigned iteration, Workers workers) {
  const std::size_t turn = batches_++ % inboxes_.size();
  const Inbox& inbox = inboxes_[turn];
  const BucketMap& map = layout_.map();
  const Range windows = layout_.windows(iteration);
  Recode launch{.threads = static_cast<Word>(points.size()),
                .scalars = inbox.scalars.region(),
                .table = points_.region(),
                .keys = keys_[0].region(),
                .values = values_[0].region(),
                .count = pair_count_.region(),
                .first_point = streams_points() ? 0 : static_cast<Word>(points.begin),
                .stride = streams_points() ? layout_.batch() : static_cast<Word>(share_.points),
                .first_segment = iteration * map.segments,
                .first_window = static_cast<Word>(windows.begin),
                .windows = static_cast<Word>(windows.size()),
                .map = map};

  const Curve* curve = &table_.group().curve();
  uploader_.stream().wait_for(inbox.emptied);
  uploader_.upload(launch.scalars,
                   {task.scalars, task.offset, curve_.scalar_bytes(), share_, points, curve},
                   workers);
  if (streams_points()) {
    const std::size_t half = launch.table.bytes / inboxes_.size();
    launch.table = launch.table.part(turn * half, half);
    upload_planes(launch.table, launch.stride, points, workers);
  }
  uploader_.stream().record(inbox.filled);

  compute_.wait_for(inbox.filled);
  const Word pairs = recode(launch, workers.progress);
  const Word threads = layout_.threads(pairs);
  if (pairs != 0) {
    const int sorted = sort(pairs);
    timed(Step::kAccumulate, [&] {
      start(Accumulate{threads, keys_[sorted].region(), values_[sorted].region(), launch.table,
                       buckets_.region(), pairs, map.none, partials_[0].regions()});
    });
  }
  compute_.record(inbox.emptied);
  timed(Step::kJoin, [&] { join_partials(threads); });
}

/// Turns a batch's digits into pairs, and gives their number. The sort needs it on the host, which
/// waits for it. The next upload still overlaps this batch's additions.
Word GpuDriver::recode(const Recode& launch, Progress& progress) {
  compute_.clear(launch.count);
  timed(Step::kRecode, [&] { start(launch); });
  compute_.download(pairs_counted_.span(), launch.count);
  compute_.record(recoded_);
  recoded_.await(progress);
  Word pairs = launch.threads * launch.windows * launch.map.planes;
  if (!plan_.fixed_work) std::memcpy(&pairs, pairs_counted_.span().data(), sizeof pairs);
  return pairs;
}

/// Sorts the pairs by bucket, and gives the index of the arrays that then hold the pairs.
int GpuDriver::sort(Word pairs) {
  PairArrays arrays = pair_arrays();
  Region scratch = sort_scratch_.region();
  timed(Step::kSort, [&] {
    check(choice_.scatter ? scatter_pairs(cursors_.region(), arrays, pairs, compute_.handle())
                          : sort_pairs(scratch.data, scratch.bytes, arrays, pairs,
                                       key_bits(layout_.map()), compute_.handle()),
          "sort");
  });
  return arrays.current;
}

/// Thread 0 never leaves a partial sum, so a launch of one thread is the last.
void GpuDriver::join_partials(Word slots) {
  for (std::size_t from = 0; slots > 1; from = 1 - from) {
    const auto threads = static_cast<Word>(divide_up(slots, kJoinShare));
    start(Join{threads, partials_[from].regions(), buckets_.region(), slots, layout_.map().none,
               partials_[1 - from].regions()});
    slots = threads;
  }
}

void GpuDriver::reduce(unsigned iteration, const Outbox& outbox) {
  const BucketMap& map = layout_.map();
  for (const Fold& layer : layout_.layers(buckets_.region())) start(layer);
  std::size_t written = 0;
  for (const WeightedBank& bank : layout_.banks()) {
    const Word points = map.segments * bank.levels();
    const Region out = results_.region().part(written, 3 * coordinate_bytes(curve_) * points);
    start(Gather{points, buckets_.region(), out, bank, bank.levels(), iteration * map.segments,
                 map.classes});
    written += out.bytes;
  }
  compute_.download(outbox.points.span(), results_.region());
  compute_.record(outbox.filled);
}

void GpuDriver::start(const Launch& launch) const {
  check(kernels_.start(launch, compute_.handle()), "launch a kernel");
}

void GpuDriver::timed(Step step, const std::function<void()>& launches) const {
  Stopwatch& stopwatch = *optimsm_gpu_stopwatch();
  if (stopwatch.running == 0) {
    launches();
    return;
  }
  compute_.synchronize();
  const auto began = std::chrono::steady_clock::now();
  launches();
  compute_.synchronize();
  const std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - began;
  stopwatch.nanoseconds[static_cast<std::size_t>(step)] += taken.count();
}

PairArrays GpuDriver::pair_arrays() const {
  const auto words = [](const DeviceBuffer& buffer) {
    return reinterpret_cast<Word*>(buffer.region().data);
  };
  return {{words(keys_[0]), words(keys_[1])}, {words(values_[0]), words(values_[1])}, 0};
}

}  // namespace optimsm::gpu
