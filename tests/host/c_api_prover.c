/* Calls the C interface as a prover does, with its own memory. Takes a scratch path, and a table of
 * 12 BN254 points whose second plane lies. Standard input has section c of a BN254 key and then a
 * witness, as arkworks 0.5 holds them. Prints their sum S, then 2 S, -S and S - 2 S. */

#define _DEFAULT_SOURCE

#include <optimsm.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition) check(condition, __LINE__)
#define REFUSED(call, cause) CHECK((call) == OPTIMSM_INPUT_ERROR && strstr(message.text, cause))

enum { kPoints = 9, kValues = 12, kPointBytes = 64, kStored = OPTIMSM_MONTGOMERY };

typedef struct {
  uint64_t x[4], y[4];
  unsigned char infinity;
} Affine;

static Affine bases[kPoints];
static uint64_t witness[kValues][4];
static optimsm_message message;
static unsigned char sum[kPointBytes];

static const optimsm_options kCpu = {.size = sizeof kCpu, .backend = "cpu", .threads = 2};
static const optimsm_origin kSection = {.size = sizeof kSection,
                                        .format = "prover",
                                        .section = "l_query",
                                        .role = OPTIMSM_ROLE_WITNESS,
                                        .witness_begin = kValues - kPoints};
static const optimsm_points kKey = {.size = sizeof kKey,
                                    .curve = "bn254",
                                    .encoding = "montgomery",
                                    .data = bases,
                                    .count = kPoints,
                                    .stride = sizeof(Affine),
                                    .infinity_offset = offsetof(Affine, infinity),
                                    .origin = &kSection};

static void check(int passed, int line) {
  if (passed) return;
  fprintf(stderr, "line %d failed; the last message was: %s\n", line, message.text);
  exit(1);
}

static void print(const unsigned char* point) {
  for (int i = 0; i < kPointBytes; ++i) printf("%02x", point[i]);
  printf("\n");
}

static optimsm_status run(optimsm_engine* engine, optimsm_scalars scalars, optimsm_cancel* cancel) {
  const optimsm_request request = {sizeof request, &scalars, 1, "xy", sum,
                                   sizeof sum,     cancel,   0, 0};
  return optimsm_engine_run(engine, &request, &message);
}

/* One MSM of the witness's first values, on an engine of its own. */
static optimsm_status once(optimsm_points points, size_t count, uint32_t flags) {
  optimsm_engine* engine = NULL;
  optimsm_status status = optimsm_engine_new(&points, &kCpu, &engine, &message);
  if (status == OPTIMSM_OK) {
    status = run(engine, (optimsm_scalars){witness, count, 0, 32, kStored | flags}, NULL);
  }
  optimsm_engine_free(engine);
  return status;
}

static void bad_layouts_are_refused(void) {
  optimsm_points points = kKey;
  points.stride = kPointBytes - 1;
  REFUSED(once(points, kValues, 0), "stride");
  points.stride = SIZE_MAX;
  REFUSED(once(points, kValues, 0), "stride");
  points = kKey;
  points.infinity_offset = sizeof(Affine);
  REFUSED(once(points, kValues, 0), "infinity_offset");
  points.infinity_offset = kKey.infinity_offset + 1; /* padding, which holds anything */
  REFUSED(once(points, kValues, 0), "point 0 has an infinity flag");
  points.infinity_offset = 0; /* the coordinates of the first point are stale */
  REFUSED(once(points, kValues, 0), "point 0 is not on the curve");
  points.count = SIZE_MAX;
  REFUSED(once(points, kValues, 0), "2^32 points");
}

static void only_a_stated_part_is_taken(optimsm_points points, uint32_t flags) {
  REFUSED(once(points, 4, flags), ". To use a part of the points, set the flag OPTIMSM_PART");
  CHECK(once(points, 4, flags | OPTIMSM_PART) == OPTIMSM_OK && message.text[0] == 0);
  unsigned char part[kPointBytes];
  memcpy(part, sum, sizeof part);
  points.origin = NULL;
  points.count = 4;
  CHECK(once(points, 4, 0) == OPTIMSM_OK && memcmp(part, sum, sizeof part) == 0);
}

static void origins_choose_the_scalars(void) {
  REFUSED(once(kKey, 4, OPTIMSM_WITNESS), "has 12");
  REFUSED(once(kKey, 4, OPTIMSM_WITNESS | OPTIMSM_PART), "has 12");
  REFUSED(once(kKey, 4, 0), "another circuit's witness");
  only_a_stated_part_is_taken(kKey, 0);

  optimsm_origin origin = {.size = sizeof origin, .role = OPTIMSM_ROLE_QUOTIENT};
  optimsm_points points = kKey;
  points.origin = &origin;
  REFUSED(once(points, kPoints, OPTIMSM_WITNESS), "not a witness");
  only_a_stated_part_is_taken(points, 0);
  origin.role = OPTIMSM_ROLE_BLOB;
  only_a_stated_part_is_taken(points, 0);
  CHECK(once(points, 0, 0) == OPTIMSM_OK);
  origin.role = OPTIMSM_ROLE_PLAIN;
  only_a_stated_part_is_taken(points, OPTIMSM_WITNESS);
  CHECK(once(points, 4, 0) == OPTIMSM_OK && message.text[0] == 0);
  origin.role = OPTIMSM_ROLE_LAGRANGE;
  REFUSED(once(points, 4, OPTIMSM_PART), "Lagrange basis of size 9");
  REFUSED(once(points, 4, 0), "Lagrange basis of size 9");
  origin.section_points = 16;
  CHECK(once(points, 4, 0) == OPTIMSM_OK && message.text[0] == 0);
  origin.first = 8;
  REFUSED(once(points, 4, 0), "has no 9 from index 8");
  origin = (optimsm_origin){.size = sizeof origin, .role = 99};
  REFUSED(once(points, 4, 0), "unknown role");
  origin.role = OPTIMSM_ROLE_PLAIN;
  memset(origin.format, 'x', sizeof origin.format);
  REFUSED(once(points, 4, 0), "at most 31");
}

static void counts_are_checked_before_any_scalar_is_read(optimsm_engine* engine) {
  unsigned char bad[32];
  unsigned char results[2][kPointBytes];
  memset(bad, 0xff, sizeof bad);
  const optimsm_scalars batch[] = {{bad, 1, 1, 32, OPTIMSM_BIG_ENDIAN},
                                   {bad, 1U << 31, 0, 1024, OPTIMSM_BIG_ENDIAN}};
  REFUSED(optimsm_msm(engine, batch, 2, "xy", 0, results, sizeof results, &message),
          "MSM 1 of the batch: 2147483648 scalars are too many");
  REFUSED(run(engine, (optimsm_scalars){bad, 1, 0, 16, kStored | OPTIMSM_PART}, NULL),
          "width of 32");

  const uint64_t plain[kValues][4] = {[5] = {0, 0, 0, UINT64_MAX}};
  REFUSED(run(engine, (optimsm_scalars){plain, kValues, 0, 32, 0}, NULL), "scalar 5 is not below");
}

/* As from a later header, whose structs have one more field. */
static void longer_structs_are_taken(optimsm_engine* engine) {
  struct {
    optimsm_origin known;
    uint64_t newer;
  } origin = {{.size = sizeof origin}, 7};
  CHECK(optimsm_engine_origin(engine, &origin.known, &message) == OPTIMSM_OK);
  CHECK(origin.known.size == sizeof origin && origin.newer == 7);
  CHECK(strcmp(origin.known.format, "prover") == 0 && strcmp(origin.known.section, "l_query") == 0);
  CHECK(origin.known.role == OPTIMSM_ROLE_WITNESS && origin.known.witness_begin == 3);
  CHECK(origin.known.section_points == kPoints && origin.known.first == 0);

  optimsm_points points = kKey;
  points.origin = &origin.known;
  REFUSED(once(points, kValues, 0), "origin sets a field that this release lacks");
  origin.newer = 0;
  CHECK(once(points, kValues, 0) == OPTIMSM_OK);
  points.reserved = 1;
  REFUSED(once(points, kValues, 0), "points sets a field");
  origin.known.size = 0;
  REFUSED(optimsm_engine_origin(engine, &origin.known, &message), "origin.size");
}

static void verifying_catches_a_table_that_lies(const char* path) {
  const optimsm_scalars scalars = {witness, kValues, 0, 32, kStored};
  optimsm_options options = kCpu;
  for (int verify = 0; verify < 2; ++verify) {
    optimsm_engine* engine = NULL;
    options.flags = verify ? OPTIMSM_VERIFY : 0;
    CHECK(optimsm_engine_load(path, &options, &engine, &message) == OPTIMSM_OK);
    CHECK(run(engine, scalars, NULL) == (verify ? OPTIMSM_DEVICE_ERROR : OPTIMSM_OK));
    optimsm_engine_free(engine);
  }
}

static void* cancel_soon(void* cancel) {
  usleep(20000);
  optimsm_cancel_trigger(cancel);
  return NULL;
}

static void another_thread_cancels(optimsm_engine* engine, optimsm_scalars scalars) {
  enum { kBatch = 100000 }; /* many seconds of work */
  static optimsm_scalars batch[kBatch];
  static unsigned char results[kBatch][kPointBytes];
  for (int i = 0; i < kBatch; ++i) batch[i] = scalars;
  optimsm_cancel* cancel = optimsm_cancel_new();
  CHECK(run(engine, scalars, cancel) == OPTIMSM_OK);

  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, cancel_soon, cancel) == 0);
  const optimsm_request request = {sizeof request, batch,  kBatch, "xy", results,
                                   sizeof results, cancel, 0,      0};
  CHECK(optimsm_engine_run(engine, &request, &message) == OPTIMSM_CANCELLED);
  CHECK(pthread_join(thread, NULL) == 0 &&
        memcmp(results[0], results[kBatch - 1], kPointBytes) == 0);

  optimsm_options options = kCpu;
  options.cancel = cancel;
  optimsm_engine* other = engine;
  CHECK(optimsm_engine_new(&kKey, &options, &other, &message) == OPTIMSM_CANCELLED && !other);
  CHECK(run(engine, scalars, cancel) == OPTIMSM_CANCELLED);
  optimsm_cancel_free(cancel);
  optimsm_cancel_trigger(NULL);
  optimsm_cancel_free(NULL);
}

static void print_arithmetic(void) {
  unsigned char point[kPointBytes];
  CHECK(optimsm_point_add("bn254", "xy", 0, sum, sum, point, &message) == OPTIMSM_OK);
  print(point);
  unsigned char negated[kPointBytes];
  CHECK(optimsm_point_negate("bn254", "xy", 0, sum, negated, &message) == OPTIMSM_OK);
  print(negated);
  CHECK(optimsm_point_subtract("bn254", "xy", 0, sum, point, point, &message) == OPTIMSM_OK);
  print(point);
  point[kPointBytes - 1] ^= 1;
  REFUSED(optimsm_point_add("bn254", "xy", 0, sum, point, point, &message), "right is not on the");
  REFUSED(optimsm_point_negate("bn254", "xy", 0, sum, NULL, &message), "result is NULL");
}

int main(int argc, char** argv) {
  CHECK(argc == 3 && fread(bases, sizeof bases, 1, stdin) == 1);
  CHECK(fread(witness, sizeof witness, 1, stdin) == 1);
  bad_layouts_are_refused();
  origins_choose_the_scalars();
  verifying_catches_a_table_that_lies(argv[2]);

  optimsm_engine* engine = NULL;
  CHECK(optimsm_engine_new(&kKey, &kCpu, &engine, &message) == OPTIMSM_OK);
  CHECK(optimsm_engine_save(engine, argv[1], &message) == OPTIMSM_OK);
  optimsm_engine_free(engine);
  optimsm_options verified = kCpu;
  verified.flags = OPTIMSM_VERIFY;
  CHECK(optimsm_engine_load(argv[1], &verified, &engine, &message) == OPTIMSM_OK);
  CHECK(truncate(argv[1], 0) == 0);
  counts_are_checked_before_any_scalar_is_read(engine);
  longer_structs_are_taken(engine);

  const optimsm_scalars scalars = {witness, kValues, 0, 32, kStored | OPTIMSM_WITNESS};
  another_thread_cancels(engine, scalars);
  memset(sum, 0, sizeof sum);
  CHECK(run(engine, scalars, NULL) == OPTIMSM_OK && message.text[0] == 0);
  optimsm_engine_free(engine);
  print(sum);
  print_arithmetic();
  return 0;
}
