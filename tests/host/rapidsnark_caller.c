/* A caller of rapidsnark's library, which knows nothing of optimsm. Its arguments are a way to
 * prove, a zkey, a wtns, and the room for the proof and for the public values, where -1 asks the
 * library. It prints the status and both sizes on one line, then the proof and the public values or
 * the message. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "prover.h"

typedef struct {
  char* bytes;
  unsigned long long size;
} Buffer;

static char message[512];

static Buffer allocate(unsigned long long size) {
  const Buffer buffer = {malloc(size + 1), size};
  if (buffer.bytes == NULL) exit(2);
  memset(buffer.bytes, '#', size + 1);
  return buffer;
}

static Buffer read_file(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL || fseek(file, 0, SEEK_END) != 0) exit(2);
  const long size = ftell(file);
  if (size < 0 || fseek(file, 0, SEEK_SET) != 0) exit(2);
  const Buffer buffer = allocate(size);
  if (fread(buffer.bytes, 1, size, file) != buffer.size || fclose(file) != 0) exit(2);
  return buffer;
}

static void stop_unless_ok(int status) {
  if (status == PROVER_OK) return;
  printf("%d 0 0\n%s", status, message);
  exit(0);
}

static int prove(const char* way, const char* path, Buffer zkey, Buffer wtns, Buffer* proof,
                 Buffer* public) {
  if (strcmp(way, "once-buffer") == 0) {
    return groth16_prover(zkey.bytes, zkey.size, wtns.bytes, wtns.size, proof->bytes, &proof->size,
                          public->bytes, &public->size, message, sizeof message);
  }
  if (strcmp(way, "once-file") == 0) {
    return groth16_prover_zkey_file(path, wtns.bytes, wtns.size, proof->bytes, &proof->size,
                                    public->bytes, &public->size, message, sizeof message);
  }
  void* prover = NULL;
  stop_unless_ok(
      strcmp(way, "resident-file") == 0
          ? groth16_prover_create_zkey_file(&prover, path, message, sizeof message)
          : groth16_prover_create(&prover, zkey.bytes, zkey.size, message, sizeof message));
  memset(zkey.bytes, 0, zkey.size);
  if (groth16_prover_prove(prover, wtns.bytes, wtns.size, NULL, &proof->size, public->bytes,
                           &public->size, NULL, 0) != PROVER_ERROR) {
    exit(1);
  }
  const int status = groth16_prover_prove(prover, wtns.bytes, wtns.size, proof->bytes, &proof->size,
                                          public->bytes, &public->size, message, sizeof message);
  groth16_prover_destroy(prover);
  groth16_prover_destroy(NULL);
  return status;
}

int main(int count, char** arguments) {
  if (count != 6) return 2;
  const char* way = arguments[1];
  const char* path = arguments[2];
  const Buffer zkey = read_file(path);
  const Buffer wtns = read_file(arguments[3]);
  unsigned long long proof_room = strtoull(arguments[4], NULL, 10);
  unsigned long long public_room = strtoull(arguments[5], NULL, 10);
  if (proof_room == -1ULL) groth16_proof_size(&proof_room);
  if (public_room == -1ULL) {
    stop_unless_ok(
        strstr(way, "file") != NULL
            ? groth16_public_size_for_zkey_file(path, &public_room, message, sizeof message)
            : groth16_public_size_for_zkey_buf(zkey.bytes, zkey.size, &public_room, message,
                                               sizeof message));
  }

  Buffer proof = allocate(proof_room);
  Buffer public = allocate(public_room);
  const int status = prove(way, path, zkey, wtns, &proof, &public);
  printf("%d %llu %llu\n", status, proof.size, public.size);
  if (status == PROVER_OK) {
    printf("%s%s", proof.bytes, public.bytes);
  } else {
    printf("%s", message);
  }
  const int is_overrun = proof.bytes[proof_room] != '#' || public.bytes[public_room] != '#';
  const int is_written = proof.bytes[0] != '#' || public.bytes[0] != '#';
  free(zkey.bytes);
  free(wtns.bytes);
  free(proof.bytes);
  free(public.bytes);
  return is_overrun || is_written != (status == PROVER_OK);
}
