#pragma once

#include "backends/backend.hpp"

namespace optimsm {

/// The backend that runs on `options.threads` threads of this machine.
Devices open_cpu(const Group& group, const BackendOptions& options);

}  // namespace optimsm
