// The alternative `scatter`: a counting sort in which a block first orders its own pairs in shared
// memory. It then needs one global atomic for each bucket, not one for each pair, and writes runs.

#include "kernels/block.hpp"
#include "kernels/start.hpp"

namespace optimsm::gpu {
namespace {

constexpr Word kThreadPairs = 32;
constexpr Word kBlockPairs = kThreadPairs * kBlockThreads;
constexpr Word kThreadBuckets = kMostScatteredBuckets / kBlockThreads;
constexpr int kHalfBits = kWordBits / 2;

// Where each array begins in shared memory.
constexpr Word kCounts = 0;
constexpr Word kTotals = kCounts + kMostScatteredBuckets;
constexpr Word kShifts = kTotals + kBlockThreads;
constexpr Word kOrdered = kShifts + kMostScatteredBuckets;
constexpr Word kSharedWords = kOrdered + kBlockPairs;

struct Scatter {
  Region keys, values, sorted_keys, sorted_values;
  Region cursors;
  Word pairs;
};

OPTIMSM_INLINE Word packed(Word key, Word number) { return key << kHalfBits | number; }
OPTIMSM_INLINE Word key_of(Word word) { return word >> kHalfBits; }
OPTIMSM_INLINE Word number_of(Word word) { return word & ((Word{1} << kHalfBits) - 1); }

OPTIMSM_INLINE Word first_pair() { return blockIdx.x * kBlockPairs; }
OPTIMSM_INLINE Word own_pair(Word i) { return i * kBlockThreads + threadIdx.x; }
OPTIMSM_INLINE Word own_bucket(Word i) { return threadIdx.x * kThreadBuckets + i; }

/// Counts the block's pairs by bucket. Each of the thread's gets its key, and its rank there.
OPTIMSM_INLINE void count_block(const Scatter& launch, Word (&ranks)[kThreadPairs]) {
  for (Word i = 0; i < kThreadBuckets; ++i) shared_store(kCounts + own_pair(i), 0);
  __syncthreads();
  OPTIMSM_UNROLL_ON_GPU
  for (Word i = 0; i < kThreadPairs; ++i) {
    if (first_pair() + own_pair(i) >= launch.pairs) break;
    const Word key = launch.keys.at<const Word>(first_pair() + own_pair(i));
    ranks[i] = packed(key, shared_fetch_add(kCounts + key, 1));
  }
  __syncthreads();
}

/// Calls visit(bucket, its count, the counts before it) for each of the thread's own buckets.
template <class Count, class Visit>
OPTIMSM_INLINE void scan(const Count& count, const Visit& visit) {
  Word total = 0;
  for (Word i = 0; i < kThreadBuckets; ++i) total += count(own_bucket(i));
  shared_store(kTotals + threadIdx.x, total);
  __syncthreads();
  Word before = 0;
  for (Word thread = 0; thread < threadIdx.x; ++thread) before += shared_load(kTotals + thread);
  for (Word i = 0; i < kThreadBuckets; ++i) {
    const Word own = count(own_bucket(i));
    visit(own_bucket(i), own, before);
    before += own;
  }
  __syncthreads();
}

/// Adds each bucket's pairs to its cursor.
__global__ void __launch_bounds__(kBlockThreads) tally(const Scatter launch) {
  Word ranks[kThreadPairs];
  count_block(launch, ranks);
  for (Word i = 0; i < kThreadBuckets; ++i) {
    const Word count = shared_load(kCounts + own_pair(i));
    if (count != 0) fetch_add(launch.cursors, own_pair(i), count);
  }
}

/// One block turns those counts into the places where the buckets begin.
__global__ void __launch_bounds__(kBlockThreads) allot(const Scatter launch) {
  scan([&](Word bucket) { return launch.cursors.at<Word>(bucket); },
       [&](Word bucket, Word, Word before) { launch.cursors.at<Word>(bucket) = before; });
}

__global__ void __launch_bounds__(kBlockThreads) scatter(const Scatter launch) {
  Word ranks[kThreadPairs];
  count_block(launch, ranks);
  scan([](Word bucket) { return shared_load(kCounts + bucket); },
       [&](Word bucket, Word count, Word before) {
         if (count == 0) return;
         shared_store(kCounts + bucket, before);
         shared_store(kShifts + bucket, fetch_add(launch.cursors, bucket, count) - before);
       });
  OPTIMSM_UNROLL_ON_GPU
  for (Word i = 0; i < kThreadPairs; ++i) {
    if (first_pair() + own_pair(i) >= launch.pairs) break;
    const Word key = key_of(ranks[i]);
    const Word place = shared_load(kCounts + key) + number_of(ranks[i]);
    shared_store(kOrdered + place, packed(key, own_pair(i)));
  }
  __syncthreads();
  for (Word i = 0; i < kThreadPairs && first_pair() + own_pair(i) < launch.pairs; ++i) {
    const Word pair = shared_load(kOrdered + own_pair(i));
    const Word place = shared_load(kShifts + key_of(pair)) + own_pair(i);
    launch.sorted_keys.at<Word>(place) = key_of(pair);
    launch.sorted_values.at<Word>(place) =
        launch.values.at<const Word>(first_pair() + number_of(pair));
  }
}

}  // namespace

cudaError_t scatter_pairs(Region cursors, PairArrays& pairs, Word count, cudaStream_t stream) {
  const auto region = [&](Word* array) {
    return Region{reinterpret_cast<std::byte*>(array), count * sizeof(Word)};
  };
  const int from = pairs.current;
  pairs.current = 1 - from;
  const Scatter launch{region(pairs.keys[from]),
                       region(pairs.values[from]),
                       region(pairs.keys[1 - from]),
                       region(pairs.values[1 - from]),
                       cursors,
                       count};
  const Word threads = (count + kThreadPairs - 1) / kThreadPairs;
  cudaError_t status = cudaMemsetAsync(cursors.data, 0, cursors.bytes, stream);
  if (status == cudaSuccess) status = start(tally, launch, {threads, kTotals, stream});
  if (status == cudaSuccess) status = start(allot, launch, {1, kShifts, stream});
  if (status == cudaSuccess) status = start(scatter, launch, {threads, kSharedWords, stream});
  return status;
}

}  // namespace optimsm::gpu
