#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "backends/fpga/card.hpp"
#include "backends/fpga/report.hpp"
#include "support/secret.hpp"

namespace optimsm::fpga {

/// The jobs under way on one card. Each gets a tag of its own and a deadline, and its report is
/// checked before anyone sees it.
class JobQueue {
 public:
  using Receiver = std::function<void(const Report&)>;

  JobQueue(Card& card, const Design& design);

  /// Starts a job, with the results' buffer added to its buffers. It first waits for the oldest job
  /// if every report slot is taken.
  void submit(Order order, JobBuffers buffers, Receiver receiver, Progress& progress);

  /// How many jobs were ever submitted.
  [[nodiscard]] std::uint64_t submitted() const { return submitted_; }

  /// Waits until the first `count` jobs have ended.
  void finish(std::uint64_t count, Progress& progress);
  void finish(Progress& progress) { finish(submitted_, progress); }

  /// Nobody will read the reports of the jobs under way, so their orders are wiped.
  void abandon();

  /// Zeroes the results' buffer, since the reports tell of the scalars.
  void wipe_reports() noexcept;

 private:
  struct Pending {
    Secret<Order> order;
    Receiver receiver;  // none if it was abandoned
  };

  void finish_oldest(Progress& progress);

  Card& card_;
  Design design_;
  std::shared_ptr<CardBuffer> results_;
  std::deque<Pending> pending_;
  std::chrono::milliseconds waited_{};  // for the oldest job
  std::uint64_t submitted_ = 0;
  std::uint32_t first_tag_;  // random, so that another process's result cannot pass for ours
};

}  // namespace optimsm::fpga
