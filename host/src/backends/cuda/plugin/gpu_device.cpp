// The plugin behind the backends `cuda` and `cuda-emu`.

#include <functional>
#include <future>
#include <string>
#include <system_error>

#include "backends/cuda/cuda.hpp"
#include "backends/plugin.hpp"
#include "choice.hpp"
#include "gpu_driver.hpp"
#include "gpu_model.hpp"
#include "support/scrub.hpp"

namespace optimsm::gpu {
namespace {

/// The kernels compile for no earlier one.
constexpr int kOldestArchitecture = 75;

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

unsigned count_gpus() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "ask for the NVIDIA driver");
  if (driver == 0) throw NoDevice("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError("the NVIDIA driver supports CUDA " + version_text(driver) +
                      ", but optimsm was built with " + version_text(CUDART_VERSION));
  }
  if (status == cudaErrorNoDevice) throw NoDevice("CUDA finds no GPU");
  check(status, "find a GPU");
  return count;
}

/// Runs the work on a thread of its own, and waits. The caller's current device may belong to
/// another library, and stays as it is.
void on_new_thread(const std::function<void()>& work) {
  std::future<void> call;
  try {
    call = std::async(std::launch::async, [&] { scrubbed(work); });
  } catch (const std::system_error& error) {
    throw NoRoom(std::string("cannot start a thread for it: ") + error.what());
  }
  call.get();
}

void on_gpu(unsigned id, const std::function<void()>& work) {
  on_new_thread([&] {
    check(cudaSetDevice(static_cast<int>(id)), "select it");
    work();
  });
}

int attribute(unsigned id, cudaDeviceAttr which, const char* action) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, static_cast<int>(id)), action);
  return value;
}

/// Throws DeviceError unless the current device can run the kernels. All are built for the same
/// architectures, so any one of them tells.
void require_kernels(unsigned id) {
  int blocks = 0;
  const cudaError_t status =
      find_kernels(all_groups().front()->info().id, Choice{}).resident_blocks(&blocks);
  if (status != cudaErrorNoKernelImageForDevice && status != cudaErrorInvalidDeviceFunction &&
      status != cudaErrorUnsupportedPtxVersion) {
    check(status, "load the kernels");
    return;
  }
  const int architecture =
      10 * attribute(id, cudaDevAttrComputeCapabilityMajor, "find its architecture") +
      attribute(id, cudaDevAttrComputeCapabilityMinor, "find its architecture");
  const std::string number = std::to_string(architecture);
  throw DeviceError("it is sm_" + number + ", for which this build has no code: " +
                    (architecture < kOldestArchitecture
                         ? "optimsm needs sm_" + std::to_string(kOldestArchitecture) + " or later"
                         : "install optimsm again with CUDAARCHS=" + number));
}

/// The multiprocessors, resident threads and free memory of GPU `id`, which is the current device.
Capacity measure(unsigned id, const GroupInfo& curve, bool fixed_work) {
  const int multiprocessors =
      attribute(id, cudaDevAttrMultiProcessorCount, "count the multiprocessors");
  int blocks = 0;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(find_kernels(curve.id, choose_kernels(fixed_work)).resident_blocks(&blocks),
        "load the kernels");
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "find the free memory");
  const auto count = static_cast<std::uint64_t>(multiprocessors);
  return {count, count * blocks * kBlockThreads, free_bytes};
}

class GpuResident final : public Resident {
 public:
  GpuResident(unsigned id, const Table& table, const Plan& plan, const Share& share,
              Workers workers)
      : id_(id) {
    on_gpu(id_, [&] {
      const GroupInfo& curve = table.group().info();
      const Layout layout(curve, plan, measure(id_, curve, plan.fixed_work));
      if (!layout.fits()) {
        throw NoRoom("it has too little free memory for the buckets of a " +
                     std::to_string(plan.shape.window) + "-bit window");
      }
      driver_ = std::make_unique<GpuDriver>(table, plan, layout, share, workers);
    });
  }

  ~GpuResident() override {
    try {
      on_new_thread([&] {
        static_cast<void>(cudaSetDevice(static_cast<int>(id_)));  // a failed GPU is released too
        driver_.reset();
      });
    } catch (const std::exception&) {
      driver_.reset();  // the system allows no more threads
    }
  }

  std::vector<Partial> compute(std::span<const Task> tasks, Workers workers) override {
    std::vector<Partial> partials;
    on_gpu(id_, [&] { partials = driver_->run(tasks, workers); });
    return partials;
  }

 private:
  unsigned id_;
  std::unique_ptr<GpuDriver> driver_;
};

class Gpu final : public Device {
 public:
  /// Selecting a GPU fails if another process has it to itself.
  explicit Gpu(unsigned id) : Device({.id = id, .name = "GPU " + std::to_string(id)}) {
    on_gpu(id, [id] { require_kernels(id); });
  }

  std::unique_ptr<CostModel> cost_model(const Group& group) override {
    Capacity capacity;
    on_gpu(info().id, [&] { capacity = measure(info().id, group.info(), false); });
    return std::make_unique<GpuModel>(group.info(), capacity);
  }

  std::unique_ptr<Resident> load(const Table& table, const Plan& plan, const Share& share,
                                 Workers workers) override {
    return std::make_unique<GpuResident>(info().id, table, plan, share, workers);
  }
};

}  // namespace
}  // namespace optimsm::gpu

unsigned optimsm_plugin_version() { return optimsm::kPluginVersion; }

optimsm::gpu::Stopwatch* optimsm_gpu_stopwatch() {
  static optimsm::gpu::Stopwatch stopwatch;
  return &stopwatch;
}

unsigned optimsm_count_gpus() { return optimsm::gpu::count_gpus(); }

void optimsm_open_gpu(unsigned id, std::unique_ptr<optimsm::Device>& device) {
  device = std::make_unique<optimsm::gpu::Gpu>(id);
}
