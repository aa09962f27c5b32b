#pragma once

#include "backends/backend.hpp"

namespace optimsm {

/// Opens the CPU as one device of `options.threads` threads.
Devices open_cpu(const Group& group, const BackendOptions& options);

}  // namespace optimsm
