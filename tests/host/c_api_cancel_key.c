/* Loads the zkey that it is given, and cancels that at the first long read, which in a key of few
 * points is of its matrices. It prints the message. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include <optimsm.h>
#include <stdio.h>
#include <sys/types.h>
#include <sys/uio.h>

static optimsm_cancel* cancel;

/* Takes the place of the C library's. */
ssize_t pread(int file, void* bytes, size_t count, off_t offset) {
  const struct iovec piece = {bytes, count};
  if (count > 100000) optimsm_cancel_trigger(cancel);
  return preadv(file, &piece, 1, offset);
}

int main(int count, char** paths) {
  optimsm_message message;
  optimsm_groth16* prover = NULL;
  optimsm_options options = {.size = sizeof options, .backend = "cpu"};
  if (count != 2) return 2;
  options.cancel = cancel = optimsm_cancel_new();
  optimsm_groth16_load(paths[1], &options, &prover, &message);
  puts(message.text);
  optimsm_groth16_free(prover);
  optimsm_cancel_free(cancel);
  return 0;
}
