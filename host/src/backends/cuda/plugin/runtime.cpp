#include "runtime.hpp"

#include <cstring>
#include <string>
#include <thread>

#include "backends/backend.hpp"

namespace optimsm::gpu {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or CUB would report it again
  const std::string message = std::string("cannot ") + action + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw NoRoom(message);
  throw DeviceError(message);
}

DeviceBuffer::DeviceBuffer(std::size_t bytes) : bytes_(bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes), ("allocate " + std::to_string(bytes) + " bytes").c_str());
  data_.reset(static_cast<std::byte*>(data));
}

void PinnedBuffer::Wipe::operator()(std::byte* data) const {
  explicit_bzero(data, bytes);
  Release<cudaFreeHost>()(data);
}

PinnedBuffer::PinnedBuffer(std::size_t bytes) : data_(nullptr, Wipe{bytes}) {
  void* data = nullptr;
  check(cudaMallocHost(&data, bytes), ("pin " + std::to_string(bytes) + " bytes").c_str());
  data_.reset(static_cast<std::byte*>(data));
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  handle_.reset(event);
}

void Event::await(Progress& progress) const {
  cudaError_t status = cudaSuccess;
  while ((status = cudaEventQuery(handle())) == cudaErrorNotReady) {
    static_cast<void>(cudaGetLastError());
    progress.advance(0);
    std::this_thread::yield();
  }
  check(status, "finish the queued work");
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  handle_.reset(stream);
}

cudaError_t Stream::finish(cudaStream_t stream) {
  const cudaError_t finished = cudaStreamSynchronize(stream);
  const cudaError_t destroyed = cudaStreamDestroy(stream);
  return finished != cudaSuccess ? finished : destroyed;
}

void Stream::upload(Region to, std::span<const std::byte> pinned) const {
  check(cudaMemcpyAsync(to.data, pinned.data(), to.bytes, cudaMemcpyHostToDevice, handle()),
        "copy to the device");
}

void Stream::download(std::span<std::byte> pinned, Region from) const {
  check(cudaMemcpyAsync(pinned.data(), from.data, from.bytes, cudaMemcpyDeviceToHost, handle()),
        "copy from the device");
}

void Stream::clear(Region region) const {
  check(cudaMemsetAsync(region.data, 0, region.bytes, handle()), "clear memory");
}

void Stream::synchronize() const {
  check(cudaStreamSynchronize(handle()), "finish the queued work");
}

void Stream::record(const Event& event) const {
  check(cudaEventRecord(event.handle(), handle()), "record an event");
}

void Stream::wait_for(const Event& event) const {
  check(cudaStreamWaitEvent(handle(), event.handle(), 0), "make a stream wait");
}

}  // namespace optimsm::gpu
