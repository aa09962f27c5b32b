#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "curve/encoding.hpp"
#include "support/parallel.hpp"

namespace optimsm {

/// The lowest index below `count` that is at fault. check(begin, end) gives the first Rejection in
/// a run of at most `grain` indices, counted from `begin`.
template <class Check>
std::optional<Rejection> first_rejection(std::size_t count, std::size_t grain, unsigned threads,
                                         const Check& check) {
  std::optional<Rejection> first;
  std::atomic<std::size_t> limit{count};  // nothing from here on can be the lowest
  std::mutex mutex;
  run_jobs(divide_up(count, grain), threads, [&](std::size_t run) {
    const std::size_t begin = run * grain;
    if (begin >= limit) return;
    const std::optional<Rejection> bad = check(begin, std::min(count, begin + grain));
    if (!bad) return;
    const std::scoped_lock lock(mutex);
    if (begin < limit) {
      limit = begin;
      first = {begin + bad->index, bad->fault};
    }
  });
  return first;
}

}  // namespace optimsm
