/* Takes a backend, a table file and the options' flags, and prints the sum of the table's points
 * times 1, 2, 3, ... Exits with the library's status. */

#include <optimsm.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 4) return OPTIMSM_INPUT_ERROR;
  const optimsm_options options = {
      .size = sizeof options, .backend = argv[1], .devices = 1, .flags = strtoul(argv[3], NULL, 0)};
  const unsigned char values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  unsigned char result[192];
  optimsm_message message;
  optimsm_engine* engine = NULL;

  optimsm_status status = optimsm_engine_load(argv[2], &options, &engine, &message);
  if (status == OPTIMSM_OK) {
    const optimsm_scalars scalars = {values, optimsm_engine_points(engine), 0, 1, 0};
    status = optimsm_msm(engine, &scalars, 1, "xy", 0, result, sizeof result, &message);
  }
  fputs(message.text, stderr);
  const size_t size = optimsm_point_size(optimsm_engine_curve(engine), "xy", 0);
  for (size_t i = 0; status == OPTIMSM_OK && i < size; ++i) printf("%02x", result[i]);
  optimsm_engine_free(engine);
  return status;
}
