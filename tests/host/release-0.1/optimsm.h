/* Multi-scalar multiplication on Alveo U55C cards, GPUs and CPUs. See docs/c.md.
 *
 * Later releases keep these declarations and their binary interface. No function throws, prints,
 * or keeps a pointer that it was given. */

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
  OPTIMSM_OUT_OF_MEMORY = 4
};

/* The cause of an error. After OPTIMSM_OK it is a warning, or empty. It ends in a zero byte and
 * never shows a scalar. Pass NULL to do without. */
typedef struct optimsm_message {
  char text[1024];
} optimsm_message;

enum {
  OPTIMSM_SKIP_SUBGROUP_CHECK = 1, /* only for points that have been checked before */
  OPTIMSM_NO_PRECOMPUTE = 2        /* keep the bare points, as suits a single MSM */
};

/* Zero it, set `size`, then set what should differ from the default. NULL means all defaults. */
typedef struct optimsm_options {
  size_t size;                /* sizeof(optimsm_options), so that fields can be added */
  const char* backend;        /* auto, fpga, cuda, cpu, sim, sim-exact or cuda-emu */
  const char* profile;        /* default or paper */
  const char* xclbin;         /* a file or a folder */
  const char* split;          /* auto, iterations, points or slices */
  const uint32_t* device_ids; /* `devices` of them; NULL means 0 to devices - 1 */
  uint32_t devices;
  uint32_t threads;
  uint32_t window;
  uint32_t flags;
  uint64_t memory; /* bounds the table's bytes on each device */
} optimsm_options;

enum {
  OPTIMSM_BIG_ENDIAN = 1,
  OPTIMSM_REDUCE = 2 /* take a scalar modulo r, instead of refusing one that is not below it */
};

/* The scalars of one MSM: plain integers, not in Montgomery form, with no gaps between them. */
typedef struct optimsm_scalars {
  const void* data;
  size_t count;
  uint64_t offset; /* scalar i multiplies point offset + i */
  uint32_t width;  /* bytes of each, from 1 to 1024 */
  uint32_t flags;
} optimsm_scalars;

/* Points with their table, resident on a backend. Any thread may use it; calls take turns. */
typedef struct optimsm_engine optimsm_engine;

/* The library's release, such as "0.1.0". */
const char* optimsm_version(void);

/* The bytes of one point, or 0 if the curve has no such encoding. The encodings are zcash,
 * arkworks and gnark, which may be compressed, and montgomery, eip2537 and xy. */
size_t optimsm_point_size(const char* curve, const char* encoding, int compressed);

/* Checks `points_size` bytes of points, which no count precedes, and precomputes their table.
 * After an error *engine is NULL. */
optimsm_status optimsm_engine_create(const char* curve, const char* encoding, int compressed,
                                     const void* points, size_t points_size,
                                     const optimsm_options* options, optimsm_engine** engine,
                                     optimsm_message* message);

/* The same from a table file, which is mapped: replace it by renaming, never in place. */
optimsm_status optimsm_engine_load(const char* path, const optimsm_options* options,
                                   optimsm_engine** engine, optimsm_message* message);

/* Writes a table file. A file of that name stays whole until the new one is. */
optimsm_status optimsm_engine_save(optimsm_engine* engine, const char* path,
                                   optimsm_message* message);

/* No call on the engine may be running. NULL is ignored. */
void optimsm_engine_free(optimsm_engine* engine);

/* The strings last as long as the process. For NULL these give NULL and 0. */
const char* optimsm_engine_curve(const optimsm_engine* engine);
const char* optimsm_engine_backend(const optimsm_engine* engine);
uint64_t optimsm_engine_points(const optimsm_engine* engine);

/* Computes `batch_count` MSMs and writes their results one after another. `results_size` is the
 * room there, in bytes. After an error nothing has been written. */
optimsm_status optimsm_msm(optimsm_engine* engine, const optimsm_scalars* batch, size_t batch_count,
                           const char* encoding, int compressed, void* results, size_t results_size,
                           optimsm_message* message);

#ifdef __cplusplus
}
#endif

#endif /* OPTIMSM_H */
