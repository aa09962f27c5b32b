// Zeros decode as infinity, so a hole in a zkey shows only where no point can be that.

#pragma once

#include <span>
#include <string_view>

#include "formats/iden3.hpp"
#include "groth16/circuit.hpp"
#include "table/table.hpp"

namespace optimsm::groth16 {

/// Some points of the section a, b1, b2, c or h, from its point `first` on.
struct Stretch {
  std::string_view section;
  Points points;
  std::uint64_t first = 0;
};

/// Throws InputError for a point that is infinity although the circuit uses it. The zkey's
/// `circuit`, if it has been read, spares nearly every sound key a second reading of its terms.
void refuse_holes(const iden3::Input& zkey, const iden3::Groth16Key& key,
                  std::span<const Stretch> stretches, Progress& progress,
                  const Circuit* circuit = nullptr);

}  // namespace optimsm::groth16
