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

/// An adder's bytes in a report: its activity, and room for the sums of the card's larger group.
std::size_t adder_bytes(const Design& design) {
  const std::size_t parts = design.card.g2 ? protocol::kG2Parts : 1;
  return (1 + parts * protocol::kSumWords) * kWordBytes;
}

/// Throws DeviceError unless the card took what it was sent. A checksum of scalars is as secret as
/// they are.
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
  const std::uint64_t sent = std::uint64_t{job.tiles} * std::popcount(job.plane_mask) *
                             protocol::kTileRows * (job.g2 != 0 ? protocol::kG2Parts : 1);
  if (const std::uint64_t taken = field(word, record::kRows); taken != sent) {
    throw DeviceError("it took " + std::to_string(taken) + " rows of the " + std::to_string(sent) +
                      " that were sent");
  }
  if (field(word, record::kBadDigit) != 0) {
    throw DeviceError("it found a flipped bit in a digit on the way to an adder");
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

/// Throws DeviceError unless one adder's checks found nothing.
void check_adder(Bytes word, unsigned adder, const Order& order, const CardInfo& card) {
  namespace record = protocol::activity;
  const std::string its_adder = "its adder " + std::to_string(adder);
  if (field(word, record::kBadPoint) != 0) {
    throw DeviceError(its_adder + " found a flipped bit in a point's sign, half or bucket number");
  }
  if (field(word, record::kBadSum) != 0) {
    throw DeviceError(its_adder + " found a flipped bit in the bucket number of a sum");
  }
  // No job brings the two copies of a full bit together again.
  if (field(word, record::kBadFullBit) != 0) {
    throw DeviceError(its_adder +
                      " found a bucket's full bit flipped: " + reset_advice(card.address));
  }
  // The job that only empties the buckets may follow a reset, which drops values uncounted.
  if (order.group != nullptr && field(word, record::kUnbalanced) != 0) {
    throw DeviceError(its_adder + " lost or repeated a value in its buckets");
  }
}

Sum sum_of(const Group& group, Bytes sums, CardSum which) {
  const std::optional<Sum> sum = from_card_sum(group, sums, which);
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

std::uint64_t field(Bytes word, protocol::Field where) {
  std::uint64_t value = 0;
  for (unsigned bit = where.offset + where.width; bit-- > where.offset;) {
    value = value << 1 | (std::to_integer<unsigned>(word[bit / 8]) >> (bit % 8) & 1U);
  }
  return value;
}

std::size_t report_bytes(const Design& design) {
  return kWordBytes + design.card.adders * adder_bytes(design);
}

Report read_report(Bytes bytes, const Order& order, const Design& design, const CardInfo& card) {
  namespace record = protocol::report;
  if (std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; })) {
    throw DeviceError("it returned a result of all zeros");
  }
  check_design(design, field(bytes, record::kVersion), field(bytes, record::kCurve),
               field(bytes, record::kProfile));
  if (const std::uint64_t words = field(bytes, record::kWords);
      words * kWordBytes != bytes.size()) {
    throw DeviceError("it returned a result of " + std::to_string(words) + " words, not " +
                      std::to_string(bytes.size() / kWordBytes));
  }
  check_inputs(bytes, order, card);

  const protocol::Job& job = order.job;
  Report report;
  report.counters.cycles = field(bytes, record::kCycles);
  const bool has_sums = order.group != nullptr && job.aggregate != 0;
  for (unsigned adder = 0; adder < design.card.adders; ++adder) {
    const Bytes words =
        bytes.subspan(kWordBytes + adder * adder_bytes(design), adder_bytes(design));
    check_adder(words, adder, order, card);
    report.counters.adders.push_back(activity_of(words));
    if (has_sums && job.iteration + adder < job.iterations) {
      const Bytes sums = words.subspan(kWordBytes);
      report.sums.push_back({sum_of(*order.group, sums, CardSum::kPlain),
                             sum_of(*order.group, sums, CardSum::kWeighted)});
    }
  }
  return report;
}

}  // namespace optimsm::fpga
