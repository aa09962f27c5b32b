#pragma once

#include <atomic>
#include <cstdint>

namespace optimsm::gpu::emulator {

/// What tests set and read in the emulator. It is not a public interface.
struct Controls {
  // Of each device. They are small, so that small inputs take several batches and layers.
  std::atomic<int> multiprocessors{2};
  std::atomic<int> resident_blocks{1};
  std::atomic<std::uint64_t> memory{std::uint64_t{1} << 30};

  /// Counts down with each call that is not a release. The one that takes it to zero fails.
  std::atomic<std::int64_t> calls_until_failure{0};

  std::atomic<std::int64_t> resources{0};      // buffers, streams and events that are alive
  std::atomic<std::uint64_t> device_bytes{0};  // allocated, over all devices

  // Summed over launches.
  std::atomic<std::uint64_t> launches{0};
  std::atomic<std::uint64_t> additions{0};
  std::atomic<std::uint64_t> busiest_additions{0};  // if every thread did as many as the busiest

  /// A bit for each device on which every call fails that is not a release.
  std::atomic<std::uint64_t> broken{0};

  /// A bit for each device for which there are no kernels.
  std::atomic<std::uint64_t> outdated{0};

  /// Every device's, as in sm_80.
  std::atomic<int> architecture{80};

  /// Of how many additions and field products each thread of each launch has done.
  std::atomic<std::uint64_t> work_digest{0};

  /// Buffers of a device that held more than zeros when they were freed.
  std::atomic<std::uint64_t> freed_unwiped{0};
};

}  // namespace optimsm::gpu::emulator

extern "C" [[gnu::visibility("default")]] optimsm::gpu::emulator::Controls*
optimsm_emulator_controls();
