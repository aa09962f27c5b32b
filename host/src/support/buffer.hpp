#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace optimsm {

/// A secret is wiped before its memory is freed.
enum class Contents : std::uint8_t { kPublic, kSecret };

/// An array that starts uninitialised, so that each page is first touched by the thread that fills
/// it. A large one asks for huge pages, which spare random accesses most of their TLB misses.
template <class T>
class Buffer {
  static_assert(std::is_trivial_v<T>);

 public:
  explicit Buffer(std::size_t size, Contents contents = Contents::kPublic) : size_(size) {
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    constexpr std::size_t kCacheLine = 64;
    const std::size_t bytes = size * sizeof(T);
    const std::align_val_t alignment{bytes < kHugePage ? kCacheLine : kHugePage};
    data_ = {static_cast<T*>(::operator new(bytes, alignment)),
             Release{alignment, contents == Contents::kSecret ? bytes : 0}};
#ifdef MADV_HUGEPAGE
    if (bytes >= kHugePage) madvise(data_.get(), bytes, MADV_HUGEPAGE);
#endif
  }

  [[nodiscard]] std::span<T> span() const { return {data_.get(), size_}; }
  T& operator[](std::size_t index) const { return span()[index]; }

 private:
  struct Release {
    std::align_val_t alignment;
    std::size_t secret_bytes;

    void operator()(T* data) const {
      explicit_bzero(data, secret_bytes);
      ::operator delete(data, alignment);
    }
  };

  std::size_t size_;
  std::unique_ptr<T, Release> data_{nullptr, Release{}};
};

}  // namespace optimsm
