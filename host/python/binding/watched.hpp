#pragma once

#include <pybind11/pybind11.h>
#include <unistd.h>

#include <chrono>
#include <future>

#include "support/progress.hpp"
#include "support/scrub.hpp"

namespace optimsm::python {

/// Waits without the GIL, for a twentieth of a second at most.
template <class Result>
bool is_done(const std::future<Result>& future) {
  PyThreadState* state = PyEval_SaveThread();
  const std::future_status status = future.wait_for(std::chrono::milliseconds(50));
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // An interpreter that is exiting unwinds its daemon threads here. The frames above would then
    // free Python objects without the GIL.
    while (true) pause();
  }
  return status != std::future_status::timeout;
}

/// Deletes an engine or a prover. That waits for its turn on the devices, so it gives up the GIL.
struct CloseDevices {
  template <class Owner>
  void operator()(Owner* owner) const {
    if (!owner->backend().traits.has_devices) {
      delete owner;
      return;
    }
    auto closing = std::async(std::launch::async | std::launch::deferred, [=] { delete owner; });
    while (!is_done(closing)) continue;
    closing.get();
  }
};

/// Runs work(progress) scrubbed, on a thread of its own, while this one heeds signals and calls
/// report(done, total), unless that is None. What either raises cancels the work.
template <class Work>
auto watched(const pybind11::object& report, const Work& work) {
  Progress progress;
  // Where the system allows no more threads, the work is deferred to get().
  auto future = std::async(std::launch::async | std::launch::deferred,
                           [&] { return scrubbed([&] { return work(progress); }); });
  try {
    while (!is_done(future)) {
      if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
      if (!report.is_none()) report(progress.done(), progress.total());
    }
  } catch (const pybind11::error_already_set&) {
    progress.cancel();
    while (!is_done(future)) continue;
    throw;
  }
  return future.get();
}

}  // namespace optimsm::python
