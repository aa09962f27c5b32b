#pragma once

// What the host asks of the kernels. A launch is the same in every group.

#include <variant>

#include "kernels/region.hpp"

namespace optimsm::gpu {

inline constexpr unsigned kBlockThreads = 128;

/// Buckets whose weights form a progression. Each segment has `size` of them in a row.
struct Bank {
  Word first_key = 0;
  Word size = 0;
};

/// Which bucket takes a digit.
///
/// A window is one round of one part of the scalars. Its buckets are dealt in turn to `classes`
/// segments, the segments of all windows lie end to end, and an iteration takes `segments` of them.
///
/// A magnitude m 2^h with m odd and h < plain_shift goes to the bucket of weight m in the bank
/// `odd`, with 2^h times its point. Any other has a bucket of its own weight in the bank `plain`.
struct BucketMap {
  Word width = 0;  // of a digit
  Word planes = 0;
  Word rounds = 0;
  Word classes = 0;
  Word segments = 0;
  Word plain_shift = 0;
  Bank plain, odd;
  Word spare = 0;  // the key of a digit that no bank takes
  Word none = 0;   // the number of buckets, which equals `spare` unless the work is fixed
};

/// Writes a (key, value) pair for each digit of some windows that has a bucket; a thread takes one
/// scalar. The value is twice the index of an entry of the table, plus one if that is to be
/// negated.
struct Recode {
  Word threads;
  Region scalars, table, keys, values;
  Region count;      // a Word that starts at zero, and counts the pairs unless the work is fixed
  Word first_point;  // of thread 0, within a plane
  Word stride;       // entries from a plane to the next; the doublings repeat all planes
  Word first_segment, first_window, windows;
  BucketMap map;
};

/// The static buffer of a launch: one slot a thread, for its part of a bucket that an earlier
/// thread began. An unused slot has the key `none`.
struct Partials {
  Region keys, sums;
};

/// Adds the sorted pairs' points to their buckets, an equal share a thread.
struct Accumulate {
  Word threads;
  Region keys, values, table, buckets;
  Word pairs, none;
  Partials out;
};

/// Does the same for the partial sums of the launch before, which had `slots` threads.
struct Join {
  Word threads;
  Partials in;
  Region buckets;
  Word slots, none;
  Partials out;
};

/// One layer of the reduction: adds the upper half of each block to its lower half. The blocks of a
/// segment begin at 0, 2 half, 4 half, 8 half and so on. A smaller bank joins in at a later layer.
///
/// After the layer with half = 1, bucket 0 is the sum of all, and bucket 2^b is the sum of those
/// whose index has bit b.
struct Fold {
  Word threads;
  Region buckets;
  Bank plain, odd;
  Word half, plain_blocks, odd_blocks;
};

/// Writes those `levels` sums of each segment as homogeneous points, under the endomorphism if the
/// segment's part of the scalars calls for it.
struct Gather {
  Word threads;
  Region buckets, out;
  Bank bank;
  Word levels, first_segment, classes;
};

/// Sets `count` points of `to` to 2^doublings times those of `from`, with one inversion a thread.
struct Shift {
  Word threads;
  Region from, to, scratch;  // a coordinate of scratch for each point
  Word count, doublings;
};

using Launch = std::variant<Recode, Accumulate, Join, Fold, Gather, Shift>;

/// The kernels of one group.
struct Kernels {
  cudaError_t (*start)(const Launch& launch, cudaStream_t stream);

  /// How many blocks of Accumulate one multiprocessor of the current device holds.
  cudaError_t (*resident_blocks)(int* blocks);
};

/// The alternatives to the default kernels that are asked for. docs/cuda.md describes them.
struct Choice {
  bool scatter = false;
  bool pairs = false;
  bool tensor = false;
  bool spill = false;
  bool fixed_work = false;
};

/// The chosen kernels of a declared group, or its default ones if it lacks the alternative.
Kernels find_kernels(unsigned group_id, const Choice& choice);

/// Pairs in the arrays `current`, and as many again for the sort to use.
struct PairArrays {
  Word* keys[2];
  Word* values[2];
  int current;
};

/// Sorts by the lowest `bits` of the keys. With no `scratch` it only sets `scratch_bytes`.
cudaError_t sort_pairs(void* scratch, std::size_t& scratch_bytes, PairArrays& pairs, Word count,
                       int bits, cudaStream_t stream);

/// The most buckets whose counts fit a block's shared memory.
inline constexpr Word kMostScatteredBuckets = 2048;

/// Orders the pairs by key, by counting. `cursors` is kMostScatteredBuckets Words.
cudaError_t scatter_pairs(Region cursors, PairArrays& pairs, Word count, cudaStream_t stream);

}  // namespace optimsm::gpu
