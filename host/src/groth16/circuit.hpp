#pragma once

#include <functional>
#include <memory>
#include <span>

#include "formats/iden3.hpp"
#include "table/table.hpp"

namespace optimsm::groth16 {

/// Some of the matrices: the lowest bit for A, and the next for B.
using Matrices = std::uint8_t;

/// The matrices A and B of a zkey. It has no C, whose rows are taken to be the products of theirs.
class Circuit {
 public:
  virtual ~Circuit() = default;

  /// The scalars for section h: a b - c on the coset that snarkjs uses. The witness is checked.
  [[nodiscard]] virtual LimbBuffer quotient(std::span<const Limb> witness,
                                            Workers workers) const = 0;

  /// Hands over the terms as a zkey's records, some at a time, which read_circuit() reads again.
  /// The zkey's terms that are zero are not among them.
  virtual void write_terms(const std::function<void(std::span<const std::byte>)>& write) const = 0;

  /// Adds to each variable's element the matrices that have a term in its column.
  virtual void mark_columns(std::span<Matrices> columns) const = 0;
};

/// Throws InputError if the key's field has no roots of unity for its domain.
void check_domain(const iden3::Groth16Key& key);

/// Reads the matrices of a key that has passed check_domain(). Throws InputError if a term is
/// damaged.
std::shared_ptr<const Circuit> read_circuit(const iden3::Input& zkey, const iden3::Groth16Key& key,
                                            Progress& progress);

}  // namespace optimsm::groth16
