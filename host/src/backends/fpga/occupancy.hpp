#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/plan.hpp"
#include "support/range.hpp"

namespace optimsm::fpga {

/// Which planes some scalars need, in each round and iteration. It never leaves out one that they
/// need, and reads only the first few of uniform scalars.
class Occupancy {
 public:
  Occupancy(const Group& group, std::span<const Limb> scalars, Shape shape, unsigned iterations);

  /// The planes that any of these iterations needs.
  [[nodiscard]] std::uint32_t plane_mask(unsigned round, Range iterations) const;

 private:
  unsigned rounds_;
  std::vector<unsigned> iterations_;  // of each digit position, a bit an iteration
};

}  // namespace optimsm::fpga
