/* A caller of optimsm 0.1.0, whose header is frozen beside it. Takes a backend and a table, and
 * prints the sum of its points times 1, 2, 3, ... */

#define _DEFAULT_SOURCE

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "optimsm.h"

/* Zeroed memory after which any access is a fault. */
static void* at_end_of_page(size_t size) {
  const size_t page = sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  return pages + page - size;
}

int main(int argc, char** argv) {
  if (argc != 3) return OPTIMSM_INPUT_ERROR;
  optimsm_options* options = at_end_of_page(sizeof *options);
  optimsm_scalars* scalars = at_end_of_page(sizeof *scalars);
  optimsm_message* message = at_end_of_page(sizeof *message);
  const unsigned char values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  unsigned char result[192];
  optimsm_engine* engine = NULL;

  *options = (optimsm_options){
      .size = sizeof *options, .backend = argv[1], .devices = 1, .memory = 1 << 30};
  optimsm_status status = optimsm_engine_load(argv[2], options, &engine, message);
  if (status == OPTIMSM_OK) {
    *scalars = (optimsm_scalars){values, optimsm_engine_points(engine), 0, 1, 0};
    status = optimsm_msm(engine, scalars, 1, "xy", 0, result, sizeof result, message);
  }
  fputs(message->text, stderr);
  const size_t size = optimsm_point_size(optimsm_engine_curve(engine), "xy", 0);
  for (size_t i = 0; status == OPTIMSM_OK && i < size; ++i) printf("%02x", result[i]);
  optimsm_engine_free(engine);
  return status;
}
