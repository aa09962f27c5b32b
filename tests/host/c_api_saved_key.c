/* Saves a prover's key, proves from that file, and prints its verifying key in hex. Its arguments
 * are the zkey and the wtns of 7 values on BN254, the same key saved with no matrices, and the
 * three files to write. */

#include <optimsm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kZkey = 1, kWtns, kBare, kSaved, kProof, kPublic, kArguments };

static optimsm_message message;

static void expect(optimsm_status status, optimsm_status wanted, const char* text) {
  if (status == wanted && strstr(message.text, text) != NULL) return;
  fprintf(stderr, "wanted \"%s\", got %d: %s\n", text, (int)status, message.text);
  exit(1);
}

static optimsm_groth16* opened(const char* path, int has_matrices) {
  const optimsm_options options = {.size = sizeof options, .backend = "cpu"};
  optimsm_groth16* prover = NULL;
  optimsm_groth16_info info = {.size = sizeof info};
  expect(optimsm_groth16_load(path, &options, &prover, &message), OPTIMSM_OK, "");
  expect(optimsm_groth16_describe(prover, &info, &message), OPTIMSM_OK, "");
  if (strcmp(info.curve, "bn254") != 0 || strcmp(info.backend, "cpu") != 0 || info.variables != 7 ||
      info.public_values != 1 || info.h_points != 8 || info.has_matrices != has_matrices) {
    exit(3);
  }
  return prover;
}

int main(int count, char** paths) {
  if (count != kArguments) return 2;
  optimsm_groth16* prover = opened(paths[kZkey], 1);
  expect(optimsm_groth16_save(prover, paths[kZkey], NULL, &message), OPTIMSM_INPUT_ERROR,
         "is a zkey, so it is not replaced");
  optimsm_cancel* cancel = optimsm_cancel_new();
  optimsm_cancel_trigger(cancel);
  expect(optimsm_groth16_save(prover, paths[kSaved], cancel, &message), OPTIMSM_CANCELLED, "");
  optimsm_cancel_free(cancel);
  optimsm_groth16_verifier* verifier = NULL;
  expect(optimsm_groth16_verifier_load(paths[kSaved], &verifier, &message), OPTIMSM_INPUT_ERROR,
         "No such file");
  expect(optimsm_groth16_save(prover, paths[kSaved], NULL, &message), OPTIMSM_OK, "");
  optimsm_groth16_free(prover);

  expect(optimsm_groth16_verifier_load(paths[kSaved], &verifier, &message), OPTIMSM_OK, "");
  optimsm_groth16_verifier_free(verifier);
  optimsm_engine* engine = NULL;
  expect(optimsm_engine_load(paths[kSaved], NULL, &engine, &message), OPTIMSM_INPUT_ERROR,
         "is a saved key");

  prover = opened(paths[kBare], 0);
  expect(optimsm_groth16_prove_files(prover, paths[kWtns], paths[kProof], paths[kPublic], NULL,
                                     &message),
         OPTIMSM_INPUT_ERROR, "bare has no matrices");
  optimsm_groth16_free(prover);

  prover = opened(paths[kSaved], 1);
  expect(optimsm_groth16_prove_files(prover, paths[kWtns], paths[kProof], paths[kPublic], NULL,
                                     &message),
         OPTIMSM_OK, "");
  unsigned char key[576];
  expect(
      optimsm_groth16_export_verifying_key(prover, "montgomery", 0, key, sizeof key - 1, &message),
      OPTIMSM_INPUT_ERROR, "takes 576 bytes");
  expect(optimsm_groth16_export_verifying_key(prover, "montgomery", 0, key, sizeof key, &message),
         OPTIMSM_OK, "");
  optimsm_groth16_free(prover);
  for (size_t i = 0; i < sizeof key; ++i) printf("%02x", key[i]);
  return 0;
}
