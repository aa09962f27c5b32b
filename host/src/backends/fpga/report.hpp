#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backends/fpga/card.hpp"
#include "backends/fpga/checksum.hpp"
#include "backends/fpga/counters.hpp"
#include "backends/fpga/design.hpp"

namespace optimsm::fpga {

/// A job, and the checksums of what the host has put where it reads.
struct Order {
  protocol::Job job;
  const Group* group = nullptr;  // of its sums; none if they are to be thrown away
  Checksum scalar_checksum = 0;
  Checksum table_checksum = 0;
};

struct BucketSums {
  Sum plain;
  Sum weighted;  // by bucket index
};

struct Report {
  CardCounters counters;
  std::vector<BucketSums> sums;  // of each iteration from the job's on; none unless it aggregated
};

/// Reads a field of a report's word.
std::uint64_t field(std::span<const std::byte> word, protocol::Field where);

/// The length of every result of that design.
std::size_t report_bytes(const Design& design);

/// Throws DeviceError unless `bytes` are a sound answer, by that design, to that order.
Report read_report(std::span<const std::byte> bytes, const Order& order, const Design& design,
                   const CardInfo& card);

}  // namespace optimsm::fpga
