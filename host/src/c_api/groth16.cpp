// The functions of optimsm.h that make proofs.

#include <memory>

#include "c_api/arguments.hpp"
#include "groth16/snarkjs.hpp"
#include "support/files.hpp"

using namespace optimsm;
using namespace optimsm::c_api;

struct optimsm_groth16 : groth16::Prover {
  using Prover::Prover;
};

namespace {

groth16::Key to_key(const optimsm_groth16_key& key, Validation validation, Workers workers) {
  const auto part = [&](const char* name, const optimsm_points* points) {
    return blaming(name, [&] {
      return to_bases(copy_in(points, "points"), validation, workers).table.planes.front();
    });
  };
  return {part("fixed_g1", key.fixed_g1),
          part("fixed_g2", key.fixed_g2),
          part("a", key.a),
          part("b1", key.b1),
          part("b2", key.b2),
          part("c", key.c),
          part("h", key.h),
          nullptr};
}

/// One scalar for each of the points.
Batch scalars_for(const Points& points, const optimsm_scalars* scalars, const char* name,
                  Workers workers) {
  given(scalars, name);
  return blaming(name, [&] {
    if (scalars->count != points.size() || scalars->offset != 0) {
      throw InputError("the key takes " + std::to_string(points.size()) +
                       " values at offset 0, not " + std::to_string(scalars->count) +
                       " at offset " + std::to_string(scalars->offset));
    }
    return Batch(Bases::bare(points), {scalars, 1}, workers);
  });
}

Warnings make_proof(groth16::Prover& prover, const optimsm_groth16_request& request) {
  const groth16::Key& key = prover.key();
  const auto layout = [&](const Points& points) {
    return point_layout(points.group->info(), given(request.encoding, "encoding"),
                        request.compressed != 0);
  };
  const std::size_t bytes = 2 * layout(key.a).bytes() + layout(key.b2).bytes();
  std::span out = given(static_cast<std::byte*>(request.proof), request.proof_size, "proof");
  if (out.size() < bytes) {
    throw InputError("proof_size is " + std::to_string(out.size()) + ", and a proof takes " +
                     std::to_string(bytes) + " bytes");
  }
  Progress own;
  Progress& progress = progress_of(request.cancel, own);
  const Workers workers{prover.threads(), progress};
  const Batch witness = scalars_for(key.a, request.witness, "witness", workers);
  std::optional<Batch> h;
  if (request.h != nullptr) h = scalars_for(key.h, request.h, "h", workers);

  const groth16::Proof proof = prover.prove(
      witness.tasks[0].scalars, h ? std::optional(h->tasks[0].scalars) : std::nullopt, progress);
  const auto write = [&](const Points& like, const Sum& sum) {
    encode_sum(*like.group, sum, layout(like), out.first(layout(like).bytes()));
    out = out.subspan(layout(like).bytes());
  };
  write(key.a, proof.a);
  write(key.b2, proof.b);
  write(key.c, proof.c);
  return proof.warnings;
}

}  // namespace

optimsm_status optimsm_groth16_new(const optimsm_groth16_key* key, const optimsm_options* options,
                                   optimsm_groth16** prover, optimsm_message* message) {
  return start(options, prover, "prover", message, [&](Validation validation, Workers workers) {
    return to_key(copy_in(key, "groth16_key"), validation, workers);
  });
}

optimsm_status optimsm_groth16_load(const char* zkey, const optimsm_options* options,
                                    optimsm_groth16** prover, optimsm_message* message) {
  return start(options, prover, "prover", message, [&](Validation validation, Workers workers) {
    return groth16::read_key(given(zkey, "zkey"), validation, workers);
  });
}

void optimsm_groth16_free(optimsm_groth16* prover) { delete prover; }

optimsm_status optimsm_groth16_prove(optimsm_groth16* prover,
                                     const optimsm_groth16_request* request,
                                     optimsm_message* message) {
  return guarded(message, [&] {
    return make_proof(*given(prover, "prover"), copy_in(request, "groth16_request"));
  });
}

optimsm_status optimsm_groth16_prove_files(optimsm_groth16* prover, const char* wtns,
                                           const char* proof_json, const char* public_json,
                                           optimsm_cancel* cancel, optimsm_message* message) {
  return guarded(message, [&] {
    AtomicFile proof_file(given(proof_json, "proof_json"));
    AtomicFile public_file(given(public_json, "public_json"));
    if (proof_file.replaces(public_json) || proof_file.replaces(given(wtns, "wtns")) ||
        public_file.replaces(wtns)) {
      throw InputError("wtns, proof_json and public_json must be three different files");
    }
    Progress own;
    Progress& progress = progress_of(cancel, own);
    const LimbBuffer witness = groth16::read_witness(wtns, *given(prover, "prover"), progress);
    const groth16::Proof proof = prover->prove(witness.limbs, std::nullopt, progress);
    const groth16::Documents documents = groth16::to_json(prover->key(), proof, witness.limbs);
    proof_file.write(std::as_bytes(std::span(documents.proof)));
    public_file.write(std::as_bytes(std::span(documents.public_values)));
    proof_file.prepare();
    public_file.commit();
    proof_file.commit();
    return proof.warnings;
  });
}
