#include "backends/fpga/job_queue.hpp"

#include <random>
#include <string>
#include <utility>

#include "backends/fpga/wipe.hpp"
#include "support/errors.hpp"

namespace optimsm::fpga {
namespace {

constexpr std::size_t kSlotBytes = std::size_t{protocol::kMaxReportWords} * protocol::kWordBytes;

}  // namespace

JobQueue::JobQueue(Card& card, const Design& design)
    : card_(card),
      design_(design),
      results_(card.allocate(kResultPort, protocol::kReportSlots * kSlotBytes)),
      first_tag_(std::random_device{}()) {}

void JobQueue::submit(Order order, JobBuffers buffers, Receiver receiver, Progress& progress) {
  if (pending_.size() == protocol::kReportSlots) finish_oldest(progress);
  order.job.tag = first_tag_ + static_cast<std::uint32_t>(submitted_);
  order.job.slot = submitted_ % protocol::kReportSlots;
  buffers[kResultPort] = results_;
  card_.start(order.job, buffers);
  pending_.push_back({order, std::move(receiver)});
  ++submitted_;
}

void JobQueue::finish(std::uint64_t count, Progress& progress) {
  while (submitted_ - pending_.size() < count) finish_oldest(progress);
}

void JobQueue::abandon() {
  for (Pending& pending : pending_) pending = {};
}

void JobQueue::wipe_reports() noexcept { wipe(*results_); }

void JobQueue::finish_oldest(Progress& progress) {
  constexpr std::chrono::milliseconds kPatience{50};
  const CardInfo& info = card_.info();
  // Counting the waits, not the clock, keeps a suspended process from blaming its card.
  while (!card_.wait(kPatience)) {
    waited_ += kPatience;
    if (waited_ > info.timeout) {
      throw DeviceError("it hung: no result within " + std::to_string(info.timeout.count()) +
                        " ms; " + reset_advice(info.address));
    }
    progress.advance(0);
  }
  waited_ = {};
  const Pending done = std::move(pending_.front());
  pending_.pop_front();
  if (!done.receiver) return;

  const std::size_t offset = done.order.job.slot * kSlotBytes;
  const std::size_t bytes = report_bytes(design_);
  results_->download(offset, bytes);
  done.receiver(read_report(results_->host().subspan(offset, bytes), done.order, design_, info));
}

}  // namespace optimsm::fpga
