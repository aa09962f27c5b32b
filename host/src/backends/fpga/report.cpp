#include "backends/fpga/report.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "backends/fpga/coordinates.hpp"
#include "support/errors.hpp"

namespace optimsm::fpga {
namespace {

using protocol::kWordBytes;
using Bytes = std::span<const std::byte>;

std::uint64_t field(Bytes word, protocol::Field where) {
  std::uint64_t value = 0;
  for (unsigned bit = where.offset + where.width; bit-- > where.offset;) {
    value = value << 1 | (std::to_integer<unsigned>(word[bit / 8]) >> (bit % 8) & 1U);
  }
  return value;
}

/// That the card took what it was sent. A checksum of scalars is as secret as they are.
void check_inputs(Bytes word, const Order& order, const CardInfo& card) {
  namespace record = protocol::report;
  const protocol::Job& job = order.job;
  if (field(word, record::kTag) != job.tag) {
    throw DeviceError("it returned a stale result, with the tag of another job");
  }
  if (const std::uint64_t lanes = field(word, record::kStrayLanes); lanes != 0) {
    throw DeviceError("its lane " + std::to_string(std::countr_zero(lanes)) +
                      " gave the points of another job: " + reset_advice(card.address));
  }
  const std::uint64_t sent =
      std::uint64_t{job.tiles} * std::popcount(job.plane_mask) * protocol::kTileRows;
  if (const std::uint64_t taken = field(word, record::kRows); taken != sent) {
    throw DeviceError("it took " + std::to_string(taken) + " rows of the " + std::to_string(sent) +
                      " that were sent");
  }
  if (field(word, record::kLost) != 0) {
    throw DeviceError("it lost or repeated a point on the way to an adder");
  }
  if (field(word, record::kScalarChecksum) != order.scalar_checksum) {
    throw DeviceError("the scalars that it read differ from those that were sent");
  }
  if (field(word, record::kTableChecksum) != order.table_checksum) {
    throw DeviceError("the table that it read differs from the one that was sent");
  }
}

Sum sum_of(Bytes words, const Group& group) {
  const std::optional<Sum> sum = from_card_sum(group, words.first(kCardSumBytes));
  if (!sum) throw DeviceError("it returned a point that is not on the curve");
  return *sum;
}

AdderCounters activity_of(Bytes word) {
  namespace record = protocol::activity;
  return {.accumulating = field(word, record::kAccumulating),
          .stalled = field(word, record::kStalled),
          .waiting = field(word, record::kWaiting),
          .aggregating = field(word, record::kAggregating),
          .draining = field(word, record::kDraining),
          .additions = field(word, record::kAdditions),
          .aggregation_additions = field(word, record::kAggregationAdditions)};
}

}  // namespace

Report read_report(Bytes bytes, const Order& order, const Design& design, const Group& group,
                   const CardInfo& card) {
  namespace record = protocol::report;
  if (std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; })) {
    throw DeviceError("it returned a result of all zeros");
  }
  check_design(design, field(bytes, record::kVersion), field(bytes, record::kCurve),
               field(bytes, record::kProfile));
  check_inputs(bytes, order, card);

  const protocol::Job& job = order.job;
  Report report;
  report.counters.cycles = field(bytes, record::kCycles);
  for (unsigned adder = 0; adder < design.adders(); ++adder) {
    const Bytes words = bytes.subspan((1 + adder * protocol::kAdderWords) * kWordBytes);
    report.counters.adders.push_back(activity_of(words.subspan(2 * kCardSumBytes)));
    if (job.aggregate != 0 && job.iteration + adder < job.iterations) {
      report.sums.push_back({sum_of(words, group), sum_of(words.subspan(kCardSumBytes), group)});
    }
  }
  return report;
}

}  // namespace optimsm::fpga
