// snarkjs's zkey, a saved key and circom's wtns, as a prover and a verifier take them.

#pragma once

#include <string>

#include "groth16/prover.hpp"

namespace optimsm::groth16 {

// An InputError from a reader that is given a path names the file.

/// Reads a zkey or a saved key, or the bytes of a zkey. `validation` is for the five sets of bases.
Key read_key(const std::string& path, Validation validation, Workers workers);
Key read_key(std::span<const std::byte> zkey, Validation validation, Workers workers);

/// The sizes of a zkey or a saved key, without reading its bases.
iden3::Groth16Key read_key_header(const std::string& path);
iden3::Groth16Key read_key_header(std::span<const std::byte> zkey);

/// Reads only the header and the points that a verifier needs.
VerifyingKey read_verifying_key(const std::string& path, Workers workers);

/// Reads a wtns for the prover's circuit, and takes its private values modulo r, as snarkjs does.
/// No copy of a value outlives the buffer.
LimbBuffer read_witness(const iden3::Input& wtns, const Prover& prover, Progress& progress);
LimbBuffer read_witness(const std::string& wtns, const Prover& prover, Progress& progress);

}  // namespace optimsm::groth16
