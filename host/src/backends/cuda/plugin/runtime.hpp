#pragma once

// Owners of the CUDA runtime's resources. Each belongs to the device that was current when it was
// made, and every failed call is a DeviceError.

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "kernels/region.hpp"
#include "support/progress.hpp"

namespace optimsm::gpu {

/// Throws DeviceError, or NoRoom, unless `status` is success. `action` completes "cannot ...".
void check(cudaError_t status, const char* action);

/// A release can only fail on a device that has failed before, which was reported then.
template <auto kRelease>
struct Release {
  template <class Handle>
  void operator()(Handle handle) const {
    if (kRelease(handle) != cudaSuccess) static_cast<void>(cudaGetLastError());
  }
};

class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t bytes);

  [[nodiscard]] Region region() const { return {data_.get(), bytes_}; }

 private:
  std::unique_ptr<std::byte, Release<cudaFree>> data_;
  std::size_t bytes_ = 0;
};

/// Host memory that a copy can use while the host goes on. It is wiped before it is freed.
class PinnedBuffer {
 public:
  PinnedBuffer() = default;
  explicit PinnedBuffer(std::size_t bytes);

  [[nodiscard]] std::span<std::byte> span() const {
    return {data_.get(), data_.get_deleter().bytes};
  }

 private:
  struct Wipe {
    std::size_t bytes;
    void operator()(std::byte* data) const;
  };

  std::unique_ptr<std::byte, Wipe> data_{nullptr, Wipe{0}};
};

/// A place in a stream. One that was never recorded counts as reached.
class Event {
 public:
  Event();

  /// Returns once the stream has got there. Throws Cancelled if the watcher asks before that.
  void await(Progress& progress) const;

  [[nodiscard]] cudaEvent_t handle() const { return handle_.get(); }

 private:
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Release<cudaEventDestroy>> handle_;
};

/// Its destructor waits for the queued work, so declare it after the buffers that the work uses.
class Stream {
 public:
  Stream();

  void upload(Region to, std::span<const std::byte> pinned) const;
  void download(std::span<std::byte> pinned, Region from) const;
  void clear(Region region) const;
  void synchronize() const;
  void record(const Event& event) const;
  void wait_for(const Event& event) const;

  [[nodiscard]] cudaStream_t handle() const { return handle_.get(); }

 private:
  static cudaError_t finish(cudaStream_t stream);

  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Release<finish>> handle_;
};

}  // namespace optimsm::gpu
