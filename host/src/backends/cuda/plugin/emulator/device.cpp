#include "device.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "block.hpp"
#include "controls.hpp"

namespace optimsm::gpu::emulator {
namespace {

constexpr std::uintptr_t kAllocationAlignment = 256;

/// No process can map this, with 48 or with 57 address bits.
std::atomic<std::uintptr_t> next_address{std::uintptr_t{0x4040} << 48};

constinit thread_local Device* running = nullptr;

constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;

/// The work of one launch.
struct Tally {
  std::uint64_t additions = 0;
  std::uint64_t busiest = 0;
  std::uint64_t digest = 0;

  void add(std::uint64_t thread, const Work& done) {
    additions += done.additions;
    busiest = std::max(busiest, done.additions);
    std::uint64_t mixed = 0;
    for (const std::uint64_t value : {thread, done.additions, done.products}) {
      mixed = (mixed + value + 1) * kGolden;
      mixed ^= mixed >> 32;
    }
    digest += mixed;
  }
};

}  // namespace

void require(bool holds, const char* otherwise) {
  if (!holds) throw Fault(otherwise);
}

void* Device::allocate(std::size_t bytes) {
  const std::uintptr_t address =
      next_address.fetch_add((bytes / kAllocationAlignment + 2) * kAllocationAlignment);
  allocations_.emplace(address, Allocation{SecretVector<std::byte>(bytes, kJunk), {}});
  used_bytes_ += bytes;
  optimsm_emulator_controls()->device_bytes += bytes;
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void Device::release(const void* address) {
  const auto node = allocations_.extract(reinterpret_cast<std::uintptr_t>(address));
  require(!node.empty(), "freed what this device has not allocated");
  const std::span bytes(node.mapped().bytes);
  Controls& controls = *optimsm_emulator_controls();
  used_bytes_ -= bytes.size();
  controls.device_bytes -= bytes.size();
  if (std::ranges::any_of(bytes, [](std::byte byte) { return byte != std::byte{0}; })) {
    ++controls.freed_unwiped;
  }
}

std::pair<Device::Allocation&, std::size_t> Device::find(const void* address, std::size_t bytes) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const auto above = allocations_.upper_bound(number);
  require(above != allocations_.begin(), "an access outside this device's memory");
  auto& [start, allocation] = *std::prev(above);
  require(number - start + bytes <= allocation.bytes.size(),
          "an access outside this device's memory");
  return {allocation, number - start};
}

std::span<std::byte> Device::bytes_at(const void* address, std::size_t bytes) {
  const auto [allocation, offset] = find(address, bytes);
  return std::span(allocation.bytes).subspan(offset, bytes);
}

void* Device::element_at(const void* address, ElementType type) {
  const auto [allocation, offset] = find(address, type.size);
  require((offset & (type.alignment - 1U)) == 0, "a misaligned access");
  if (type.writable) {
    const std::size_t index = offset / type.size;
    if (index >= allocation.users.size()) {
      allocation.users.resize(allocation.bytes.size() / type.size);
    }
    const std::uint64_t user = std::exchange(allocation.users[index], thread_);
    require(user < first_thread_ || user == thread_, "two threads of a launch race for an element");
  }
  return &allocation.bytes[offset];
}

void Device::run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread) {
  const unsigned block_threads = config.blockDim.x;
  const std::uint64_t threads = std::uint64_t{config.gridDim.x} * block_threads;
  running = this;
  first_thread_ = std::exchange(next_thread_, next_thread_ + threads);
  const auto become = [&](std::uint64_t index) {
    blockIdx.x = index / block_threads;
    threadIdx.x = index % block_threads;
    thread_ = first_thread_ + index;
  };
  // Any stride that is coprime to a count visits every index below it once.
  std::uint64_t stride = first_thread_ * kGolden >> 32;
  while (std::gcd(stride, threads) != 1) ++stride;

  Tally tally;
  if (config.dynamicSmemBytes == 0) {
    for (std::uint64_t left = threads, index = 0; left > 0; --left) {
      become(index = (index + stride) % threads);
      thread_work = {};
      thread();
      tally.add(index, thread_work);
    }
  } else {
    std::uint64_t first = 0;
    Block block(block_threads, config.dynamicSmemBytes, thread,
                [&](unsigned index) { become(first + index); });
    for (std::uint64_t turn = 1; turn <= config.gridDim.x; ++turn) {
      first = turn * stride % config.gridDim.x * block_threads;
      std::uint64_t index = first;
      for (const Work& done : block.run(stride)) tally.add(index++, done);
    }
  }
  thread_work = {};
  Controls& controls = *optimsm_emulator_controls();
  ++controls.launches;
  controls.additions += tally.additions;
  controls.busiest_additions += tally.busiest * threads;
  controls.work_digest = controls.work_digest * kGolden + tally.digest;
}

void Queue::step() {
  if (!fault_.empty()) throw Fault(fault_);
  try {
    require(!pending_.empty(), "waited for a stream that was destroyed with work left");
    if (const Mark& after = pending_.front().after; !after.reached()) {
      after.queue->step();
      return;
    }
    pending_.front().run();
    pending_.pop_front();
    ++done_;
  } catch (const Fault& fault) {
    fault_ = fault.what();
    throw;
  }
}

void* element(const std::byte* array, std::size_t bytes, std::size_t index, ElementType type) {
  require((index + 1) * type.size <= bytes, "an index beyond the end of an array");
  return running->element_at(array + index * type.size, type);
}

}  // namespace optimsm::gpu::emulator

optimsm::gpu::emulator::Controls* optimsm_emulator_controls() {
  static optimsm::gpu::emulator::Controls controls;
  return &controls;
}
