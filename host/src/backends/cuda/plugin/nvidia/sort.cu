#include <cub/device/device_radix_sort.cuh>

#include "kernels/launches.hpp"

namespace optimsm::gpu {

cudaError_t sort_pairs(void* scratch, std::size_t& scratch_bytes, PairArrays& pairs, Word count,
                       int bits, cudaStream_t stream) {
  cub::DoubleBuffer<Word> keys(pairs.keys[pairs.current], pairs.keys[1 - pairs.current]);
  cub::DoubleBuffer<Word> values(pairs.values[pairs.current], pairs.values[1 - pairs.current]);
  const cudaError_t status =
      cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, keys, values, count, 0, bits, stream);
  pairs.current ^= keys.selector;  // both arrays move in every pass
  return status;
}

}  // namespace optimsm::gpu
