// The functions of optimsm.h that open, describe and save proving keys.

#include "c_api/arguments.hpp"
#include "c_api/groth16.hpp"
#include "groth16/documents.hpp"
#include "groth16/key_file.hpp"
#include "groth16/readers.hpp"
#include "support/files.hpp"

using namespace optimsm;
using namespace optimsm::c_api;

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

void export_points(const groth16::VerifyingKey& key, const groth16::ProofLayout& layout,
                   std::span<std::byte> out) {
  const std::size_t needed = (1 + key.ic.size()) * layout.g1.bytes() + 3 * layout.g2.bytes();
  require_room("points_size", out.size(), "the verifying key", needed);
  Progress unwatched;
  for (const Points& points : {key.alpha, key.beta, key.gamma, key.delta, key.ic}) {
    const PointLayout& its = points.group == key.alpha.group ? layout.g1 : layout.g2;
    points.group->encode_points(points.limbs, its, out, its.bytes(), {1, unwatched});
    out = out.subspan(points.size() * its.bytes());
  }
}

// The names of groups and backends are views of string literals, so they end in a zero byte.

optimsm_groth16_info info_of(const Group& g1, std::uint64_t variables, std::uint64_t public_values,
                             std::uint64_t h_points, bool has_matrices) {
  const groth16::DocumentSizes room = groth16::room_for_json(g1.curve(), public_values);
  optimsm_groth16_info info{};
  info.curve = g1.info().name.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  info.variables = variables;
  info.public_values = public_values;
  info.h_points = h_points;
  info.proof_json_size = room.proof;
  info.public_json_size = room.public_values;
  info.has_matrices = has_matrices ? 1 : 0;
  return info;
}

Warnings describe_header(const iden3::Groth16Key& key, optimsm_groth16_info* info) {
  copy_out(info_of(*key.group, key.variables, key.public_values, key.h.count, key.is_provable),
           info, "groth16_info");
  return {};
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

optimsm_status optimsm_groth16_load_bytes(const void* zkey, size_t zkey_size,
                                          const optimsm_options* options, optimsm_groth16** prover,
                                          optimsm_message* message) {
  return start(options, prover, "prover", message, [&](Validation validation, Workers workers) {
    return groth16::read_key(given_bytes(zkey, zkey_size, "zkey"), validation, workers);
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
    optimsm_groth16_info told = info_of(*key.a.group, key.a.size(), key.public_values(),
                                        key.h.size(), key.circuit != nullptr);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    told.backend = prover->backend().name.data();
    copy_out(told, info, "groth16_info");
    return Warnings();
  });
}

optimsm_status optimsm_groth16_describe_file(const char* path, optimsm_groth16_info* info,
                                             optimsm_message* message) {
  return guarded(message, [&] {
    return describe_header(groth16::read_key_header(given(path, "path")), info);
  });
}

optimsm_status optimsm_groth16_describe_bytes(const void* zkey, size_t zkey_size,
                                              optimsm_groth16_info* info,
                                              optimsm_message* message) {
  return guarded(message, [&] {
    return describe_header(groth16::read_key_header(given_bytes(zkey, zkey_size, "zkey")), info);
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
