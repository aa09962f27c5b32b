// Runs HLS code against a clock. Each process is a coroutine that streams and memory ports block,
// and each of those moves at most one word a cycle: a loop pipelined at II = 1 runs at that pace.
#pragma once

#include <ucontext.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <vector>

namespace optimsm::sim {

class Clock {
 public:
  /// Shared by a process and whoever waits for it.
  using Running = std::shared_ptr<const bool>;

  Clock() = default;
  Clock(const Clock&) = delete;
  Clock& operator=(const Clock&) = delete;

  /// Unwinds the processes that are still blocked.
  ~Clock();

  /// The clock of the calling process. A test bench calls a kernel with none, and nothing blocks.
  static Clock* current();

  [[nodiscard]] std::uint64_t now() const { return now_; }

  Running spawn(std::function<void()> body);

  /// Runs every process as far as it gets in this cycle, then moves on to the next. Rethrows what
  /// a process throws.
  void tick();

  /// Blocks the calling process until the condition holds.
  template <class Condition>
  void wait_until(const Condition& condition) {
    if (!condition()) block(std::cref(condition));
  }

 private:
  /// One object, since an array is freed without its size, and so would not be wiped.
  using Stack = std::array<char, std::size_t{256} << 10>;

  struct Process {
    std::function<void()> body;
    std::function<bool()> condition;  // none before it starts
    std::shared_ptr<bool> running;
    std::unique_ptr<Stack> stack;
    ucontext_t context{};
  };

  static void enter();
  void resume(Process& process);
  void block(std::function<bool()> condition);

  std::list<Process> processes_;
  Process* active_ = nullptr;
  ucontext_t caller_{};
  std::exception_ptr failure_;
  std::uint64_t now_ = 1;  // so that cycle 0 can stand for "never"
  bool unwinding_ = false;
};

/// The processes of one dataflow region. It ends when they all have.
class Region {
 public:
  void spawn(std::function<void()> body);
  void join();

 private:
  std::vector<Clock::Running> processes_;
};

}  // namespace optimsm::sim
