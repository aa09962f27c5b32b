#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace optimsm::gpu {

enum class Step : std::uint8_t { kRecode, kSort, kAccumulate, kJoin, kReduce };

/// The time of each step, for scripts/race_gpu.py. It is not a public interface.
struct Stopwatch {
  std::atomic<std::uint64_t> running{0};  // while set, each step waits for the one before it
  std::array<std::atomic<std::uint64_t>, 5> nanoseconds{};
};

}  // namespace optimsm::gpu

extern "C" [[gnu::visibility("default")]] optimsm::gpu::Stopwatch* optimsm_gpu_stopwatch();
