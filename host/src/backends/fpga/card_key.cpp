#include "backends/fpga/card_key.hpp"

#include <algorithm>

#include "backends/fpga/card_model.hpp"
#include "support/scrub.hpp"

namespace optimsm::fpga {
namespace {

/// Bucket j of iteration t stands for the digit I * j + t + 1. The report begins at
/// iteration `first`.
Sum add_buckets(Sum sum, const Report& report, unsigned first, unsigned iterations,
                const Group& group) {
  if (report.sums.empty()) return sum;
  Sum weighted;
  Sum plain;  // from the last iteration down, so that iteration t is added t - first + 1 times
  for (std::size_t i = report.sums.size(); i-- > 0;) {
    weighted = group.add(weighted, report.sums[i].weighted);
    plain = group.add(plain, report.sums[i].plain);
    sum = group.add(sum, plain);
  }
  for (unsigned i = 0; i < iterations; ++i) sum = group.add(sum, weighted);
  for (unsigned i = 0; i < first; ++i) sum = group.add(sum, plain);
  return sum;
}

}  // namespace

CardKey::CardKey(CardDevice& device, const Table& table, const Plan& plan, const Share& share,
                 Progress& progress)
    : device_(device),
      group_(table.group()),
      plan_(plan),
      lead_(plan.points - table.size()),
      share_(share),
      chunks_(Range{0, share.tiles()}.cut(plan.resident_tiles())),
      table_(*device.card_, table, lead_, share, chunk_tiles()) {
  device_.scalars_.reserve(chunk_tiles(), progress);
  device_.table_bytes_ += table_.footprint();
}

CardKey::~CardKey() {
  device_.tidy();
  device_.table_bytes_ -= table_.footprint();
}

void CardKey::preload(Workers workers) {
  if (chunks_.size() == 1) table_.load(chunks_.front(), workers);
}

std::vector<Partial> CardKey::compute(std::span<const Task> tasks, Workers workers) {
  Progress& progress = workers.progress;
  device_.recover(progress);
  device_.scalars_.reserve(chunk_tiles(), progress);

  std::vector<Msm> msms;
  for (const Task& task : tasks) {
    const Msm& msm = msms.emplace_back(begin(with_lead(task)));
    progress.expect(msm.tiles.size() * msm.rounds.size() * msm.passes.size());
  }

  // Chunks are the outer loop, so that a batch uploads each of them once.
  const std::vector<Range> chunks = chunks_for(msms);
  if (!chunks.empty() && chunks.front() != table_.tiles()) table_.load(chunks.front(), workers);
  device_.interrupted_ = true;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    std::future<void> next;
    if (i + 1 < chunks.size()) next = stage(chunks[i + 1], workers);
    submit_chunk(msms, next.valid() ? Workers{1, progress} : workers);  // the others convert
    device_.jobs_.finish(progress);
    if (!next.valid()) break;
    next.get();
    table_.upload_staged(progress);
  }
  device_.interrupted_ = false;

  std::vector<Partial> partials;
  partials.reserve(msms.size());
  for (const Msm& msm : msms) {
    partials.push_back({join_rounds(msm), msm.counters});
  }
  return partials;
}

Task CardKey::with_lead(const Task& task) const {
  if (task.shared != nullptr && task.offset == 0) {
    const Task whole{task.shared->values, 0, task.shared};
    if (whole.size(group_.info()) == lead_ + task.size(group_.info())) return whole;
  }
  return {task.scalars, lead_ + task.offset};
}

CardKey::Msm CardKey::begin(const Task& task) const {
  const GroupInfo& curve = group_.info();
  const CardModel model(curve, device_.design_);
  Msm msm{.task = task,
          .tiles = share_.own_tiles(task.points(curve)),
          .recoding = model.recoding(plan_),
          .passes = share_.passes,
          .rounds = {},
          .counters = {}};
  // Of the cards that hold the same points, the one with the first pass then does it all.
  if (const auto narrow = model.narrower(plan_, task.size(curve))) {
    msm.recoding = *narrow;
    msm.passes = {{0, narrow->iterations}};
    if (share_.passes.front().begin != 0) msm.tiles = {};
  }
  msm.rounds.resize(msm.recoding.rounds.size());
  return msm;
}

Sum CardKey::join_rounds(const Msm& msm) const {
  Sum total;
  for (std::size_t round = msm.rounds.size(); round-- > 0;) {
    total = group_.add(group_.shifted(total, msm.recoding.rounds[round].window), msm.rounds[round]);
  }
  return total;
}

std::vector<Range> CardKey::chunks_for(std::span<const Msm> msms) const {
  std::vector<Range> needed = chunks_;
  std::erase_if(needed, [&](Range chunk) {
    return std::ranges::all_of(msms,
                               [&](const Msm& msm) { return chunk.within(msm.tiles).empty(); });
  });
  std::ranges::rotate(needed, std::ranges::find(needed, table_.tiles()));
  return needed;
}

// With one thread, or if the system allows no more, the work is deferred to get().
std::future<void> CardKey::stage(Range chunk, Workers workers) {
  const std::launch policy =
      workers.threads > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;
  const Workers others{std::max(workers.threads - 1, 1U), workers.progress};
  // A new thread starts with its parent's registers, which may hold scalars.
  return std::async(policy,
                    [this, chunk, others] { scrubbed([&] { table_.stage(chunk, others); }); });
}

void CardKey::submit_chunk(std::span<Msm> msms, Workers workers) {
  for (Msm& msm : msms) {
    for (const Range tiles : msm.tiles.within(table_.tiles()).cut(ScalarBanks::kMostTiles)) {
      ScalarFeed feed(device_.scalars_, group_, msm.task, share_, msm.recoding, tiles, workers);
      for (std::size_t round = 0; round < msm.rounds.size(); ++round) {
        for (const Range pass : msm.passes) submit_pass(msm, feed, round, pass, workers.progress);
      }
    }
  }
}

void CardKey::submit_pass(Msm& msm, ScalarFeed& feed, std::size_t round, Range iterations,
                          Progress& progress) {
  JobBuffers buffers = table_.buffers();
  buffers[kScalarPort] = device_.scalars_.buffer();
  bool accumulated = false;
  for (std::size_t i = 0; i < feed.parts(); ++i) {
    const ScalarFeed::Part& part = feed.part(i);
    Order order;
    order.group = &group_;
    protocol::Job& job = order.job;
    job.g2 = group_.info().degree == 1 ? 0 : 1;
    job.planes = plan_.shape.planes;
    job.window = msm.recoding.rounds[round].window;
    job.stride = msm.recoding.stride;
    job.offset = msm.recoding.rounds[round].offset;
    job.iterations = msm.recoding.iterations;
    job.iteration = iterations.begin;
    job.plane_mask = part.occupancy.plane_mask(round, iterations);
    if (job.plane_mask != 0) {
      job.tiles = part.tiles.size();
      job.first_block = table_.first_block(part.tiles.begin);
      job.first_scalar_tile = part.place;
      order.scalar_checksum = part.checksum;
      order.table_checksum = table_.checksum_of(part.tiles, job.plane_mask);
      accumulated = true;
    }
    job.aggregate = accumulated && i + 1 == feed.parts() ? 1 : 0;

    const std::uint64_t work = part.tiles.size();
    if (job.tiles == 0 && job.aggregate == 0) {
      progress.advance(work);
      continue;
    }
    const auto receiver = [this, iterations, round, work, &msm, &progress](const Report& report) {
      msm.counters += report.counters;
      msm.rounds[round] =
          add_buckets(msm.rounds[round], report, iterations.begin, msm.recoding.iterations, group_);
      progress.advance(work);
    };
    device_.jobs_.submit(order, buffers, receiver, progress);
  }
}

}  // namespace optimsm::fpga
