#pragma once

#include <cmath>

#include "backends/fpga/coordinates.hpp"
#include "protocol.hpp"

// How long a card takes for things, as its models need to know.

namespace optimsm::fpga::pace {

inline constexpr double kClockHz = protocol::kAssumedClockMhz * 1e6;

/// For the table's ports to bring a row.
inline constexpr double kRowCycles =
    kCardPointBytes * kClockHz / (protocol::kAssumedPortMegabytesPerSecond * 1e6);

/// Filling the pipeline and draining it, as read off the RTL's counter.
inline constexpr double kJobCycles = 670;

/// Aggregation goes round the adder once for 64 buckets, then three times for each halving of the
/// segments and once more to collect.
inline double aggregation_cycles(double buckets) {
  constexpr double kSegments = 1U << protocol::kSegmentBits;
  return (std::ceil(buckets / kSegments) + 3 * protocol::kSegmentBits + 1) * (2 * kSegments + 1);
}

}  // namespace optimsm::fpga::pace
