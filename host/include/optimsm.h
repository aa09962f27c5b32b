/* Multi-scalar multiplication on Alveo U55C cards, GPUs and CPUs. See docs/c.md.
 *
 * Later releases keep these declarations and their binary interface. No function throws, prints,
 * or keeps a pointer that it was given.
 *
 * A struct that begins with `size` may gain fields at its end. Zero it, set `size` to its sizeof,
 * then set what you need: the library touches only what that size covers. */

#ifndef OPTIMSM_H
#define OPTIMSM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t optimsm_status;
enum {
  OPTIMSM_OK = 0,
  OPTIMSM_INTERNAL_ERROR = 1,
  OPTIMSM_INPUT_ERROR = 2,  /* the data, the options or a table file */
  OPTIMSM_DEVICE_ERROR = 3, /* a device is missing or has failed */
  OPTIMSM_OUT_OF_MEMORY = 4,
  OPTIMSM_CANCELLED = 5,
  OPTIMSM_INVALID_PROOF = 6 /* only from optimsm_groth16_verify() */
};

/* The cause of an error. After OPTIMSM_OK it is a warning, or empty. It ends in a zero byte and
 * never shows a scalar. Pass NULL to do without. */
typedef struct optimsm_message {
  char text[1024];
} optimsm_message;

/* Lets one thread stop the calls of others. Any number of calls may share one. */
typedef struct optimsm_cancel optimsm_cancel;

enum {
  OPTIMSM_SKIP_SUBGROUP_CHECK = 1, /* only for points that have been checked before */
  OPTIMSM_NO_PRECOMPUTE = 2,       /* keep the bare points, as suits a single MSM */
  OPTIMSM_VERIFY = 4,    /* the CPU computes each result again; a mismatch is a device error */
  OPTIMSM_FIXED_WORK = 8 /* a GPU does the same additions for any scalars; other backends refuse */
};

/* A zero field means its default, and NULL means all defaults. */
typedef struct optimsm_options {
  size_t size;
  const char* backend;        /* auto, fpga, cuda, cpu, sim, sim-exact or cuda-emu */
  const char* profile;        /* default, small, large or paper */
  const char* xclbin;         /* a file or a folder */
  const char* split;          /* auto, iterations, points or slices */
  const uint32_t* device_ids; /* `devices` of them; NULL means any that are free */
  uint32_t devices;
  uint32_t threads;
  uint32_t window;
  uint32_t flags;
  uint64_t memory;        /* bounds the table's bytes on each device */
  optimsm_cancel* cancel; /* stops the making of the engine, and none of its MSMs */
} optimsm_options;

enum {
  OPTIMSM_ROLE_PLAIN = 0,
  OPTIMSM_ROLE_LAGRANGE = 1, /* a Lagrange basis, which an MSM must use whole */
  OPTIMSM_ROLE_QUOTIENT = 2, /* a proving key's section h, which takes no witness */
  OPTIMSM_ROLE_WITNESS = 3,  /* a section that takes a witness's values from witness_begin on */
  OPTIMSM_ROLE_BLOB = 4      /* Ethereum's Lagrange basis, in a blob's order */
};

/* Where points came from, and so which scalars go with them. Tables keep it. */
typedef struct optimsm_origin {
  size_t size;
  char format[32]; /* such as "zkey", or empty */
  char section[32];
  uint64_t section_points; /* when given, 0 means that the points are the whole section */
  uint64_t first;          /* the index in the section of the first point */
  uint64_t witness_begin;
  uint32_t role;
  uint32_t reserved; /* 0 */
} optimsm_origin;

/* An array of points, as a prover holds it. */
typedef struct optimsm_points {
  size_t size;
  const char* curve;
  const char* encoding;
  const void* data;
  size_t count;
  size_t stride;          /* bytes from one point to the next; 0 means no gaps */
  size_t infinity_offset; /* of a byte in the gap that is 1 at infinity, else 0; 0 means none */
  const optimsm_origin* origin; /* may be NULL */
  int32_t compressed;
  uint32_t reserved; /* 0 */
} optimsm_points;

enum {
  OPTIMSM_BIG_ENDIAN = 1,
  OPTIMSM_REDUCE = 2,     /* take a scalar modulo r, instead of refusing one that is not below it */
  OPTIMSM_MONTGOMERY = 4, /* each is stored times 2^(8 width) modulo r, in as many limbs as r has */
  OPTIMSM_WITNESS = 8,    /* a circuit's whole witness, which must suit the points' origin */
  OPTIMSM_PART = 16       /* fewer than the points' origin takes, on purpose */
};

/* The scalars of one MSM, with no gaps between them. */
typedef struct optimsm_scalars {
  const void* data;
  size_t count;
  uint64_t offset; /* scalar i multiplies point offset + i */
  uint32_t width;  /* bytes of each, from 1 to 1024 */
  uint32_t flags;
} optimsm_scalars;

/* A batch of MSMs, and where its results go. */
typedef struct optimsm_request {
  size_t size;
  const optimsm_scalars* batch;
  size_t batch_count;
  const char* encoding;
  void* results;          /* one after another */
  size_t results_size;    /* the room there, in bytes */
  optimsm_cancel* cancel; /* may be NULL */
  int32_t compressed;
  uint32_t reserved; /* 0 */
} optimsm_request;

/* Points with their table, resident on a backend. Any thread may use it; calls take turns. */
typedef struct optimsm_engine optimsm_engine;

/* A Groth16 proving key, as a prover holds it. A witness is the constant 1, then the public values,
 * then the private ones. */
typedef struct optimsm_groth16_key {
  size_t size;
  const optimsm_points* fixed_g1; /* alpha, beta and delta in G1 */
  const optimsm_points* fixed_g2; /* beta and delta in G2 */
  const optimsm_points* a;        /* one point for each value of a witness */
  const optimsm_points* b1;       /* likewise */
  const optimsm_points* b2;       /* likewise, in G2 */
  const optimsm_points* c;        /* one for each private value; arkworks calls them l_query */
  const optimsm_points* h;        /* one for each scalar of the quotient */
  const optimsm_points* gamma;    /* one point of G2 */
  const optimsm_points* ic;       /* for 1 and each public value; arkworks's gamma_abc_g1 */
} optimsm_groth16_key;

/* A Groth16 verifying key. */
typedef struct optimsm_groth16_verifying_key {
  size_t size;
  const optimsm_points* alpha; /* one point of G1 */
  const optimsm_points* beta;  /* one point of G2 */
  const optimsm_points* gamma; /* likewise */
  const optimsm_points* delta; /* likewise */
  const optimsm_points* ic;    /* in G1, for the constant 1 and for each public value */
} optimsm_groth16_verifying_key;

/* What to prove, and where the proof goes. The scalars' offsets must be 0. */
typedef struct optimsm_groth16_request {
  size_t size;
  const optimsm_scalars* witness;
  const optimsm_scalars* h; /* the quotient, or NULL if the library computes it */
  const char* encoding;
  void* proof;            /* A in G1, B in G2 and C in G1, one after another */
  size_t proof_size;      /* the room there, in bytes */
  optimsm_cancel* cancel; /* may be NULL */
  int32_t compressed;
  uint32_t reserved; /* 0 */
} optimsm_groth16_request;

/* A constraint system's rows at the witness, from which the library computes the quotient. The
 * domain has one element more than the key's h, whose point i takes the coefficient of x^i. */
typedef struct optimsm_groth16_rows {
  size_t size;
  const optimsm_scalars* a;    /* the matrix A times the witness; rows after the last are 0 */
  const optimsm_scalars* b;    /* the matrix B times the witness, as many */
  const optimsm_scalars* root; /* one scalar, which generates the domain: row i lies at root^i */
  const optimsm_points* committed; /* NULL, or one point that a verifier adds to the sum over ic */
} optimsm_groth16_rows;

/* A wtns in memory, and where the texts of snarkjs's proof.json and public.json go. Each gets a
 * zero byte at its end, and needs the room that optimsm_groth16_info gives. */
typedef struct optimsm_groth16_json_request {
  size_t size;
  const void* wtns;
  size_t wtns_size;
  char* proof_json;
  size_t proof_json_size;
  char* public_json;
  size_t public_json_size;
  optimsm_cancel* cancel; /* may be NULL */
} optimsm_groth16_json_request;

/* What a prover's key is like. The strings last as long as the process. */
typedef struct optimsm_groth16_info {
  size_t size;
  const char* curve;
  const char* backend;       /* of the sums in G1; NULL for a key that is not loaded */
  uint64_t variables;        /* the length of a witness */
  uint64_t public_values;    /* without the constant 1 */
  uint64_t h_points;         /* the length of the quotient */
  uint64_t proof_json_size;  /* bytes that hold any proof in JSON, with its zero byte */
  uint64_t public_json_size; /* likewise for the public values */
  int32_t has_matrices;      /* 1 if the prover computes the quotient, and 0 if the caller does */
  uint32_t reserved;
} optimsm_groth16_info;

/* A proving key with its tables, resident on a backend. Any threads may use it at once. */
typedef struct optimsm_groth16 optimsm_groth16;

/* A verifying key that has been checked. Any threads may use it at once. */
typedef struct optimsm_groth16_verifier optimsm_groth16_verifier;

/* The library's release, such as "0.2.0". */
const char* optimsm_version(void);

/* The bytes of one point, or 0 if the curve has no such encoding. Among the encodings are zcash,
 * arkworks and gnark, which may be compressed, and montgomery, eip2537 and xy. */
size_t optimsm_point_size(const char* curve, const char* encoding, int compressed);

/* These take and give points of optimsm_point_size() bytes. `result` may be an operand. */
optimsm_status optimsm_point_add(const char* curve, const char* encoding, int compressed,
                                 const void* left, const void* right, void* result,
                                 optimsm_message* message);
optimsm_status optimsm_point_subtract(const char* curve, const char* encoding, int compressed,
                                      const void* left, const void* right, void* result,
                                      optimsm_message* message);
optimsm_status optimsm_point_negate(const char* curve, const char* encoding, int compressed,
                                    const void* point, void* result, optimsm_message* message);

/* Checks the points and precomputes their table. After an error *engine is NULL. */
optimsm_status optimsm_engine_new(const optimsm_points* points, const optimsm_options* options,
                                  optimsm_engine** engine, optimsm_message* message);

/* The same from `points_size` bytes of points, with no gaps and no count before them. */
optimsm_status optimsm_engine_create(const char* curve, const char* encoding, int compressed,
                                     const void* points, size_t points_size,
                                     const optimsm_options* options, optimsm_engine** engine,
                                     optimsm_message* message);

/* The same from a table file, which is copied into memory. Its points get the subgroup check unless
 * the file records that they have passed it, or the options skip it. */
optimsm_status optimsm_engine_load(const char* path, const optimsm_options* options,
                                   optimsm_engine** engine, optimsm_message* message);

/* Writes a table file. A file of that name stays whole until the new one is. One that is read-only,
 * or may be a key, a setup or a witness, is an input error. */
optimsm_status optimsm_engine_save(optimsm_engine* engine, const char* path,
                                   optimsm_message* message);

/* No call on the engine may be running. NULL is ignored. */
void optimsm_engine_free(optimsm_engine* engine);

/* The strings last as long as the process. For NULL these give NULL and 0. */
const char* optimsm_engine_curve(const optimsm_engine* engine);
const char* optimsm_engine_backend(const optimsm_engine* engine);
uint64_t optimsm_engine_points(const optimsm_engine* engine);

/* Fills in `origin`, whose `size` must be set. */
optimsm_status optimsm_engine_origin(const optimsm_engine* engine, optimsm_origin* origin,
                                     optimsm_message* message);

/* Computes a batch of MSMs. After an error nothing has been written. */
optimsm_status optimsm_engine_run(optimsm_engine* engine, const optimsm_request* request,
                                  optimsm_message* message);

/* The same with the request's fields as arguments, and no way to cancel. */
optimsm_status optimsm_msm(optimsm_engine* engine, const optimsm_scalars* batch, size_t batch_count,
                           const char* encoding, int compressed, void* results, size_t results_size,
                           optimsm_message* message);

/* Checks the key's points and precomputes their tables. After an error *prover is NULL. G2 goes to
 * the CPU if the backend is a card without G2. */
optimsm_status optimsm_groth16_new(const optimsm_groth16_key* key, const optimsm_options* options,
                                   optimsm_groth16** prover, optimsm_message* message);

/* The same from snarkjs's zkey file, whose matrices let the prover compute the quotient, or from a
 * saved key, which has its tables already. */
optimsm_status optimsm_groth16_load(const char* path, const optimsm_options* options,
                                    optimsm_groth16** prover, optimsm_message* message);

/* The same from the bytes of a zkey. */
optimsm_status optimsm_groth16_load_bytes(const void* zkey, size_t zkey_size,
                                          const optimsm_options* options, optimsm_groth16** prover,
                                          optimsm_message* message);

/* Writes the whole key with its tables, and with matrices if it has them. A file of that name stays
 * whole until the new one is. One that is read-only, or may be a key of another format, a setup or
 * a witness, is an input error. `cancel` may be NULL. */
optimsm_status optimsm_groth16_save(optimsm_groth16* prover, const char* path,
                                    optimsm_cancel* cancel, optimsm_message* message);

/* Fills in `info`, whose `size` must be set. */
optimsm_status optimsm_groth16_describe(const optimsm_groth16* prover, optimsm_groth16_info* info,
                                        optimsm_message* message);

/* The same from the header alone, of a zkey or a saved key, or of the bytes of a zkey. */
optimsm_status optimsm_groth16_describe_file(const char* path, optimsm_groth16_info* info,
                                             optimsm_message* message);
optimsm_status optimsm_groth16_describe_bytes(const void* zkey, size_t zkey_size,
                                              optimsm_groth16_info* info, optimsm_message* message);

/* Gives the number of values in the bytes of a wtns, from its header. */
optimsm_status optimsm_wtns_length(const void* wtns, size_t wtns_size, uint64_t* values,
                                   optimsm_message* message);

/* Writes the prover's verifying key: alpha in G1, beta, gamma and delta in G2, and ic in G1, one
 * after another. ic has one point more than there are public values. */
optimsm_status optimsm_groth16_export_verifying_key(const optimsm_groth16* prover,
                                                    const char* encoding, int compressed,
                                                    void* points, size_t points_size,
                                                    optimsm_message* message);

/* No call on the prover may be running. NULL is ignored. */
void optimsm_groth16_free(optimsm_groth16* prover);

/* Makes a proof, blinded from the operating system's generator, and verifies it. One that fails is
 * a device error if a device gave a wrong sum, and else an input error. After an error nothing has
 * been written. */
optimsm_status optimsm_groth16_prove(optimsm_groth16* prover,
                                     const optimsm_groth16_request* request,
                                     optimsm_message* message);

/* The same with a key that has no matrices and a request that has no h. The CPU computes the
 * quotient from the rows while devices sum the witness. */
optimsm_status optimsm_groth16_prove_rows(optimsm_groth16* prover,
                                          const optimsm_groth16_request* request,
                                          const optimsm_groth16_rows* rows,
                                          optimsm_message* message);

/* The same with a key that has matrices, from the bytes of a wtns to the JSON that snarkjs
 * verifies. */
optimsm_status optimsm_groth16_prove_json(optimsm_groth16* prover,
                                          const optimsm_groth16_json_request* request,
                                          optimsm_message* message);

/* The same with a key that has matrices, from a wtns file to the two files that snarkjs verifies.
 * An output that is read-only, or may be a key, a setup or a witness, is an input error. `cancel`
 * may be NULL. */
optimsm_status optimsm_groth16_prove_files(optimsm_groth16* prover, const char* wtns,
                                           const char* proof_json, const char* public_json,
                                           optimsm_cancel* cancel, optimsm_message* message);

/* Checks the key's points. After an error *verifier is NULL. */
optimsm_status optimsm_groth16_verifier_new(const optimsm_groth16_verifying_key* key,
                                            optimsm_groth16_verifier** verifier,
                                            optimsm_message* message);

/* The same from snarkjs's zkey file or a saved key, of which it reads only that much. */
optimsm_status optimsm_groth16_verifier_load(const char* path, optimsm_groth16_verifier** verifier,
                                             optimsm_message* message);

/* No call on the verifier may be running. NULL is ignored. */
void optimsm_groth16_verifier_free(optimsm_groth16_verifier* verifier);

/* OPTIMSM_OK for a valid proof, which lies as optimsm_groth16_prove() writes it. The public values
 * come without the constant 1, at offset 0, and without OPTIMSM_REDUCE. OPTIMSM_INVALID_PROOF also
 * covers a wrong count of them, one that is not below r, and a point that is not in its group. */
optimsm_status optimsm_groth16_verify(optimsm_groth16_verifier* verifier,
                                      const optimsm_scalars* public_values, const char* encoding,
                                      int compressed, const void* proof, size_t proof_size,
                                      optimsm_message* message);

/* NULL if memory has run out. */
optimsm_cancel* optimsm_cancel_new(void);

/* Returns at once. Calls that have `cancel`, now or later, soon return OPTIMSM_CANCELLED, unless
 * they finish first. Any thread or signal handler may call it. NULL is ignored. */
void optimsm_cancel_trigger(optimsm_cancel* cancel);

/* No call that has it may be running. NULL is ignored. */
void optimsm_cancel_free(optimsm_cancel* cancel);

#ifdef __cplusplus
}
#endif

#endif /* OPTIMSM_H */
