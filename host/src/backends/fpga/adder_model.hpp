#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "backends/fpga/design.hpp"
#include "support/secret.hpp"

namespace optimsm::fpga {

/// One adder with its lane queues, scheduler and buckets, as in rtl/adder_unit.sv. It moves the
/// numbers of buckets where the card moves points. A tick is the time of one addition.
class AdderModel {
 public:
  using Bucket = std::uint16_t;

  /// A point of a row, with those of its digits that are for this adder.
  struct Point {
    std::array<Bucket, 2> buckets{};
    std::uint8_t digits = 0;
  };

  AdderModel(const GroupInfo& group, const Design& design);

  /// Whether every lane queue has room for a point of the next row.
  [[nodiscard]] bool has_room() const;
  void push(unsigned lane, const Point& point);

  void tick();

  /// Whether every value lies in its bucket.
  [[nodiscard]] bool is_idle() const { return moving_ == 0; }

 private:
  /// A value on its way to a bucket, or two on their way to the adder.
  struct Value {
    Bucket bucket;
    std::uint64_t ready;  // the tick from which it may leave its queue
  };
  using Queue = SecretDeque<Value>;

  /// The ticks of so many cycles.
  [[nodiscard]] unsigned ticks(unsigned cycles) const { return divide_up(cycles, parts_); }
  [[nodiscard]] bool has_head(const Queue& queue) const {
    return !queue.empty() && queue.front().ready <= now_;
  }

  /// Stores a value, or takes out its bucket's as a partner, and says whether it did that.
  bool pairs_at(Bucket bucket);

  // The stages, from the last to the first.
  void issue(std::optional<Bucket> claimed);
  void accept();
  void grant();

  unsigned parts_;
  bool merges_;
  unsigned lane_points_;
  unsigned loop_ticks_;
  std::array<SecretDeque<Point>, protocol::kLanes> lanes_;
  Queue arrivals_;
  std::array<Queue, 2> fifos_;
  Queue issue_queue_;
  Queue sums_;
  SecretVector<std::uint8_t> full_;
  SecretVector<std::uint64_t> free_from_;  // the tick, for each bucket of a card that waits
  std::uint64_t now_ = 0;
  std::uint64_t moving_ = 0;  // values that are in no bucket, with a pair counted as one
  unsigned last_lane_ = 0;
  bool granted_ = false;  // in the tick before
  unsigned source_ = 0;   // the FIFO that issued last
};

}  // namespace optimsm::fpga
