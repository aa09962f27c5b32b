#pragma once

#include <chrono>
#include <mutex>

#include "support/progress.hpp"

namespace optimsm {

using Turn = std::unique_lock<std::timed_mutex>;

/// Waits for the mutex. Throws Cancelled if the watcher asks before it is free.
[[nodiscard]] inline Turn take_turn(std::timed_mutex& mutex, Progress& progress) {
  Turn turn(mutex, std::defer_lock);
  // On the system clock, since ThreadSanitizer does not see a lock taken by the steady one.
  while (!turn.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(50))) {
    progress.advance(0);
  }
  return turn;
}

}  // namespace optimsm
