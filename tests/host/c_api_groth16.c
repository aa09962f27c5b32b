/* Proves from a zkey, first to files and then from memory. It verifies the second proof, and prints
 * it in hex. Its arguments are the zkey and the wtns of 7 values on BN254, and the two files to
 * write. */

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

static optimsm_points points_at(const unsigned char* data, const char* curve, size_t count) {
  const optimsm_points points = {.size = sizeof points,
                                 .curve = curve,
                                 .encoding = "montgomery",
                                 .data = data,
                                 .count = count};
  return points;
}

/* From the header and the third section of the zkey, which lie at its start. */
static optimsm_groth16_verifier* verifier_from_memory(const char* zkey) {
  static unsigned char start[840];
  FILE* file = fopen(zkey, "rb");
  if (file == NULL || fread(start, sizeof start, 1, file) != 1 || fclose(file) != 0) exit(2);
  const optimsm_points alpha = points_at(start + 124, "bn254", 1);
  const optimsm_points beta = points_at(start + 252, "bn254-g2", 1);
  const optimsm_points gamma = points_at(start + 380, "bn254-g2", 1);
  const optimsm_points delta = points_at(start + 572, "bn254-g2", 1);
  const optimsm_points ic = points_at(start + 712, "bn254", 2);
  optimsm_groth16_verifying_key key = {sizeof key, &alpha, &beta, &alpha, &delta, &ic};
  optimsm_groth16_verifier* verifier = NULL;
  expect(optimsm_groth16_verifier_new(&key, &verifier, &message), OPTIMSM_INPUT_ERROR, "in G2");
  key.gamma = &gamma;
  expect(optimsm_groth16_verifier_new(&key, &verifier, &message), OPTIMSM_OK, "");
  return verifier;
}

/* Frees the verifier. The proof is valid for the first of the values. */
static void check_verdicts(optimsm_groth16_verifier* verifier, const unsigned char* values,
                           unsigned char* proof) {
  static const struct {
    size_t first, count, proof_size;
    uint32_t flags;
    unsigned char flipped;
    optimsm_status status;
    const char* text;
  } kCases[] = {
      {0, 1, 256, 0, 0, OPTIMSM_OK, ""},
      {1, 1, 256, 0, 0, OPTIMSM_INVALID_PROOF, "pairing check"},
      {0, 2, 256, 0, 0, OPTIMSM_INVALID_PROOF, "takes 1 public value, not 2"},
      {0, 1, 256, 0, 1, OPTIMSM_INVALID_PROOF, "point C is not on the curve"},
      {0, 1, 255, 0, 0, OPTIMSM_INPUT_ERROR, "has 256 bytes"},
      {0, 1, 256, OPTIMSM_REDUCE, 0, OPTIMSM_INPUT_ERROR, "OPTIMSM_REDUCE"},
  };
  for (size_t i = 0; i < sizeof kCases / sizeof *kCases; ++i) {
    const optimsm_scalars given = {values + 32 * kCases[i].first, kCases[i].count, 0, 32,
                                   kCases[i].flags};
    proof[255] ^= kCases[i].flipped;
    expect(optimsm_groth16_verify(verifier, &given, "xy", 0, proof, kCases[i].proof_size, &message),
           kCases[i].status, kCases[i].text);
    proof[255] ^= kCases[i].flipped;
  }
  optimsm_groth16_verifier_free(verifier);
}

/* The prover has matrices, and the request is sound. */
static void check_refusals(optimsm_groth16* prover, optimsm_groth16_request request) {
  optimsm_groth16_rows rows = {sizeof rows, request.witness, request.witness, request.witness,
                               NULL};
  expect(optimsm_groth16_prove_rows(prover, &request, &rows, &message), OPTIMSM_INPUT_ERROR,
         "has the circuit's matrices");
  rows.root = NULL;
  expect(optimsm_groth16_prove_rows(prover, &request, &rows, &message), OPTIMSM_INPUT_ERROR,
         "root is NULL");
  request.h = request.witness;
  expect(optimsm_groth16_prove_rows(prover, &request, &rows, &message), OPTIMSM_INPUT_ERROR,
         "rows take the place of h");

  char text[1024] = "untouched";
  optimsm_groth16_json_request json = {sizeof json, "wtns", 4, text, 9, text, 9, NULL};
  expect(optimsm_groth16_prove_json(prover, &json, &message), OPTIMSM_INPUT_ERROR,
         "proof_json_size is 9");
  json.proof_json_size = sizeof text;
  expect(optimsm_groth16_prove_json(prover, &json, &message), OPTIMSM_INPUT_ERROR,
         "public_json_size is 9");
  json.public_json_size = sizeof text;
  expect(optimsm_groth16_prove_json(prover, &json, &message), OPTIMSM_INPUT_ERROR, "the wtns: ");
  if (strcmp(text, "untouched") != 0) exit(1);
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
  expect(optimsm_groth16_prove_files(prover, paths[2], paths[1], paths[4], NULL, &message),
         OPTIMSM_INPUT_ERROR, "is a zkey, so it is not replaced");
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
  values[sizeof values - kWidth] ^= 1;
  expect(optimsm_groth16_prove(prover, &request, &message), OPTIMSM_INPUT_ERROR, "not satisfy");
  values[sizeof values - kWidth] ^= 1;
  expect(optimsm_groth16_prove(prover, &request, &message), OPTIMSM_OK, "");
  check_refusals(prover, request);
  optimsm_groth16_free(prover);

  const optimsm_groth16_key incomplete = {.size = sizeof incomplete};
  expect(optimsm_groth16_new(&incomplete, NULL, &prover, &message), OPTIMSM_INPUT_ERROR,
         "needs gamma and ic");

  optimsm_groth16_verifier* verifier = NULL;
  expect(optimsm_groth16_verifier_load(paths[1], &verifier, &message), OPTIMSM_OK, "");
  check_verdicts(verifier, values + kWidth, proof);
  check_verdicts(verifier_from_memory(paths[1]), values + kWidth, proof);

  optimsm_engine* engine = NULL;
  expect(optimsm_engine_create("bn254", "xy", 0, proof, 64, NULL, &engine, &message), OPTIMSM_OK,
         "");
  expect(optimsm_engine_save(engine, paths[2], &message), OPTIMSM_INPUT_ERROR, "is a wtns");
  optimsm_engine_free(engine);

  for (size_t i = 0; i < sizeof proof; ++i) printf("%02x", proof[i]);
  return 0;
}
