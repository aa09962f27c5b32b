#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>

#include "support/secret.hpp"

namespace optimsm::gpu::emulator {

/// A broken rule. The call that meets it returns cudaErrorUnknown.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require(bool holds, const char* otherwise);

/// Fills memory that nothing has written yet.
inline constexpr std::byte kJunk{0xa5};

/// One GPU's memory and threads. Its addresses lie where the host has no memory, and are never used
/// twice.
class Device {
 public:
  std::mutex mutex;  // held through every call of the runtime

  void* allocate(std::size_t bytes);
  void release(const void* address);
  [[nodiscard]] std::uint64_t used_bytes() const { return used_bytes_; }

  /// Where the emulator keeps these bytes of device memory.
  std::span<std::byte> bytes_at(const void* address, std::size_t bytes);

  /// The same for the running thread, which takes a writable element for the rest of the launch.
  void* element_at(const void* address, ElementType type);

  /// Runs the threads one after another, in an order that changes with each launch. With shared
  /// memory it runs the blocks so, and the threads of each take turns.
  void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread);

 private:
  /// It lies in the host's memory, so it is wiped even if the driver could not do that.
  struct Allocation {
    SecretVector<std::byte> bytes;
    SecretVector<std::uint64_t> users;  // the last thread to take each writable element
  };

  /// The allocation that has these bytes, and their offset in it.
  std::pair<Allocation&, std::size_t> find(const void* address, std::size_t bytes);

  std::map<std::uintptr_t, Allocation> allocations_;
  std::uint64_t used_bytes_ = 0;
  // Threads are numbered through all launches.
  std::uint64_t thread_ = 0;
  std::uint64_t first_thread_ = 0;  // of this launch
  std::uint64_t next_thread_ = 1;
};

/// The work of one stream. None of it runs before the host waits for it, or for what depends on it.
class Queue {
 public:
  /// The first `count` operations of a queue.
  struct Mark {
    std::shared_ptr<Queue> queue;
    std::uint64_t count = 0;

    [[nodiscard]] bool reached() const { return !queue || queue->done_ >= count; }
  };

  void push(std::function<void()> operation) { pending_.push_back({{}, std::move(operation)}); }
  void wait_for(Mark mark) {
    pending_.push_back({std::move(mark), [] {}});
  }
  [[nodiscard]] std::uint64_t pushed() const { return done_ + pending_.size(); }

  /// Runs the next operation, or one that it waits for. After a fault it throws that for ever.
  void step();

  void abandon() { pending_.clear(); }

 private:
  struct Operation {
    Mark after;
    std::function<void()> run;
  };

  std::deque<Operation> pending_;
  std::uint64_t done_ = 0;
  std::string fault_;
};

/// Queues an operation on a stream of the current device.
cudaError_t enqueue(cudaStream_t stream, std::function<void(Device&)> operation);

}  // namespace optimsm::gpu::emulator
