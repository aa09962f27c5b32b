// The order in which a job visits the table, which every reader must follow.
#pragma once

#include "card_curve.hpp"
#include "protocol.hpp"

namespace optimsm {

constexpr unsigned kMaxPlanes =
    (curve::kHalfBits + protocol::kMinWindow - 1) / protocol::kMinWindow;

constexpr unsigned entries_per_point(unsigned g2) { return g2 != 0 ? protocol::kG2Parts : 1; }

/// Walks one lane's blocks of a job: tile after tile, and in each the planes of a mask.
///
/// Lane i begins at plane i and wraps round. The top digit is short and has few buckets, so its
/// points would collide far more often if all lanes brought them at once.
///
/// The planes after the wrap are moved above the others once, so that a step only clears the lowest
/// bit. That is all that a pipelined loop must do within one cycle.
class BlockCursor {
 public:
  BlockCursor() = default;
  BlockCursor(unsigned plane_mask, unsigned lane)
      : order_(in_order(plane_mask & kPlanes, (1U << lane) - 1)), left_(order_) {}

  unsigned planes_per_tile() const {
    unsigned count = 0;
    for (unsigned plane = 0; plane < kMaxPlanes; ++plane) {
#pragma HLS UNROLL
      count += ((order_ | order_ >> kMaxPlanes) >> plane) & 1U;
    }
    return count;
  }

  unsigned tile() const { return tile_; }
  bool starts_tile() const { return starts_tile_; }

  unsigned plane() const {
    const unsigned lowest = left_ & ~(left_ - 1);
    const unsigned bit = lowest | lowest >> kMaxPlanes;
    unsigned number = 0;
    for (unsigned plane = 1; plane < kMaxPlanes; ++plane) {
#pragma HLS UNROLL
      number |= ((bit >> plane) & 1U) != 0 ? plane : 0;
    }
    return number;
  }

  void advance() {
    const unsigned rest = left_ & (left_ - 1) & kOrderBits;
    starts_tile_ = rest == 0;
    left_ = starts_tile_ ? order_ : rest;
    tile_ += starts_tile_ ? 1 : 0;
  }

 private:
  static constexpr unsigned kPlanes = (1U << kMaxPlanes) - 1;
  static constexpr unsigned kOrderBits = kPlanes << kMaxPlanes | kPlanes;
  static_assert(2 * kMaxPlanes <= 32, "the order of the planes fits an unsigned");

  static unsigned in_order(unsigned planes, unsigned wrapped) {
    return (planes & wrapped) << kMaxPlanes | (planes & ~wrapped);
  }

  unsigned order_ = 0;
  unsigned left_ = 0;
  unsigned tile_ = 0;
  bool starts_tile_ = true;
};

}  // namespace optimsm
