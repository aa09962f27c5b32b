// The functions of optimsm.h that verify proofs.

#include "groth16/verifier.hpp"

#include "c_api/arguments.hpp"
#include "groth16/readers.hpp"

using namespace optimsm;
using namespace optimsm::c_api;

struct optimsm_groth16_verifier : groth16::Verifier {
  using Verifier::Verifier;
};

namespace {

/// Makes a verifier of what read(workers) gives.
template <class Read>
optimsm_status start_verifier(optimsm_groth16_verifier** verifier, optimsm_message* message,
                              const Read& read) {
  return guarded(message, [&] {
    *given(verifier, "verifier") = nullptr;
    Progress unwatched;
    const unsigned threads = default_threads();
    *verifier = new optimsm_groth16_verifier(read(Workers{threads, unwatched}), threads, unwatched);
    return Warnings();
  });
}

}  // namespace

optimsm_status optimsm_groth16_verifier_new(const optimsm_groth16_verifying_key* key,
                                            optimsm_groth16_verifier** verifier,
                                            optimsm_message* message) {
  return start_verifier(verifier, message, [&](Workers workers) {
    const optimsm_groth16_verifying_key parts = copy_in(key, "groth16_verifying_key");
    const auto part = [&](const optimsm_points* points, const char* name) {
      return to_points(points, name, Validation::kSubgroup, workers);
    };
    groth16::VerifyingKey made{part(parts.alpha, "alpha"), part(parts.beta, "beta"),
                               part(parts.gamma, "gamma"), part(parts.delta, "delta"),
                               part(parts.ic, "ic")};
    made.check_bound();
    return made;
  });
}

optimsm_status optimsm_groth16_verifier_load(const char* path, optimsm_groth16_verifier** verifier,
                                             optimsm_message* message) {
  return start_verifier(verifier, message, [&](Workers workers) {
    return groth16::read_verifying_key(given(path, "path"), workers);
  });
}

void optimsm_groth16_verifier_free(optimsm_groth16_verifier* verifier) { delete verifier; }

optimsm_status optimsm_groth16_verify(optimsm_groth16_verifier* verifier,
                                      const optimsm_scalars* public_values, const char* encoding,
                                      int compressed, const void* proof, size_t proof_size,
                                      optimsm_message* message) {
  return guarded(message, [&] {
    const groth16::VerifyingKey& key = given(verifier, "verifier")->key();
    const groth16::ProofLayout layout(key, given(encoding, "encoding"), compressed != 0);
    if (proof_size != layout.bytes()) {
      throw InputError("proof_size is " + std::to_string(proof_size) + ", and a proof has " +
                       std::to_string(layout.bytes()) + " bytes");
    }
    const optimsm_scalars& values = *given(public_values, "public_values");
    // With two values for one, a proof that was accepted once would be accepted again.
    if (values.offset != 0 || (values.flags & (OPTIMSM_REDUCE | OPTIMSM_WITNESS)) != 0) {
      throw InputError("public values take no offset, OPTIMSM_REDUCE or OPTIMSM_WITNESS");
    }
    const ScalarLayout values_layout = to_layout(values, key.ic.group->info());
    if (values.count > kMaxPoints) throw InputError("there are more than 2^32 public values");
    const std::span records =
        given_bytes(values.data, values.count * values.width, "the public values' data");
    Progress unwatched;
    if (const std::optional<std::string> objection =
            verifier->objection(given_bytes(proof, proof_size, "proof"), layout,
                                {records, values.width}, values_layout, unwatched)) {
      throw InvalidProof(*objection);
    }
    return Warnings();
  });
}
