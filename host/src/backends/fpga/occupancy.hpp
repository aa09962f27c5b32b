#pragma once

#include <cstdint>
#include <span>

#include "backends/fpga/recoding.hpp"
#include "support/secret.hpp"

namespace optimsm::fpga {

/// Which planes some scalars need, in each round and iteration. It never leaves out one that they
/// need, and reads only the first few of uniform scalars.
class Occupancy {
 public:
  Occupancy(const Group& group, std::span<const Limb> scalars, const Recoding& recoding);

  /// The planes that any of these iterations needs.
  [[nodiscard]] std::uint32_t plane_mask(std::size_t round, Range iterations) const;

 private:
  struct Digit {
    std::size_t round;
    unsigned plane;
    unsigned position;
    unsigned iterations = 0;  // a bit each
  };

  SecretVector<Digit> digits_;  // the lowest is first
};

}  // namespace optimsm::fpga
