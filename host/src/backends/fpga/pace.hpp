#pragma once

#include <algorithm>
#include <cmath>

#include "backends/fpga/coordinates.hpp"
#include "backends/fpga/report.hpp"
#include "protocol.hpp"

// How long a card takes for things, as its models need to know.

namespace optimsm::fpga::pace {

inline constexpr double kClockHz = protocol::kAssumedClockMhz * 1e6;
inline constexpr double kPcieBytesPerSecond = protocol::kAssumedPcieMegabytesPerSecond * 1e6;

/// A word of a job's report leaves in every other cycle.
inline double report_cycles(const Design& design) {
  return 2 * static_cast<double>(report_bytes(design)) / protocol::kWordBytes;
}

/// What a job adds on uniform scalars: filling the pipeline and draining it, as read off the RTL's
/// counter, and the report.
inline double job_overhead(const Design& design) { return 640 + report_cycles(design); }

/// The cycles from the adder's operand registers to its sum.
inline constexpr unsigned kAdderCycles = (2U << protocol::kSegmentBits) + 1;

/// The cycles from one addition of an adder to its next: one for each part of a point.
inline unsigned addition_cycles(const GroupInfo& group) { return card_parts(group); }

/// The cycles for the table's ports to bring a point to every lane.
inline double row_cycles(const GroupInfo& group) {
  return static_cast<double>(card_point_bytes(group)) * kClockHz /
         (protocol::kAssumedPortMegabytesPerSecond * 1e6);
}

/// What a lane queue holds: 32 entries, less the rows on their way.
inline unsigned queue_points(const GroupInfo& group) { return 28 / card_parts(group); }

/// Aggregation goes round the adder once for a bucket of each segment, then three times for each
/// halving of the segments in use and once more to collect.
inline double aggregation_cycles(const GroupInfo& group, double buckets) {
  const double segments =
      1U << (protocol::kSegmentBits - (group.degree == 1 ? 0 : protocol::kG2PartBits));
  const double halvings = std::ceil(std::log2(std::clamp(buckets, 2.0, segments)));
  return (std::ceil(buckets / segments) + 3 * halvings + 1) * kAdderCycles;
}

}  // namespace optimsm::fpga::pace
