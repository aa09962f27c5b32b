#pragma once

// Work on several threads. Each does its part inside scrubbed(), so a body may handle secrets.

#include <algorithm>
#include <cstddef>
#include <functional>

#include "support/divide_up.hpp"
#include "support/progress.hpp"

namespace optimsm {

inline constexpr unsigned kMaxThreads = 4096;

/// The processors that this process may run on, or its quota of processor time where that is less.
unsigned default_threads();

/// Calls body(job) for each job below `jobs`, handing them out in order to at most `threads`
/// threads, of which the caller is one. The first exception stops the handing out and is rethrown
/// once every thread has finished.
///
/// Calls that run at once, and together want more threads than there are processors, share those in
/// proportion. So a job must not wait for another. No thread outlives the call, so a child of
/// fork() has no pool to miss.
void run_jobs(std::size_t jobs, unsigned threads, const std::function<void(std::size_t)>& body);

/// Calls body(begin, end) on runs of at most `grain` indices that cover [0, count), and advances
/// the progress by one unit an index. The caller has announced them with Progress::expect().
inline void parallel_for(std::size_t count, std::size_t grain, Workers workers,
                         const std::function<void(std::size_t, std::size_t)>& body) {
  run_jobs(divide_up(count, grain), workers.threads, [&](std::size_t job) {
    const std::size_t begin = job * grain;
    const std::size_t end = std::min(count, begin + grain);
    body(begin, end);
    workers.progress.advance(end - begin);
  });
}

/// Calls body(i) for each i below `count`, each on a thread of its own if the system has one. It is
/// for work that mostly waits, and takes nothing from the budget of run_jobs(). Once all have
/// finished, rethrows the first one's exception.
void run_at_once(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace optimsm
