#pragma once

#include <cstddef>
#include <span>

#include "faults.hpp"

namespace optimsm::sim {

/// Flips the fault's bit, counting round the bytes if there are too few.
void flip(const Fault& fault, std::span<std::byte> bytes);

/// Does to a job's result what the fault does, if anything.
void spoil(const Fault& fault, std::span<std::byte> result, std::span<const std::byte> previous);

}  // namespace optimsm::sim
