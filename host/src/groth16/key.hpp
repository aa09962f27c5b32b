#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "groth16/circuit.hpp"
#include "table/table_file.hpp"

namespace optimsm::groth16 {

/// A key's sets of bases, in the order of loading: h has the widest scalars, and so gains most from
/// its table.
enum Set : std::uint8_t { kH, kB2, kA, kB1, kC, kSets };

inline constexpr std::array<std::string_view, kSets> kSetNames{"h", "b2", "a", "b1", "c"};

/// The order in which files and a proof's stages have them.
inline constexpr std::array<Set, kSets> kSections{kA, kB1, kB2, kC, kH};

/// Whether α, in memory form, is the generator. Such a setup has had no contribution, and its keys
/// are mostly infinity. In any other, zeros where a point is needed are a hole in the file.
bool lacks_contribution(const Group& g1, std::span<const std::byte> alpha);

/// The points with which proofs are verified. All lie in their subgroups.
struct VerifyingKey {
  Points alpha;               // one point of G1
  Points beta, gamma, delta;  // one point of G2 each
  Points ic;                  // in G1, for the constant 1 and for each public value

  [[nodiscard]] std::uint64_t public_values() const { return ic.size() - 1; }

  /// Throws InputError unless the parts belong together.
  void check() const;

  /// Calls check(), and refuses infinity in `ic`, which leaves a value free. A zkey and a verifier
  /// must pass this. A prover's own key need not, since gnark gives an unused wire such a point.
  void check_bound() const;
};

/// A proving key. A witness is the constant 1, then the public values, then the private ones.
///
/// The first four parts lie in their subgroups, even where the others were not checked.
struct Key {
  Points fixed_g1;                         // α, β and δ
  Points fixed_g2;                         // β and δ
  Points gamma, ic;                        // as in a verifying key
  Points a, b1, b2;                        // a point for each value of a witness
  Points c;                                // one for each private value
  Points h;                                // one for each scalar of the quotient
  std::shared_ptr<const Circuit> circuit;  // null if the caller computes the quotient
  std::string name = "the key";            // for messages

  /// Of a saved key, the tables whose first planes the sets are. Their other planes are yet to be
  /// read, since the backend decides which are of use.
  std::array<std::shared_ptr<const TableFile>, kSets> saved{};

  [[nodiscard]] const Points& operator[](Set set) const;
  [[nodiscard]] Points& operator[](Set set);

  [[nodiscard]] std::uint64_t public_values() const { return a.size() - c.size() - 1; }
  [[nodiscard]] VerifyingKey verifying_key() const;

  /// Throws InputError unless the parts belong together.
  void check() const;

  /// Checks those of the five sets that were read unchecked. Throws InputError at a bad point.
  void check_subgroups(Workers workers) const;

  /// Throws InputError unless the caller gives the quotient exactly if the key cannot compute it.
  void check_quotient(bool is_given) const;
};

}  // namespace optimsm::groth16
