/* Proves from a zkey, first to files and then from memory, and prints the second proof in hex.
 * Its arguments are the zkey and the wtns of 7 values on BN254, and the two files to write. */

#include <optimsm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static optimsm_message message;

static void expect(optimsm_status status, optimsm_status wanted, const char* text) {
  if (status == wanted && strstr(message.text, text) != NULL) return;
  fprintf(stderr, "wanted \"%s\", got %d: %s\n", text, (int)status, message.text);
  exit(1);
}

int main(int count, char** paths) {
  enum { kValues = 7, kWidth = 32, kProofBytes = 256 };
  unsigned char values[kValues * kWidth];
  unsigned char proof[kProofBytes];
  optimsm_groth16* prover = NULL;
  optimsm_scalars witness = {.data = values, .count = kValues, .width = kWidth};
  optimsm_groth16_request request = {
      .size = sizeof request, .witness = &witness, .encoding = "xy", .proof = proof};
  FILE* file = count == 5 ? fopen(paths[2], "rb") : NULL;
  if (file == NULL || fseek(file, -(long)sizeof values, SEEK_END) != 0 ||
      fread(values, sizeof values, 1, file) != 1 || fclose(file) != 0) {
    return 2;
  }

  expect(optimsm_groth16_load(paths[2], NULL, &prover, &message), OPTIMSM_INPUT_ERROR,
         "not a zkey");
  expect(optimsm_groth16_load(paths[1], NULL, &prover, &message), OPTIMSM_OK, "");
  expect(optimsm_groth16_prove_files(prover, paths[2], paths[3], paths[2], NULL, &message),
         OPTIMSM_INPUT_ERROR, "three different files");
  expect(optimsm_groth16_prove_files(prover, paths[2], paths[3], paths[4], NULL, &message),
         OPTIMSM_OK, "");

  expect(optimsm_groth16_prove(prover, &request, &message), OPTIMSM_INPUT_ERROR, "takes 256 bytes");
  request.proof_size = sizeof proof;
  witness.count = kValues - 1;
  expect(optimsm_groth16_prove(prover, &request, &message), OPTIMSM_INPUT_ERROR, "takes 7 values");
  witness.count = kValues;
  request.cancel = optimsm_cancel_new();
  optimsm_cancel_trigger(request.cancel);
  expect(optimsm_groth16_prove(prover, &request, &message), OPTIMSM_CANCELLED, "");
  optimsm_cancel_free(request.cancel);
  request.cancel = NULL;
  expect(optimsm_groth16_prove(prover, &request, &message), OPTIMSM_OK, "");
  optimsm_groth16_free(prover);

  for (size_t i = 0; i < sizeof proof; ++i) printf("%02x", proof[i]);
  return 0;
}
