#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace optimsm {

/// What one adder did. The first five are cycles, and add up to those of its card.
/// platform/protocol.toml defines them.
struct AdderCounters {
  std::uint64_t accumulating = 0;
  std::uint64_t stalled = 0;
  std::uint64_t waiting = 0;
  std::uint64_t aggregating = 0;
  std::uint64_t draining = 0;
  std::uint64_t additions = 0;
  std::uint64_t aggregation_additions = 0;

  AdderCounters& operator+=(const AdderCounters& other) {
    accumulating += other.accumulating;
    stalled += other.stalled;
    waiting += other.waiting;
    aggregating += other.aggregating;
    draining += other.draining;
    additions += other.additions;
    aggregation_additions += other.aggregation_additions;
    return *this;
  }
};

/// A card's own counters, summed over some jobs.
struct CardCounters {
  unsigned id = 0;
  std::uint64_t cycles = 0;
  std::vector<AdderCounters> adders;  // none if there was no job

  /// Adds the other's cycles and its adders' counters, and keeps this id.
  CardCounters& operator+=(const CardCounters& other) {
    cycles += other.cycles;
    adders.resize(std::max(adders.size(), other.adders.size()));
    for (std::size_t i = 0; i < other.adders.size(); ++i) adders[i] += other.adders[i];
    return *this;
  }
};

}  // namespace optimsm
