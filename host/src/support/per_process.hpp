#pragma once

#include <unistd.h>

#include <atomic>
#include <memory>

namespace optimsm {

/// The process's one T. A child of fork() gets a new one, since the fork may have caught another
/// thread with the old one locked or half changed. None is destroyed, so it can be used at exit.
template <class T>
T& per_process() {
  struct Owned {
    pid_t process = getpid();
    T value;
  };
  static constinit std::atomic<Owned*> current{nullptr};
  Owned* seen = current;
  while (seen == nullptr || seen->process != getpid()) {
    auto fresh = std::make_unique<Owned>();
    if (current.compare_exchange_strong(seen, fresh.get())) seen = fresh.release();
  }
  return seen->value;
}

}  // namespace optimsm
