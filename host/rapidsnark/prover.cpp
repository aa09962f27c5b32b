#include "prover.h"

#include <optimsm.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

namespace {

using Size = unsigned long long;
using Prover = std::unique_ptr<optimsm_groth16, decltype(&optimsm_groth16_free)>;

/// Enough on BLS12-381, whose proofs are the longer.
constexpr Size kProofRoom = 1112;

/// A proof that verifies needs no check of the key's subgroups, and one proof repays no table.
constexpr std::uint32_t kForOneProof = OPTIMSM_NO_PRECOMPUTE | OPTIMSM_SKIP_SUBGROUP_CHECK;

struct Failure : std::runtime_error {
  Failure(int code, const std::string& cause) : std::runtime_error(cause), status(code) {}

  int status;
};

template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) throw Failure(PROVER_ERROR, std::string(name) + " is NULL");
  return pointer;
}

/// One call of the interface. Its caller gets the cause of a failure, or else the last warning.
class Call {
 public:
  Call(char* message, Size size) : message_(message), size_(size) {}

  template <class Body>
  int run(const Body& body) noexcept {
    try {
      body(*this);
      return PROVER_OK;
    } catch (const Failure& failure) {
      say(failure.what());
      return failure.status;
    } catch (const std::exception& error) {
      say(error.what());
      return PROVER_ERROR;
    }
  }

  /// Calls a function of liboptimsm, and adds its last argument.
  template <class Function, class... Arguments>
  void operator()(Function function, Arguments... arguments) {
    optimsm_message said;
    if (function(arguments..., &said) != OPTIMSM_OK) throw Failure(PROVER_ERROR, said.text);
    if (said.text[0] != '\0') say(said.text);
  }

  template <class Describe, class... Key>
  optimsm_groth16_info info(Describe describe, Key... key) {
    optimsm_groth16_info described{};
    described.size = sizeof described;
    (*this)(describe, key..., &described);
    return described;
  }

  template <class Load, class... Key>
  Prover open(std::uint32_t flags, Load load, Key... key) {
    optimsm_options options{};
    options.size = sizeof options;
    options.flags = flags;
    const char* backend = std::getenv("OPTIMSM_BACKEND");
    if (backend != nullptr && *backend != '\0') options.backend = backend;
    optimsm_groth16* prover = nullptr;
    (*this)(load, key..., &options, &prover);
    return {prover, optimsm_groth16_free};
  }

 private:
  void say(const char* text) const {
    if (message_ != nullptr) std::snprintf(message_, size_, "%s", text);
  }

  char* message_;
  Size size_;
};

/// The room that rapidsnark gives, which callers may have hard-coded. It is never less than ours.
Size room_for_public_values(const optimsm_groth16_info& key) {
  constexpr Size kEach = 82;
  constexpr Size kRest = 4;
  return kEach * key.public_values + kRest;
}

/// A caller's buffer for one document.
struct Output {
  char* text;
  Size* size;

  [[nodiscard]] bool holds(const char* document) const { return std::strlen(document) < *size; }

  void write(const char* document) const {
    *size = std::strlen(document);
    std::memcpy(text, document, *size + 1);
  }
};

struct Request {
  Request(const void* wtns_bytes, Size length, Output for_proof, Output for_public)
      : wtns(given(wtns_bytes, "the witness")),
        wtns_size(length),
        proof{given(for_proof.text, "the proof's buffer"), given(for_proof.size, "proof_size")},
        public_values{given(for_public.text, "the public values' buffer"),
                      given(for_public.size, "public_size")} {}

  const void* wtns;
  Size wtns_size;
  Output proof, public_values;
};

void prove(Call& call, optimsm_groth16* prover, const Request& request) {
  const optimsm_groth16_info key = call.info(optimsm_groth16_describe, prover);
  std::uint64_t values = 0;
  call(optimsm_wtns_length, request.wtns, request.wtns_size, &values);
  if (values != key.variables) {
    throw Failure(PROVER_INVALID_WITNESS_LENGTH,
                  "Invalid witness length: the witness has " + std::to_string(values) +
                      " values, and the key's circuit has " + std::to_string(key.variables));
  }

  // The caller's buffers may hold this proof although they would not hold every one.
  std::string proof(key.proof_json_size, '\0');
  std::string public_values(room_for_public_values(key), '\0');
  const optimsm_groth16_json_request ours{.size = sizeof ours,
                                          .wtns = request.wtns,
                                          .wtns_size = request.wtns_size,
                                          .proof_json = proof.data(),
                                          .proof_json_size = proof.size(),
                                          .public_json = public_values.data(),
                                          .public_json_size = public_values.size(),
                                          .cancel = nullptr};
  call(optimsm_groth16_prove_json, prover, &ours);
  if (!request.proof.holds(proof.c_str()) || !request.public_values.holds(public_values.c_str())) {
    // The next proof has other digits, and may be longer than this one.
    *request.proof.size = proof.size();
    *request.public_values.size = public_values.size();
    throw Failure(PROVER_ERROR_SHORT_BUFFER,
                  "a buffer is too short: give " + std::to_string(proof.size()) +
                      " bytes for the proof, and " + std::to_string(public_values.size()) +
                      " for the public values");
  }
  request.proof.write(proof.c_str());
  request.public_values.write(public_values.c_str());
}

}  // namespace

void groth16_proof_size(Size* proof_size) {
  if (proof_size != nullptr) *proof_size = kProofRoom;
}

int groth16_public_size_for_zkey_buf(const void* zkey, Size zkey_size, Size* public_size,
                                     char* message, Size message_size) {
  return Call(message, message_size).run([&](Call& call) {
    *given(public_size, "public_size") =
        room_for_public_values(call.info(optimsm_groth16_describe_bytes, zkey, zkey_size));
  });
}

int groth16_public_size_for_zkey_file(const char* path, Size* public_size, char* message,
                                      Size message_size) {
  return Call(message, message_size).run([&](Call& call) {
    *given(public_size, "public_size") =
        room_for_public_values(call.info(optimsm_groth16_describe_file, path));
  });
}

int groth16_prover_create(void** prover, const void* zkey, Size zkey_size, char* message,
                          Size message_size) {
  return Call(message, message_size).run([&](Call& call) {
    given(prover, "prover");
    *prover = call.open(0, optimsm_groth16_load_bytes, zkey, zkey_size).release();
  });
}

int groth16_prover_create_zkey_file(void** prover, const char* path, char* message,
                                    Size message_size) {
  return Call(message, message_size).run([&](Call& call) {
    given(prover, "prover");
    *prover = call.open(0, optimsm_groth16_load, path).release();
  });
}

int groth16_prover_prove(void* prover, const void* wtns, Size wtns_size, char* proof,
                         Size* proof_size, char* public_values, Size* public_size, char* message,
                         Size message_size) {
  return Call(message, message_size).run([&](Call& call) {
    prove(call, static_cast<optimsm_groth16*>(prover),
          {wtns, wtns_size, {proof, proof_size}, {public_values, public_size}});
  });
}

void groth16_prover_destroy(void* prover) {
  optimsm_groth16_free(static_cast<optimsm_groth16*>(prover));
}

int groth16_prover(const void* zkey, Size zkey_size, const void* wtns, Size wtns_size, char* proof,
                   Size* proof_size, char* public_values, Size* public_size, char* message,
                   Size message_size) {
  return Call(message, message_size).run([&](Call& call) {
    const Request request(wtns, wtns_size, {proof, proof_size}, {public_values, public_size});
    prove(call, call.open(kForOneProof, optimsm_groth16_load_bytes, zkey, zkey_size).get(),
          request);
  });
}

int groth16_prover_zkey_file(const char* path, const void* wtns, Size wtns_size, char* proof,
                             Size* proof_size, char* public_values, Size* public_size,
                             char* message, Size message_size) {
  return Call(message, message_size).run([&](Call& call) {
    const Request request(wtns, wtns_size, {proof, proof_size}, {public_values, public_size});
    prove(call, call.open(kForOneProof, optimsm_groth16_load, path).get(), request);
  });
}
