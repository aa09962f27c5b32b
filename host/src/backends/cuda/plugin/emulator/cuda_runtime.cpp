#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "controls.hpp"
#include "device.hpp"
#include "support/per_process.hpp"

using namespace optimsm::gpu::emulator;

struct EmulatedStream {
  Device* device;
  std::shared_ptr<Queue> queue = std::make_shared<Queue>();
};

struct EmulatedEvent {
  Device* device;
  Queue::Mark mark;
};

namespace {

constexpr int kDevices = 64;
constexpr unsigned kMostBlockThreads = 1024;
constexpr std::size_t kMostSharedBytes = std::size_t{48} << 10;  // unless a kernel opts in to more

struct Machine {
  std::array<Device, kDevices> devices;
  std::mutex pinned_mutex;
  std::map<const std::byte*, std::vector<std::byte>> pinned;
};

Machine& machine() { return optimsm::per_process<Machine>(); }

Controls& controls() { return *optimsm_emulator_controls(); }

constinit thread_local int current = 0;
constinit thread_local std::array<char, 128> last_fault{};

/// Runs `body` on the current device, and turns what it throws into a status.
cudaError_t guarded(const std::function<void(Device&)>& body) {
  Device& device = machine().devices[current];
  const std::scoped_lock lock(device.mutex);
  try {
    body(device);
    return cudaSuccess;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const Fault& fault) {
    std::strncpy(last_fault.data(), fault.what(), last_fault.size() - 1);
    return cudaErrorUnknown;
  }
}

/// A call that a test may choose to fail.
cudaError_t call(const std::function<void(Device&)>& body) {
  return guarded([&](Device& device) {
    require(--controls().calls_until_failure != 0, "an injected failure");
    require((controls().broken >> current & 1) == 0, "an injected failure");
    body(device);
  });
}

cudaError_t answer(int* to, int value) {
  return call([&](Device&) { *to = value; });
}

cudaError_t acquire(const std::function<void(Device&)>& body) {
  const cudaError_t status = call(body);
  if (status == cudaSuccess) ++controls().resources;
  return status;
}

cudaError_t release(const std::function<void(Device&)>& body) {
  const cudaError_t status = guarded(body);
  if (status == cudaSuccess) --controls().resources;
  return status;
}

template <class Handle>
Handle& on(const Device& device, Handle* handle) {
  require(handle != nullptr && handle->device == &device,
          "a stream or an event does not belong to the current device");
  return *handle;
}

void require_pinned(const void* data, std::size_t bytes) {
  const auto* begin = static_cast<const std::byte*>(data);
  const std::scoped_lock lock(machine().pinned_mutex);
  const auto above = machine().pinned.upper_bound(begin);
  require(above != machine().pinned.begin() &&
              begin + bytes <= std::to_address(std::prev(above)->second.end()),
          "an asynchronous copy uses host memory that is not pinned");
}

}  // namespace

const char* cudaGetErrorString(cudaError_t status) {
  if (status == cudaErrorNoKernelImageForDevice) return "no kernel image is available";
  return status == cudaErrorMemoryAllocation ? "out of memory" : last_fault.data();
}

cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, kDevices); }

cudaError_t cudaGetDevice(int* device) { return answer(device, current); }

cudaError_t cudaSetDevice(int device) {
  const bool exists = device >= 0 && device < kDevices;
  if (exists) current = device;
  return call([&](Device&) { require(exists, "no such device"); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  if (attribute == cudaDevAttrMultiProcessorCount) return answer(value, controls().multiprocessors);
  const int architecture = controls().architecture;
  const bool major = attribute == cudaDevAttrComputeCapabilityMajor;
  return answer(value, major ? architecture / 10 : architecture % 10);
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  return call([&](Device& device) {
    *total_bytes = controls().memory;
    *free_bytes = *total_bytes - std::min<std::size_t>(device.used_bytes(), *total_bytes);
  });
}

cudaError_t cudaMalloc(void** data, std::size_t bytes) {
  return acquire([&](Device& device) {
    require(bytes != 0, "an allocation of no bytes");
    if (device.used_bytes() + bytes > controls().memory) throw std::bad_alloc();
    *data = device.allocate(bytes);
  });
}

cudaError_t cudaFree(void* data) {
  return release([&](Device& device) { device.release(data); });
}

cudaError_t cudaMallocHost(void** data, std::size_t bytes) {
  return acquire([&](Device&) {
    std::vector buffer(bytes, kJunk);
    std::byte* begin = buffer.data();
    const std::scoped_lock lock(machine().pinned_mutex);
    machine().pinned.emplace(begin, std::move(buffer));
    *data = begin;
  });
}

cudaError_t cudaFreeHost(void* data) {
  return release([&](Device&) {
    const std::scoped_lock lock(machine().pinned_mutex);
    require(machine().pinned.erase(static_cast<std::byte*>(data)) == 1, "freed unpinned memory");
  });
}

cudaError_t cudaMemsetAsync(void* data, int value, std::size_t bytes, cudaStream_t stream) {
  return enqueue(stream, [=](Device& device) {
    std::memset(device.bytes_at(data, bytes).data(), value, bytes);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return enqueue(stream, [=](Device& device) {
    const bool up = kind == cudaMemcpyHostToDevice;
    require_pinned(up ? from : to, bytes);
    void* kept = device.bytes_at(up ? to : from, bytes).data();
    std::memcpy(up ? kept : to, up ? from : kept, bytes);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return acquire([&](Device& device) { *stream = new EmulatedStream{&device}; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return release([&](Device& device) {
    on(device, stream).queue->abandon();
    delete stream;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return guarded([&](Device& device) {
    const std::shared_ptr<Queue>& queue = on(device, stream).queue;
    for (const Queue::Mark end{queue, queue->pushed()}; !end.reached();) queue->step();
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return call([&](Device& device) { on(device, stream).queue->wait_for(on(device, event).mark); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return acquire([&](Device& device) { *event = new EmulatedEvent{&device, {}}; });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return release([&](Device& device) { delete &on(device, event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call([&](Device& device) {
    const std::shared_ptr<Queue>& queue = on(device, stream).queue;
    on(device, event).mark = {queue, queue->pushed()};
  });
}

/// Each query lets the device take one step.
cudaError_t cudaEventQuery(cudaEvent_t event) {
  bool reached = false;
  const cudaError_t status = call([&](Device& device) {
    const Queue::Mark& mark = on(device, event).mark;
    reached = mark.reached();
    if (!reached) mark.queue->step();
  });
  return status == cudaSuccess && !reached ? cudaErrorNotReady : status;
}

namespace optimsm::gpu::emulator {

cudaError_t enqueue(cudaStream_t stream, std::function<void(Device&)> operation) {
  return call([&](Device& device) {
    on(device, stream).queue->push([&device, run = std::move(operation)] { run(device); });
  });
}

cudaError_t resident_blocks(int* blocks) {
  if ((controls().outdated >> current & 1) != 0) return cudaErrorNoKernelImageForDevice;
  return answer(blocks, controls().resident_blocks);
}

cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread) {
  return enqueue(config.stream, [config, body = std::move(thread)](Device& device) {
    require(config.gridDim.x != 0 && config.blockDim.x <= kMostBlockThreads, "an invalid grid");
    require(config.dynamicSmemBytes <= kMostSharedBytes, "too much shared memory");
    device.run_grid(config, body);
  });
}

}  // namespace optimsm::gpu::emulator
