/* The C interface of rapidsnark's prover, computed by liboptimsm. See docs/provers.md.
 *
 * A program that has rapidsnark's own prover.h may keep it. A function that fails writes its cause
 * to `message`, which has `message_size` bytes and may be NULL. */

#ifndef OPTIMSM_RAPIDSNARK_PROVER_H
#define OPTIMSM_RAPIDSNARK_PROVER_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
  PROVER_OK = 0,
  PROVER_ERROR = 1,
  PROVER_ERROR_SHORT_BUFFER = 2,
  PROVER_INVALID_WITNESS_LENGTH = 3
};

/* These give a number of bytes that holds any proof, or any public values of the key, in JSON. */
void groth16_proof_size(unsigned long long* proof_size);
int groth16_public_size_for_zkey_buf(const void* zkey, unsigned long long zkey_size,
                                     unsigned long long* public_size, char* message,
                                     unsigned long long message_size);
int groth16_public_size_for_zkey_file(const char* path, unsigned long long* public_size,
                                      char* message, unsigned long long message_size);

/* These check a key, precompute its tables and keep them on the backend. `path` may name a saved
 * key too. */
int groth16_prover_create(void** prover, const void* zkey, unsigned long long zkey_size,
                          char* message, unsigned long long message_size);
int groth16_prover_create_zkey_file(void** prover, const char* path, char* message,
                                    unsigned long long message_size);

/* Writes a verified proof and its public values in JSON, each with a zero byte at its end. The two
 * sizes give the room in their buffers. They become the lengths of the texts, or after
 * PROVER_ERROR_SHORT_BUFFER the room that the next call needs. Threads may share the prover. */
int groth16_prover_prove(void* prover, const void* wtns, unsigned long long wtns_size, char* proof,
                         unsigned long long* proof_size, char* public_values,
                         unsigned long long* public_size, char* message,
                         unsigned long long message_size);

/* NULL is ignored. */
void groth16_prover_destroy(void* prover);

/* These read a key for one proof, and so precompute no tables. */
int groth16_prover(const void* zkey, unsigned long long zkey_size, const void* wtns,
                   unsigned long long wtns_size, char* proof, unsigned long long* proof_size,
                   char* public_values, unsigned long long* public_size, char* message,
                   unsigned long long message_size);
int groth16_prover_zkey_file(const char* path, const void* wtns, unsigned long long wtns_size,
                             char* proof, unsigned long long* proof_size, char* public_values,
                             unsigned long long* public_size, char* message,
                             unsigned long long message_size);

#ifdef __cplusplus
}
#endif

#endif /* OPTIMSM_RAPIDSNARK_PROVER_H */
