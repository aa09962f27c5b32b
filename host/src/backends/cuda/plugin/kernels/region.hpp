#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "kernels/dialect.hpp"

namespace optimsm::gpu {

/// Bytes of device memory. Only a kernel may look inside.
struct Region {
  std::byte* data = nullptr;
  std::size_t bytes = 0;

  [[nodiscard]] Region part(std::size_t offset, std::size_t size) const {
    return {data + offset, size};
  }

  /// Element `index` of an array of T. Unless T is const, no other thread of the launch touches it.
  template <class T>
  [[nodiscard]] OPTIMSM_INLINE T& at(std::size_t index) const {
#ifdef OPTIMSM_EMULATED
    return *static_cast<T*>(
        emulator::element(data, bytes, index, {sizeof(T), alignof(T), !std::is_const_v<T>}));
#else
    return reinterpret_cast<T*>(data)[index];
#endif
  }

  /// Starts an element on its way into the second-level cache, which takes no register.
  template <class T>
  OPTIMSM_INLINE void prefetch(std::size_t index) const {
    [[maybe_unused]] const auto* first = reinterpret_cast<const std::byte*>(&at<const T>(index));
#ifdef __CUDACC__
    constexpr int kFetchedBytes = 64;
    OPTIMSM_UNROLL
    for (int offset = 0; offset < sizeof(T); offset += kFetchedBytes) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(first + offset));
    }
#endif
  }
};

}  // namespace optimsm::gpu
