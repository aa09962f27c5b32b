#include "support/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "support/control_groups.hpp"
#include "support/per_process.hpp"
#include "support/scrub.hpp"

namespace optimsm {
namespace {

/// The threads that all calls under way want.
struct Demand {
  std::atomic<std::size_t> threads{0};
  std::mutex mutex;
  std::condition_variable fell;
};

/// One call's part of the demand.
class Claim {
 public:
  explicit Claim(std::size_t threads)
      : demand_(per_process<Demand>()),
        threads_(threads),
        budget_(std::max<std::size_t>(threads, default_threads())) {
    demand_.threads += threads_;
  }

  /// Returns once the call's share has room for its thread number `rank`, or the call is ending.
  void await_room(std::size_t rank) {
    const auto has_room = [&] { return withdrawn_ || rank * demand_.threads < threads_ * budget_; };
    if (has_room()) return;
    std::unique_lock lock(demand_.mutex);
    demand_.fell.wait(lock, has_room);
  }

  void withdraw() {
    const std::scoped_lock lock(demand_.mutex);
    withdrawn_ = true;
    demand_.threads -= threads_;
    demand_.fell.notify_all();
  }

 private:
  Demand& demand_;
  std::size_t threads_;
  std::size_t budget_;
  std::atomic<bool> withdrawn_{false};
};

unsigned allowed_processors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace

unsigned default_threads() {
  // Not a static's initialiser, whose lock a child of fork() could inherit held.
  static std::atomic<unsigned> quota{0};
  if (quota == 0) quota = processor_quota().value_or(kMaxThreads);
  return std::min(allowed_processors(), quota.load());
}

void run_jobs(std::size_t jobs, unsigned threads, const std::function<void(std::size_t)>& body) {
  const std::size_t wanted = std::min<std::size_t>(threads, jobs);
  if (wanted <= 1) {
    scrubbed([&] {
      for (std::size_t job = 0; job < jobs; ++job) body(job);
    });
    return;
  }
  std::vector<std::thread> others;
  others.reserve(wanted);
  std::atomic<std::size_t> next{0};
  std::exception_ptr failure;
  std::mutex failure_mutex;
  Claim claim(wanted);
  const auto work = [&](std::size_t rank) {
    try {
      scrubbed([&] {
        for (;;) {
          claim.await_room(rank);
          const std::size_t job = next++;
          if (job >= jobs) return;
          body(job);
        }
      });
    } catch (...) {
      next = jobs;
      const std::scoped_lock lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  };

  for (std::size_t rank = 1; rank < wanted; ++rank) {
    try {
      others.emplace_back(work, rank);
    } catch (const std::exception&) {
      break;  // the system allows no more threads, and those that started do all the jobs
    }
  }
  work(0);
  claim.withdraw();
  for (std::thread& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

void run_at_once(std::size_t count, const std::function<void(std::size_t)>& body) {
  const auto work = [&](std::size_t i) { scrubbed([&] { body(i); }); };
  std::vector<std::future<void>> others;  // whose destructors wait
  for (std::size_t i = 1; i < count; ++i) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, work, i));
  }
  if (count != 0) work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace optimsm
