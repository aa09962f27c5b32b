#pragma once

#include <span>
#include <string>

#include "groth16/verifier.hpp"

namespace optimsm::groth16 {

/// The contents of snarkjs's proof.json and public.json.
struct Documents {
  std::string proof, public_values;
};

Documents to_json(const Key& key, const ProofPoints& proof, std::span<const Limb> public_values);

}  // namespace optimsm::groth16
