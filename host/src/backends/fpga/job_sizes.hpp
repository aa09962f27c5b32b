#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "protocol.hpp"
#include "support/range.hpp"

namespace optimsm::fpga {

/// A job has at most this many tiles: few enough for a call to stop soon, and enough that the job's
/// fixed cost is about 0.2%.
inline constexpr std::uint64_t kJobTiles = 512;

/// The card works on this many for about as long as the host takes to start the next job.
inline constexpr std::uint64_t kFirstJobTiles = 64;

/// Up to 2^16 points are one job. Small scalars take a cycle a point, and each further job would
/// add 2% to that.
inline constexpr std::uint64_t kUncutTiles = divide_up(1U << 16, protocol::kTilePoints);

/// The jobs of a pass over some tiles. The card can begin only when the first job's scalars are up,
/// so that job is small, and the next ones double. A host that barely keeps up delays the card by
/// one job of the full size, so that is about an eighth of the pass at most.
inline std::vector<Range> cut_into_jobs(Range tiles) {
  if (tiles.size() <= kUncutTiles) return tiles.cut(kUncutTiles);
  const std::uint64_t full = std::clamp(tiles.size() / 8, 2 * kFirstJobTiles, kJobTiles);
  std::vector<Range> jobs;
  for (std::uint64_t size = kFirstJobTiles; size < full; size *= 2) {
    jobs.push_back({tiles.begin, tiles.begin + size});
    tiles.begin += size;
  }
  for (const Range job : tiles.cut(full)) jobs.push_back(job);
  return jobs;
}

}  // namespace optimsm::fpga
