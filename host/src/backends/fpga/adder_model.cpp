#include "backends/fpga/adder_model.hpp"

#include <algorithm>

#include "backends/fpga/pace.hpp"

namespace optimsm::fpga {
namespace {

// The RTL's sizes in entries, and its latencies in cycles.
constexpr unsigned kArrivalDepth = 31;
constexpr unsigned kArrivalCycles = 20;     // through the preparation of a point
constexpr unsigned kFifoDepth = 8;          // points
constexpr unsigned kFifoCycles = 4;         // from a value's entering to its being chosen
constexpr unsigned kTicketCycles = 2;       // more, in a scheduler that waits
constexpr unsigned kIssueQueueDepth = 240;  // less the values on their way
constexpr unsigned kIssueQueueCycles = 2;

/// As rtl/pkg/bucket_pkg.sv has it: the store, whose banks have a stage for each column of
/// UltraRAMs, and the adder.
unsigned loop_cycles(const protocol::Card& card) {
  constexpr unsigned kColumnBuckets = 4 * 4096;
  const unsigned cycles = 9 + divide_up(card.buckets, kColumnBuckets) + pace::kAdderCycles;
  return card.g2 ? divide_up(cycles, protocol::kG2Parts) * protocol::kG2Parts : cycles;
}

}  // namespace

AdderModel::AdderModel(const GroupInfo& group, const Design& design)
    : parts_(card_parts(group)),
      merges_(design.profile.merge),
      lane_points_(pace::queue_points(group)),
      loop_ticks_(ticks(loop_cycles(design.card))),
      full_(design.buckets(group)),
      free_from_(merges_ ? 0 : full_.size()) {}

bool AdderModel::has_room() const {
  return std::ranges::all_of(lanes_, [&](const auto& lane) { return lane.size() < lane_points_; });
}

void AdderModel::push(unsigned lane, const Point& point) {
  lanes_[lane].push_back(point);
  moving_ += point.digits;
}

void AdderModel::tick() {
  ++now_;
  std::optional<Bucket> returning;
  if (has_head(sums_)) {
    returning = sums_.front().bucket;
    sums_.pop_front();
  }
  // An addition that a returning sum starts goes before those of the issue queue.
  if (returning && pairs_at(*returning)) {
    sums_.push_back({*returning, now_ + loop_ticks_});
  } else if (has_head(issue_queue_)) {
    sums_.push_back({issue_queue_.front().bucket, now_ + loop_ticks_});
    issue_queue_.pop_front();
  }
  issue(returning);
  accept();
  grant();
}

bool AdderModel::pairs_at(Bucket bucket) {
  full_[bucket] ^= 1U;
  if (full_[bucket] != 0) --moving_;
  return full_[bucket] == 0;
}

void AdderModel::issue(std::optional<Bucket> claimed) {
  if (issue_queue_.size() >= kIssueQueueDepth / parts_) return;
  const auto can_issue = [&](const Queue& fifo) {
    if (!has_head(fifo)) return false;
    const Bucket bucket = fifo.front().bucket;
    return merges_ ? claimed != bucket : free_from_[bucket] <= now_;
  };
  if (!can_issue(fifos_[source_])) {
    if (!can_issue(fifos_[1 - source_])) return;
    source_ = 1 - source_;
  }
  const Bucket bucket = fifos_[source_].front().bucket;
  fifos_[source_].pop_front();
  if (!merges_) free_from_[bucket] = now_ + loop_ticks_ + 1;
  if (!pairs_at(bucket)) return;
  if (merges_) {
    issue_queue_.push_back({bucket, now_ + ticks(kIssueQueueCycles)});
  } else {
    sums_.push_back({bucket, now_ + loop_ticks_});
  }
}

void AdderModel::accept() {
  Queue& target = fifos_[fifos_[source_].size() < kFifoDepth ? source_ : 1 - source_];
  if (!has_head(arrivals_) || target.size() == kFifoDepth) return;
  const unsigned cycles = kFifoCycles + (merges_ ? 0 : kTicketCycles);
  target.push_back({arrivals_.front().bucket, now_ + ticks(cycles)});
  arrivals_.pop_front();
}

// The lanes take turns, and in G1 none gives a point in two cycles in a row.
void AdderModel::grant() {
  using protocol::kLanes;
  const unsigned candidates = granted_ && parts_ == 1 ? kLanes - 1 : kLanes;
  granted_ = false;
  if (arrivals_.size() >= kArrivalDepth / parts_) return;
  for (unsigned step = 1; step <= candidates && !granted_; ++step) {
    const unsigned next = (last_lane_ + step) % kLanes;
    if (lanes_[next].empty()) continue;
    Point& point = lanes_[next].front();
    arrivals_.push_back({point.buckets[0], now_ + ticks(kArrivalCycles)});
    point.buckets[0] = point.buckets[1];
    if (--point.digits == 0) lanes_[next].pop_front();
    last_lane_ = next;
    granted_ = true;
  }
}

}  // namespace optimsm::fpga
