#pragma once

#include <cstddef>
#include <span>

#include "backends/fpga/checksum.hpp"
#include "field/limbs.hpp"

namespace optimsm::fpga {

inline constexpr std::size_t kScalarBytes = 32;  // on every curve that has a card
inline constexpr std::size_t kScalarLimbs = kScalarBytes / sizeof(Limb);

struct CopiedScalars {
  Checksum checksum = 0;
  Limb highest_limb = 0;  // the greatest of their top limbs
};

/// Copies scalars into a buffer for a card, in the one pass over them that memory bounds. `to` is
/// aligned to 16 bytes, and best to a cache line. `next` are those of the next call, which are
/// fetched meanwhile.
CopiedScalars copy_scalars(std::span<const Limb> from, std::byte* to, std::span<const Limb> next);

/// Call it before another thread, or the card, reads what this thread has copied.
void publish_copies();

}  // namespace optimsm::fpga
