#include "support/scrub.hpp"

#include <alloca.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace optimsm {
namespace {

/// More than the deepest work takes, with a signal's frame below it.
constexpr std::size_t kScrubbedBytes = std::size_t{64} << 10;

/// The end of a small stack stays free for a signal that arrives during the wiping.
constexpr std::size_t kSignalBytes = std::size_t{8} << 10;

/// The lowest address of this thread's stack, or 0 if the system does not say.
std::uintptr_t stack_limit() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return std::bit_cast<std::uintptr_t>(lowest);
}

/// A signal or the dynamic linker would save them on the stack again, and a core dump has them.
[[gnu::noinline, gnu::zero_call_used_regs("all")]] void wipe_registers() {
  asm volatile("");  // or the call would be dropped, as having no effect
#ifdef __x86_64__
  // The attribute knows only of the registers that this file is compiled for.
  if (__builtin_cpu_supports("avx")) asm volatile("vzeroall");
  if (__builtin_cpu_supports("avx512f")) {
    asm volatile(
        ".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
        "vpxord %zmm\\n, %zmm\\n, %zmm\\n\n"
        ".endr");
  }
#endif
}

[[gnu::noinline, gnu::no_sanitize_address]] void wipe_stack() {
  thread_local const std::uintptr_t limit = stack_limit();
  // A coroutine's stack lies elsewhere. If it lies lower, this wraps around and bounds nothing.
  const std::size_t room = std::bit_cast<std::uintptr_t>(__builtin_frame_address(0)) - limit;
  const std::size_t bytes = std::min(kScrubbedBytes, room - std::min(room, kSignalBytes));
  explicit_bzero(alloca(bytes), bytes);
}

/// Keeps the work's frames below that of wipe_stack(), which cannot wipe itself.
[[gnu::noinline, gnu::no_sanitize_address]] void call_lower(const std::function<void()>& work) {
  std::array<std::byte, 256> margin;
  work();
  explicit_bzero(margin.data(), margin.size());
}

struct Scrub {
  ~Scrub() {
    wipe_registers();
    wipe_stack();
  }
};

}  // namespace

void scrubbed(const std::function<void()>& work) {
  const Scrub scrub;
  call_lower(work);
}

}  // namespace optimsm
