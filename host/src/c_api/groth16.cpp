// The functions of optimsm.h that make proofs.

#include <memory>

#include "c_api/arguments.hpp"
#include "groth16/documents.hpp"
#include "groth16/key_file.hpp"
#include "groth16/readers.hpp"
#include "support/files.hpp"

using namespace optimsm;
using namespace optimsm::c_api;

struct optimsm_groth16 : groth16::Prover {
  using Prover::Prover;
};

namespace {

groth16::Key to_key(const optimsm_groth16_key& key, Validation validation, Workers workers) {
  if (key.gamma == nullptr || key.ic == nullptr) {
    throw InputError("groth16_key needs gamma and ic, with which each proof is verified");
  }
  return {to_points(key.fixed_g1, "fixed_g1", Validation::kSubgroup, workers),
          to_points(key.fixed_g2, "fixed_g2", Validation::kSubgroup, workers),
          to_points(key.gamma, "gamma", Validation::kSubgroup, workers),
          to_points(key.ic, "ic", Validation::kSubgroup, workers),
          to_points(key.a, "a", validation, workers),
          to_points(key.b1, "b1", validation, workers),
          to_points(key.b2, "b2", validation, workers),
          to_points(key.c, "c", validation, workers),
          to_points(key.h, "h", validation, workers),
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
  const groth16::ProofLayout layout(key.verifying_key(), given(request.encoding, "encoding"),
                                    request.compressed != 0);
  std::span out = given(static_cast<std::byte*>(request.proof), request.proof_size, "proof");
  if (out.size() < layout.bytes()) {
    throw InputError("proof_size is " + std::to_string(out.size()) + ", and a proof takes " +
                     std::to_string(layout.bytes()) + " bytes");
  }
  Progress own;
  Progress& progress = progress_of(request.cancel, own);
  const Workers workers{prover.threads(), progress};
  const Batch witness = scalars_for(key.a, request.witness, "witness", workers);
  std::optional<Batch> h;
  if (request.h != nullptr) h = scalars_for(key.h, request.h, "h", workers);

  const groth16::Proof proof = prover.prove(
      {witness.tasks[0].scalars, h ? std::optional(h->tasks[0].scalars) : std::nullopt}, progress);
  const auto write = [&](const Points& like, const PointLayout& its, const Sum& sum) {
    encode_sum(*like.group, sum, its, out.first(its.bytes()));
    out = out.subspan(its.bytes());
  };
  write(key.a, layout.g1, proof.points.a);
  write(key.b2, layout.g2, proof.points.b);
  write(key.c, layout.g1, proof.points.c);
  return proof.warnings;
}

void export_points(const groth16::VerifyingKey& key, const groth16::ProofLayout& layout,
                   std::span<std::byte> out) {
  const std::size_t needed = (1 + key.ic.size()) * layout.g1.bytes() + 3 * layout.g2.bytes();
  if (out.size() < needed) {
    throw InputError("points_size is " + std::to_string(out.size()) +
                     ", and the verifying key takes " + std::to_string(needed) + " bytes");
  }
  Progress unwatched;
  for (const Points& points : {key.alpha, key.beta, key.gamma, key.delta, key.ic}) {
    const PointLayout& its = points.group == key.alpha.group ? layout.g1 : layout.g2;
    points.group->encode_points(points.limbs, its, out, its.bytes(), {1, unwatched});
    out = out.subspan(points.size() * its.bytes());
  }
}

}  // namespace

optimsm_status optimsm_groth16_new(const optimsm_groth16_key* key, const optimsm_options* options,
                                   optimsm_groth16** prover, optimsm_message* message) {
  return start(options, prover, "prover", message, [&](Validation validation, Workers workers) {
    return to_key(copy_in(key, "groth16_key"), validation, workers);
  });
}

optimsm_status optimsm_groth16_load(const char* path, const optimsm_options* options,
                                    optimsm_groth16** prover, optimsm_message* message) {
  return start(options, prover, "prover", message, [&](Validation validation, Workers workers) {
    return groth16::read_key(given(path, "path"), validation, workers);
  });
}

optimsm_status optimsm_groth16_save(optimsm_groth16* prover, const char* path,
                                    optimsm_cancel* cancel, optimsm_message* message) {
  return guarded(message, [&] {
    check_replaceable(given(path, "path"), {Output::Kind::kSavedKey}, kHowToReplace);
    AtomicFile file(path);
    Progress own;
    groth16::write_key(*given(prover, "prover"), file, progress_of(cancel, own));
    return Warnings();
  });
}

optimsm_status optimsm_groth16_describe(const optimsm_groth16* prover, optimsm_groth16_info* info,
                                        optimsm_message* message) {
  return guarded(message, [&] {
    const groth16::Key& key = given(prover, "prover")->key();
    optimsm_groth16_info told{};
    // Both names are views of string literals, so they end in a zero byte.
    // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
    told.curve = key.a.group->info().name.data();
    told.backend = prover->backend().name.data();
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
    told.variables = key.a.size();
    told.public_values = key.public_values();
    told.h_points = key.h.size();
    told.has_matrices = key.circuit ? 1 : 0;
    copy_out(told, info, "groth16_info");
    return Warnings();
  });
}

optimsm_status optimsm_groth16_export_verifying_key(const optimsm_groth16* prover,
                                                    const char* encoding, int compressed,
                                                    void* points, size_t points_size,
                                                    optimsm_message* message) {
  return guarded(message, [&] {
    const groth16::VerifyingKey key = given(prover, "prover")->key().verifying_key();
    export_points(key, {key, given(encoding, "encoding"), compressed != 0},
                  given(static_cast<std::byte*>(points), points_size, "points"));
    return Warnings();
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
    const groth16::Key& key = given(prover, "prover")->key();
    key.check_quotient(false);
    for (const char* path : {proof_json, public_json}) {
      check_replaceable(path, {Output::Kind::kProof, key.public_values()}, kHowToReplace);
    }
    Progress own;
    Progress& progress = progress_of(cancel, own);
    const LimbBuffer witness = groth16::read_witness(wtns, *prover, progress);
    const groth16::Proof proof = prover->prove({.witness = witness.limbs, .name = wtns}, progress);
    const groth16::Documents documents =
        groth16::to_json(key, proof.points, prover->public_values(witness.limbs));
    proof_file.write(std::as_bytes(std::span(documents.proof)));
    public_file.write(std::as_bytes(std::span(documents.public_values)));
    proof_file.prepare();
    public_file.commit();
    proof_file.commit();
    return proof.warnings;
  });
}
