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

/// Bytes that hold each document of any proof, with a zero byte after it.
struct DocumentSizes {
  std::uint64_t proof, public_values;
};

DocumentSizes room_for_json(const Curve& curve, std::uint64_t public_values);

}  // namespace optimsm::groth16
