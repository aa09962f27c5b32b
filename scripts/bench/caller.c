/* Times optimsm_msm() on BN254 for peers.py, which describes the exchange. This driver's scalars
 * are in Montgomery form, as those of the Rust and Go packages are by the time that they call. */

#include <optimsm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { kCountBytes = 4, kScalarBytes = 32, kPointBytes = 64, kMostBytes = 1 << 26 };

static unsigned char contents[kMostBytes];
static optimsm_message message;

static size_t read_file(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) exit(1);
  const size_t size = fread(contents, 1, sizeof contents, file);
  fclose(file);
  return size;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int count, char** arguments) {
  if (count != 3) return 1;
  const optimsm_options options = {.size = sizeof options, .backend = "cpu"};
  const size_t size = read_file(arguments[2]) - kCountBytes;
  optimsm_engine* engine = NULL;
  optimsm_status status = optimsm_engine_create(arguments[1], "gnark", 0, contents + kCountBytes,
                                                size, &options, &engine, &message);
  char path[4096];
  while (status == OPTIMSM_OK && fgets(path, sizeof path, stdin) != NULL) {
    path[strcspn(path, "\n")] = 0;
    const optimsm_scalars scalars = {contents, read_file(path) / kScalarBytes, 0, kScalarBytes,
                                     OPTIMSM_MONTGOMERY};
    unsigned char sum[kPointBytes];
    const double began = now();
    status = optimsm_msm(engine, &scalars, 1, "gnark", 0, sum, sizeof sum, &message);
    printf("%.9f ", now() - began);
    for (size_t i = 0; i < sizeof sum; ++i) printf("%02x", sum[i]);
    printf("\n");
    fflush(stdout);
  }
  fputs(message.text, stderr);
  return status;
}
