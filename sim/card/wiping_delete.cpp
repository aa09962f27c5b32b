// A board holds scalars, digits and buckets in its streams, on its kernels' stacks and in objects
// that Verilator allocates. So its library wipes every object that it frees. exports.map keeps
// these definitions from replacing those of the process.

#include <cstddef>
#include <cstring>
#include <new>

// The forms with no size stay the process's own, so either side may free what the other allocated.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsized-deallocation"
#endif

void operator delete(void* object, std::size_t bytes) noexcept {
  if (object != nullptr) explicit_bzero(object, bytes);
  ::operator delete(object);
}

void operator delete(void* object, std::size_t bytes, std::align_val_t alignment) noexcept {
  if (object != nullptr) explicit_bzero(object, bytes);
  ::operator delete(object, alignment);
}
