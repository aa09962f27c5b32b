/* Calls the C interface rightly and wrongly. Takes a scratch path, and prints 5 G + 2 G on BN254.
 */

#include <optimsm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, __LINE__)
#define REFUSED(call, cause) CHECK((call) == OPTIMSM_INPUT_ERROR && strstr(message.text, cause))

enum { kPointBytes = 64 };

static optimsm_message message;
static unsigned char points[3][kPointBytes]; /* G, infinity, G; G is (1, 2) */

static void check(int passed, int line) {
  if (passed) return;
  fprintf(stderr, "line %d failed; the last message was: %s\n", line, message.text);
  exit(1);
}

static optimsm_status create(const optimsm_options* options, optimsm_engine** engine) {
  return optimsm_engine_create("bn254", "xy", 0, points, sizeof points, options, engine, &message);
}

static optimsm_status msm(optimsm_engine* engine, optimsm_scalars scalars, unsigned char* result) {
  return optimsm_msm(engine, &scalars, 1, "xy", 0, result, kPointBytes, &message);
}

static void bad_engines_are_refused(void) {
  optimsm_engine* engine = (optimsm_engine*)points;
  REFUSED(optimsm_engine_create("p256", "xy", 0, NULL, 0, NULL, &engine, &message), "p256");
  CHECK(engine == NULL);
  REFUSED(optimsm_engine_create(NULL, "xy", 0, NULL, 0, NULL, &engine, &message), "curve is NULL");
  REFUSED(optimsm_engine_create("bn254", "xy", 0, NULL, 64, NULL, &engine, &message), "NULL");
  REFUSED(optimsm_engine_create("bn254", "xy", 0, points, 65, NULL, &engine, &message), "65 bytes");
  REFUSED(optimsm_engine_load("", NULL, &engine, &message), "cannot read");
  CHECK(optimsm_engine_load(NULL, NULL, &engine, NULL) == OPTIMSM_INPUT_ERROR);
  REFUSED(create(NULL, NULL), "engine is NULL");
  const uint32_t id = 2;
  const optimsm_options uncounted = {.size = sizeof uncounted, .device_ids = &id};
  REFUSED(create(&uncounted, &engine), "devices is 0");

  const size_t size = sizeof(optimsm_options);
  REFUSED(create(&(optimsm_options){.size = 0}, &engine), "options.size");
  REFUSED(create(&(optimsm_options){.size = size - 8}, &engine), "or rebuild");
  REFUSED(create(&(optimsm_options){.size = size, .backend = "gpu"}, &engine), "unknown backend");
  REFUSED(create(&(optimsm_options){.size = size, .flags = 64}, &engine), "unknown flags");
  REFUSED(create(&(optimsm_options){.size = size, .devices = ~0U}, &engine), "devices");
  CHECK(create(&(optimsm_options){.size = size, .backend = "fpga", .xclbin = "absent"}, &engine) ==
        OPTIMSM_DEVICE_ERROR);

  points[2][kPointBytes - 1] = 3;
  REFUSED(create(NULL, &engine), "point 2 is not on the curve");
  points[2][kPointBytes - 1] = 2;
}

/* Programs are not rebuilt for a newer library. One of these structs may grow only if the library
 * goes on taking it at this size. */
static void structs_keep_their_sizes(void) {
  CHECK(sizeof(optimsm_options) == 80 && sizeof(optimsm_origin) == 104);
  CHECK(sizeof(optimsm_points) == 72 && sizeof(optimsm_scalars) == 32);
  CHECK(sizeof(optimsm_request) == 64 && sizeof(optimsm_groth16_request) == 64);
  CHECK(sizeof(optimsm_groth16_key) == 80 && sizeof(optimsm_groth16_verifying_key) == 48);
}

static void bad_scalars_are_refused(optimsm_engine* engine) {
  unsigned char ones[2][32];
  unsigned char result[kPointBytes] = {0};
  memset(ones, 0xff, sizeof ones);
  const optimsm_scalars batch[] = {{ones, 1, 0, 1, 0}, {ones, 2, 0, 32, OPTIMSM_BIG_ENDIAN}};
  unsigned char results[2][kPointBytes] = {{0}};
  REFUSED(optimsm_msm(engine, batch, 2, "xy", 0, results, sizeof results, &message),
          "MSM 1 of the batch: scalar 0 is not below");
  CHECK(memcmp(results, result, kPointBytes) == 0);
  REFUSED(optimsm_msm(engine, batch, 2, "xy", 0, results, 127, &message), "results_size");
  REFUSED(msm(NULL, batch[0], result), "engine is NULL");
  REFUSED(msm(engine, (optimsm_scalars){ones, 4, 0, 1, 0}, result), "too many");
  REFUSED(msm(engine, (optimsm_scalars){ones, 1, UINT64_MAX, 1, 0}, result), "too many");
  REFUSED(msm(engine, (optimsm_scalars){ones, 1, 0, 0, 0}, result), "width");
  REFUSED(msm(engine, (optimsm_scalars){NULL, 1, 0, 32, 0}, result), "NULL");
  CHECK(msm(engine, (optimsm_scalars){ones, 2, 0, 32, OPTIMSM_REDUCE}, result) == OPTIMSM_OK);
}

int main(int argc, char** argv) {
  CHECK(argc == 2 && strchr(optimsm_version(), '.'));
  CHECK(optimsm_point_size("bls12-381", "zcash", 1) == 48);
  CHECK(optimsm_point_size("bn254", "zcash", 1) == 0 && optimsm_point_size(NULL, NULL, 0) == 0);
  points[0][31] = points[2][31] = 1;
  points[0][63] = points[2][63] = 2;
  structs_keep_their_sizes();
  bad_engines_are_refused();

  optimsm_engine* engine = NULL;
  const optimsm_options options = {.size = sizeof options, .backend = "cpu", .threads = 2};
  CHECK(create(&options, &engine) == OPTIMSM_OK && message.text[0] == 0);
  bad_scalars_are_refused(engine);
  CHECK(optimsm_engine_save(engine, argv[1], &message) == OPTIMSM_OK);
  optimsm_engine_free(engine);
  optimsm_engine_free(NULL);

  CHECK(optimsm_engine_load(argv[1], &options, &engine, &message) == OPTIMSM_OK);
  CHECK(strcmp(optimsm_engine_curve(engine), "bn254") == 0 && optimsm_engine_points(engine) == 3);
  CHECK(strcmp(optimsm_engine_backend(engine), "cpu") == 0);
  const uint64_t limbs[3][4] = {{5}, {9}, {2}};
  const unsigned char seven[] = {0, 7};
  const optimsm_scalars batch[] = {{limbs, 3, 0, 32, 0}, {seven, 1, 2, 2, OPTIMSM_BIG_ENDIAN}};
  unsigned char results[2][kPointBytes];
  CHECK(optimsm_msm(engine, batch, 2, "xy", 0, results, sizeof results, NULL) == OPTIMSM_OK);
  CHECK(memcmp(results[0], results[1], kPointBytes) == 0);
  optimsm_engine_free(engine);
  for (int i = 0; i < kPointBytes; ++i) printf("%02x", results[0][i]);
  return 0;
}
