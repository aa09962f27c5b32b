#pragma once

#include <memory>

#include "backends/backend.hpp"

namespace optimsm {

/// NVIDIA GPUs. Throws DeviceError with the reason if those that the options ask for cannot be had.
Devices open_cuda(const Group& group, const BackendOptions& options);

/// The same backend on emulated GPUs.
Devices open_cuda_emu(const Group& group, const BackendOptions& options);

}  // namespace optimsm

// What both plugins export. Each throws DeviceError.
extern "C" {
[[gnu::visibility("default")]] unsigned optimsm_count_gpus();
[[gnu::visibility("default")]] void optimsm_open_gpu(unsigned id,
                                                     std::unique_ptr<optimsm::Device>& device);
}
