#pragma once

// Owners of memory that tells of the scalars, which they wipe before they let it go. scrub.hpp does
// the same for the stack.

#include <cstddef>
#include <cstring>
#include <deque>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace optimsm {

/// Zeroes the values, even if nothing reads them again.
template <class T>
void wipe(std::span<T> values) noexcept {
  if (!values.empty()) explicit_bzero(values.data(), values.size_bytes());
}

/// A struct or an array that is wiped when it is destroyed, wherever it lies. So is each copy.
template <class T>
struct Secret : T {
  static_assert(std::is_trivially_copyable_v<T>);

  Secret(const T& value = {}) : T(value) {}
  Secret(const Secret&) = default;
  Secret& operator=(const Secret&) = default;
  ~Secret() { wipe(std::span(static_cast<T*>(this), 1)); }
};

/// Wipes each block that a container gives back, also one that it has outgrown.
template <class T>
struct SecretAllocator {
  using value_type = T;

  SecretAllocator() = default;
  template <class Other>
  SecretAllocator(const SecretAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }

  void deallocate(T* block, std::size_t count) noexcept {
    wipe(std::as_writable_bytes(std::span(block, count)));
    std::allocator<T>().deallocate(block, count);
  }

  bool operator==(const SecretAllocator&) const = default;
};

template <class T>
using SecretVector = std::vector<T, SecretAllocator<T>>;

template <class T>
using SecretDeque = std::deque<T, SecretAllocator<T>>;

}  // namespace optimsm
