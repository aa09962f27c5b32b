// The files of snarkjs and circom: their headers, and where their values lie.

#pragma once

#include <cstdint>

#include "curve/group.hpp"
#include "formats/container.hpp"

namespace optimsm::iden3 {

// Each Array holds points of G1 in the `montgomery` encoding, unless it says otherwise, and is
// empty if the file has no such section. A reader throws InputError if a section has another length
// than the header calls for.

/// A .ptau.
struct PowersOfTau {
  const Group* group;
  Array powers;
  /// The Lagrange bases of 1, 2, 4, ... points, end to end: that of size n begins at point n - 1.
  Array bases;
};

/// A .zkey.
struct ProvingKey {
  enum class Protocol : std::uint8_t { kGroth16 = 1, kPlonk = 2, kFflonk = 10 };

  const Group* group;
  Protocol protocol;
  std::uint32_t variables;  // the constant 1, then the public values, then the private ones
  std::uint32_t public_values;
  std::uint32_t domain;
  Array a{}, b1{}, c{}, h{};  // of Groth16
  Array powers{};             // of PLONK and fflonk
};

/// A .wtns.
struct Witness {
  const Curve* curve;
  unsigned value_bytes;
  Array values;  // plain little-endian integers
};

PowersOfTau read_ptau(Input input);
ProvingKey read_zkey(Input input);
Witness read_wtns(Input input);

}  // namespace optimsm::iden3
