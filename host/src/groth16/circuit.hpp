#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "formats/iden3.hpp"
#include "table/table.hpp"

namespace optimsm::groth16 {

/// The matrices A and B of a zkey. It has no C, whose rows are taken to be the products of theirs.
class Circuit {
 public:
  virtual ~Circuit() = default;

  /// Whether a term of A, or of B if `matrix` is 1, has this variable.
  [[nodiscard]] virtual bool uses(unsigned matrix, std::size_t variable) const = 0;

  /// The scalars for section h: a b - c on the coset that snarkjs uses. The witness is checked.
  [[nodiscard]] virtual LimbBuffer quotient(std::span<const Limb> witness,
                                            Workers workers) const = 0;
};

/// `terms` are the records that `key` locates. Throws InputError if one is damaged.
std::shared_ptr<const Circuit> read_circuit(const iden3::Groth16Key& key,
                                            std::span<const std::byte> terms);

}  // namespace optimsm::groth16
