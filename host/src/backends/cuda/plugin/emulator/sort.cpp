// Stands in for CUB: a radix sort that uses both copies of the arrays and its scratch, and may end
// in either copy.

#include <algorithm>
#include <array>
#include <numeric>

#include "device.hpp"
#include "kernels/launches.hpp"

namespace optimsm::gpu {
namespace {

constexpr int kPassBits = 8;

void sort_pass(emulator::Device& device, const PairArrays& pairs, Word count, int from_bit,
               int bits) {
  const auto words = [&](const Word* array) {
    return std::span(reinterpret_cast<Word*>(device.bytes_at(array, count * sizeof(Word)).data()),
                     count);
  };
  const std::span keys = words(pairs.keys[pairs.current]);
  const std::span values = words(pairs.values[pairs.current]);
  const std::span sorted_keys = words(pairs.keys[1 - pairs.current]);
  const std::span sorted_values = words(pairs.values[1 - pairs.current]);
  const auto digit = [&](Word key) { return key >> from_bit & ((Word{1} << bits) - 1); };

  std::array<Word, 1 << kPassBits> next{};
  for (const Word key : keys) ++next[digit(key)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), Word{0});
  for (Word i = 0; i < count; ++i) {
    const Word place = next[digit(keys[i])]++;
    sorted_keys[place] = keys[i];
    sorted_values[place] = values[i];
  }
}

}  // namespace

cudaError_t sort_pairs(void* scratch, std::size_t& scratch_bytes, PairArrays& pairs, Word count,
                       int bits, cudaStream_t stream) {
  const std::size_t needed = count / 4 + 1;
  if (scratch == nullptr) {
    scratch_bytes = needed;
    return cudaSuccess;
  }
  cudaError_t status = cudaMemsetAsync(scratch, 0, needed, stream);
  for (int bit = 0; bit < bits && status == cudaSuccess; bit += kPassBits) {
    status = emulator::enqueue(stream, [pairs, count, bit, bits](emulator::Device& device) {
      sort_pass(device, pairs, count, bit, std::min(kPassBits, bits - bit));
    });
    pairs.current = 1 - pairs.current;
  }
  return status;
}

}  // namespace optimsm::gpu
