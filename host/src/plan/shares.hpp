#pragma once

#include <cstdint>
#include <vector>

#include "plan/plan.hpp"
#include "support/range.hpp"

namespace optimsm {

/// What one device does under a plan: some passes over some of the tiles.
///
/// The table is cut into packets of whole tiles, and these are dealt round the devices, so that any
/// range of the points is shared evenly. The device holds packets hand, hand + hands, and so on. It
/// numbers their tiles and points from 0 with no gaps: these are its own tiles and points.
struct Share {
  std::vector<Range> passes;  // the iterations of each; a pass is made once in every round
  std::uint64_t tile = 1;     // points
  std::uint64_t packet = 1;   // points
  std::uint64_t hand = 0;
  std::uint64_t hands = 1;
  std::uint64_t points = 0;  // its own; the last tile may be short of some

  [[nodiscard]] bool empty() const { return passes.empty() || points == 0; }
  [[nodiscard]] std::uint64_t tiles() const { return divide_up(points, tile); }

  /// Which of its own points are among these points of the table.
  [[nodiscard]] Range own_points(Range table_points) const;

  /// Which of its own tiles have any of these points of the table.
  [[nodiscard]] Range own_tiles(Range table_points) const;

  /// Where one of its own points is in the table.
  [[nodiscard]] std::uint64_t table_point(std::uint64_t own_point) const {
    return (own_point / packet * hands + hand) * packet + own_point % packet;
  }
};

/// The share of the plan's device number `place`, which counts from 0 whatever the device's id is.
/// Place 0 has the most points and the most passes.
Share share(const Plan& plan, unsigned place);

}  // namespace optimsm
