#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "backends/fpga/recoding.hpp"
#include "support/secret.hpp"

namespace optimsm::fpga {

/// Which planes some scalars need, in each round and iteration. It never leaves out one that they
/// need, and reads only the first few of uniform scalars.
class Occupancy {
 public:
  /// Starts with no scalars, and so with no plane needed.
  Occupancy(const Group& group, const Recoding& recoding);

  /// Adds scalars that are below r. Gives how many of them it had to split.
  std::size_t scan(std::span<const Limb> scalars);

  /// Whether the other is of the same group and recoding.
  [[nodiscard]] bool is_like(const Occupancy& other) const;

  /// Adds the scalars of another that is like it.
  void include(const Occupancy& other);

  /// The planes that any of these iterations needs.
  [[nodiscard]] std::uint32_t plane_mask(std::size_t round, Range iterations) const;

 private:
  struct Digit {
    std::size_t round;
    unsigned plane;
    unsigned position;
    unsigned window;
    unsigned iterations = 0;  // a bit each
  };

  [[nodiscard]] unsigned all_iterations() const { return (1U << iterations_) - 1; }

  /// `halves` are as Group::split() writes them.
  void note(std::span<const Limb> halves);

  const Group* group_;
  unsigned iterations_;
  SecretVector<Digit> digits_;  // the lowest is first
};

}  // namespace optimsm::fpga
