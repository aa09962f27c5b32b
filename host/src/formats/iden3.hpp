// The files of snarkjs and circom: their headers, and where their values lie.

#pragma once

#include <cstdint>
#include <vector>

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
  Array powers_g2{}, bases_g2{};  // the same in G2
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
  Array b2{};                 // of Groth16, in G2
  Array powers{};             // of PLONK and fflonk
  bool is_provable = false;   // of Groth16, with every section, on a curve whose G2 optimsm has
};

/// A term of a matrix is three u32, for the matrix, the row and the variable, then its coefficient.
inline constexpr std::size_t kTermPlaceBytes = 3 * sizeof(std::uint32_t);

/// A .zkey of Groth16, with all that a prover needs.
struct Groth16Key : ProvingKey {
  const Group* g2 = nullptr;
  std::vector<std::byte> fixed_g1{};  // α, β and δ
  std::vector<std::byte> fixed_g2{};  // β and δ
  std::vector<std::byte> gamma{};     // in G2
  Array ic{};                         // for the constant 1 and for each public value
  Array terms{};
};

/// A .wtns.
struct Witness {
  const Curve* curve;
  unsigned value_bytes;
  Array values;  // plain little-endian integers
};

PowersOfTau read_ptau(Input input);
ProvingKey read_zkey(Input input);
Groth16Key read_groth16_zkey(Input input);
Witness read_wtns(Input input);

}  // namespace optimsm::iden3
