// The functions of optimsm.h that make proofs.

#include <optional>
#include <vector>

#include "c_api/arguments.hpp"
#include "c_api/groth16.hpp"
#include "groth16/documents.hpp"
#include "groth16/readers.hpp"
#include "support/files.hpp"

using namespace optimsm;
using namespace optimsm::c_api;

namespace {

constexpr const char* kWtnsInMemory = "the wtns";

/// Turns a request into an assignment, which lasts as long as this does.
class RequestReader {
 public:
  RequestReader(const groth16::Key& key, Workers workers) : key_(key), workers_(workers) {}

  groth16::Assignment read(const optimsm_groth16_request& request,
                           const std::optional<optimsm_groth16_rows>& rows) {
    if (rows && request.h != nullptr) throw InputError("rows take the place of h: give one");
    groth16::Assignment assignment{one_for_each(key_.a, request.witness, "witness")};
    if (request.h != nullptr) assignment.h = one_for_each(key_.h, request.h, "h");
    if (!rows) return assignment;
    assignment.rows = {values(rows->a, "a"), values(rows->b, "b"), values(rows->root, "root")};
    if (rows->committed != nullptr) {
      const Points point = to_points(rows->committed, "committed", Validation::kSubgroup, workers_);
      if (point.group != key_.a.group || point.size() != 1) {
        throw InputError("committed must be one point of the key's G1");
      }
      assignment.committed = point.sum(0);
    }
    return assignment;
  }

 private:
  std::span<const Limb> one_for_each(const Points& points, const optimsm_scalars* scalars,
                                     const char* name) {
    given(scalars, name);
    return blaming(name, [&] {
      if (scalars->count != points.size() || scalars->offset != 0) {
        throw InputError("the key takes " + std::to_string(points.size()) +
                         " values at offset 0, not " + std::to_string(scalars->count) +
                         " at offset " + std::to_string(scalars->offset));
      }
      return batches_.emplace_back(Bases::bare(points), std::span(scalars, 1), workers_)
          .tasks[0]
          .scalars;
    });
  }

  std::span<const Limb> values(const optimsm_scalars* scalars, const char* name) {
    given(scalars, name);
    return blaming(name, [&] {
      if (scalars->count > key_.h.size() + 1 || scalars->offset != 0) {
        throw InputError("the key takes at most " + std::to_string(key_.h.size() + 1) +
                         " rows at offset 0, not " + std::to_string(scalars->count) +
                         " at offset " + std::to_string(scalars->offset));
      }
      const Group& group = *key_.a.group;
      const ScalarLayout layout = to_layout(*scalars, group.info());
      const std::span bytes = given_bytes(scalars->data, scalars->count * scalars->width, "data");
      return decoded_.emplace_back(decode_scalars(group, {bytes, scalars->width}, layout, workers_))
          .limbs;
    });
  }

  const groth16::Key& key_;
  Workers workers_;
  std::vector<Batch> batches_;
  std::vector<LimbBuffer> decoded_;
};

Warnings make_proof(groth16::Prover& prover, const optimsm_groth16_request& request,
                    const std::optional<optimsm_groth16_rows>& rows) {
  const groth16::Key& key = prover.key();
  const groth16::ProofLayout layout(key.verifying_key(), given(request.encoding, "encoding"),
                                    request.compressed != 0);
  std::span out = given(static_cast<std::byte*>(request.proof), request.proof_size, "proof");
  require_room("proof_size", out.size(), "a proof", layout.bytes());
  Progress own;
  Progress& progress = progress_of(request.cancel, own);
  RequestReader reader(key, {prover.threads(), progress});
  const groth16::Proof proof = prover.prove(reader.read(request, rows), progress);
  const auto write = [&](const Points& like, const PointLayout& its, const Sum& sum) {
    encode_sum(*like.group, sum, its, out.first(its.bytes()));
    out = out.subspan(its.bytes());
  };
  write(key.a, layout.g1, proof.points.a);
  write(key.b2, layout.g2, proof.points.b);
  write(key.c, layout.g1, proof.points.c);
  return proof.warnings;
}

Warnings make_json(groth16::Prover& prover, const optimsm_groth16_json_request& request) {
  const groth16::Key& key = prover.key();
  key.check_quotient(false);
  const groth16::DocumentSizes room =
      groth16::room_for_json(key.a.group->curve(), key.public_values());
  require_room("proof_json_size", request.proof_json_size, "a proof", room.proof);
  require_room("public_json_size", request.public_json_size, "the list of public values",
               room.public_values);
  const std::span proof_json = given(request.proof_json, room.proof, "proof_json");
  const std::span public_json = given(request.public_json, room.public_values, "public_json");
  const iden3::Input wtns = iden3::Input::of(given_bytes(request.wtns, request.wtns_size, "wtns"));
  Progress own;
  Progress& progress = progress_of(request.cancel, own);
  const LimbBuffer witness =
      blaming(kWtnsInMemory, [&] { return groth16::read_witness(wtns, prover, progress); });
  const groth16::Proof proof = prover.prove({.witness = witness.limbs}, progress);
  const groth16::Documents documents =
      groth16::to_json(key, proof.points, prover.public_values(witness.limbs));
  write_text(documents.proof, proof_json);
  write_text(documents.public_values, public_json);
  return proof.warnings;
}

}  // namespace

optimsm_status optimsm_wtns_length(const void* wtns, size_t wtns_size, uint64_t* values,
                                   optimsm_message* message) {
  return guarded(message, [&] {
    const iden3::Input input = iden3::Input::of(given_bytes(wtns, wtns_size, "wtns"));
    *given(values, "values") =
        blaming(kWtnsInMemory, [&] { return iden3::read_wtns(input).values.count; });
    return Warnings();
  });
}

optimsm_status optimsm_groth16_prove(optimsm_groth16* prover,
                                     const optimsm_groth16_request* request,
                                     optimsm_message* message) {
  return guarded(message, [&] {
    return make_proof(*given(prover, "prover"), copy_in(request, "groth16_request"), {});
  });
}

optimsm_status optimsm_groth16_prove_rows(optimsm_groth16* prover,
                                          const optimsm_groth16_request* request,
                                          const optimsm_groth16_rows* rows,
                                          optimsm_message* message) {
  return guarded(message, [&] {
    return make_proof(*given(prover, "prover"), copy_in(request, "groth16_request"),
                      copy_in(rows, "groth16_rows"));
  });
}

optimsm_status optimsm_groth16_prove_json(optimsm_groth16* prover,
                                          const optimsm_groth16_json_request* request,
                                          optimsm_message* message) {
  return guarded(message, [&] {
    return make_json(*given(prover, "prover"), copy_in(request, "groth16_json_request"));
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
