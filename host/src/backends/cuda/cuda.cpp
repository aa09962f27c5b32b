#include "backends/cuda/cuda.hpp"

#include <string>

#include "backends/plugin.hpp"
#include "backends/shared_devices.hpp"

namespace optimsm {
namespace {

Devices open_gpus(const std::string& plugin_name, const std::string& advice,
                  const BackendOptions& options) {
  const Plugin plugin(plugin_name, advice);
  const auto open = [&](unsigned id) {
    return shared_device(plugin_name + ":" + std::to_string(id), [&] {
      std::unique_ptr<Device> device;
      plugin.function<decltype(optimsm_open_gpu)>("optimsm_open_gpu")(id, device);
      return device;
    });
  };
  const unsigned present = plugin.function<decltype(optimsm_count_gpus)>("optimsm_count_gpus")();
  return choose_devices({"GPU", "CUDA sees", present, open}, options);
}

}  // namespace

Devices open_cuda(const Group& /*group*/, const BackendOptions& options) {
  return open_gpus("optimsm_cuda", "put nvcc on PATH, then install optimsm again", options);
}

Devices open_cuda_emu(const Group& /*group*/, const BackendOptions& options) {
  return open_gpus("optimsm_cuda-emu", "`make build` builds it", options);
}

}  // namespace optimsm
