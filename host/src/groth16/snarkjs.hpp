// The files of a proof, as snarkjs has them. An InputError from a reader names the file.

#pragma once

#include <span>
#include <string>

#include "groth16/prover.hpp"

namespace optimsm::groth16 {

Key read_key(const std::string& zkey, Validation validation, Workers workers);

/// No copy of a value outlives the buffer.
LimbBuffer read_witness(const std::string& wtns, const Prover& prover, Progress& progress);

/// The contents of proof.json and public.json.
struct Documents {
  std::string proof, public_values;
};

Documents to_json(const Key& key, const Proof& proof, std::span<const Limb> witness);

}  // namespace optimsm::groth16
