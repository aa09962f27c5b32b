#pragma once

#include <atomic>
#include <cstdint>

#include "support/errors.hpp"

namespace optimsm {

/// Joins long work to whoever watches it from another thread: the work reports how far it is, and
/// learns in the same call whether to stop. It reports at least ten times a second.
class Progress {
 public:
  /// Adds to the work that is still to come, in any unit.
  void expect(std::uint64_t units) { total_ += units; }

  /// Takes back an estimate, when the work that it stood for is about to announce itself.
  void retract(std::uint64_t units) { total_ -= units; }

  /// Throws Cancelled once the watcher has called cancel().
  void advance(std::uint64_t units) {
    done_ += units;
    if (cancelled_) throw Cancelled();
  }

  void cancel() { cancelled_ = true; }
  [[nodiscard]] std::uint64_t done() const { return done_; }
  [[nodiscard]] std::uint64_t total() const { return total_; }

 private:
  std::atomic<std::uint64_t> done_{0};
  std::atomic<std::uint64_t> total_{0};
  std::atomic<bool> cancelled_{false};
};

/// What a long computation may use, and whom it reports to.
struct Workers {
  unsigned threads;  // the calling thread included
  Progress& progress;
};

}  // namespace optimsm
