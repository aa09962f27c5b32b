#pragma once

#include "kernels/launches.hpp"

namespace optimsm::gpu {

/// The alternative kernels that $OPTIMSM_CUDA_KERNELS lists. Throws InputError for a name that is
/// no alternative.
Choice choose_kernels(bool fixed_work);

}  // namespace optimsm::gpu
