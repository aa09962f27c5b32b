#include "support/scrub.hpp"

#include <alloca.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "support/divide_up.hpp"
#include "support/range.hpp"

namespace optimsm {
namespace {

/// More than the deepest work takes, with a signal's frame below it.
constexpr std::size_t kDeepestBytes = std::size_t{128} << 10;

/// So much of a stack is in use anyway, and is overwritten.
constexpr std::size_t kNearBytes = std::size_t{8} << 10;

/// The end of a small stack stays free for a signal that arrives during the wiping.
constexpr std::size_t kSignalBytes = std::size_t{8} << 10;

/// The addresses of this thread's stack, or none if the system does not say.
Range thread_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {std::bit_cast<std::uintptr_t>(lowest), std::bit_cast<std::uintptr_t>(lowest) + size};
}

/// Zeroes the far part of the stack below `frame` by dropping its pages, since overwriting them
/// would cost a new thread a fault for each. Gives the bytes that are left to overwrite.
std::size_t drop_far_stack(std::uintptr_t frame) {
  thread_local const Range stack = thread_stack();
  // Nothing says where a coroutine's stack ends.
  if (frame < stack.begin || frame >= stack.end) return kNearBytes;
  const std::size_t room = std::min(frame - stack.begin, kDeepestBytes);
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::uintptr_t begin = divide_up(frame - room, page) * page;
  const std::uintptr_t end = (frame - kNearBytes) / page * page;
  // ENOMEM only says that the main thread's stack has never grown so far. Locked pages stay.
  const bool dropped =
      begin < end &&
      (madvise(std::bit_cast<void*>(begin), end - begin, MADV_DONTNEED) == 0 || errno == ENOMEM);
  const std::size_t safe = room - std::min(room, kSignalBytes);
  return dropped ? std::min(frame - end, safe) : safe;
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
  const std::size_t bytes =
      drop_far_stack(std::bit_cast<std::uintptr_t>(__builtin_frame_address(0)));
  explicit_bzero(alloca(bytes), bytes);
}

/// Keeps the work's frames below that of wipe_stack(), which cannot wipe itself.
[[gnu::noinline, gnu::no_sanitize_address]] void call_lower(const std::function<void()>& work) {
  std::array<std::byte, 256> margin;
  work();
  explicit_bzero(margin.data(), margin.size());
}

constinit thread_local bool is_scrubbing = false;

struct Scrub {
  Scrub() { is_scrubbing = true; }
  ~Scrub() {
    is_scrubbing = false;
    wipe_registers();
    wipe_stack();
  }
};

}  // namespace

void scrubbed(const std::function<void()>& work) {
  if (is_scrubbing) {
    work();
    return;
  }
  const Scrub scrub;
  call_lower(work);
}

}  // namespace optimsm
