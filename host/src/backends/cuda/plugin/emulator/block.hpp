#pragma once

#include <ucontext.h>

#include <array>
#include <csetjmp>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>

#include "kernels/dialect.hpp"
#include "support/secret.hpp"

namespace optimsm::gpu::emulator {

/// Runs the threads of a block as coroutines, so that they can meet at barriers and in warps.
class Block {
 public:
  enum class Access : std::uint8_t { kRead, kWrite, kAtomic };
  enum class Wait : std::uint8_t { kNone, kBarrier, kShuffle, kMatrices, kFinished };

  /// The registers that a thread gives to an operation of its warp. The results replace the first.
  using Operands = std::array<Word, 10>;

  /// `resuming` is called with a thread's index each time that it is about to go on.
  Block(unsigned threads, std::size_t shared_bytes, std::function<void()> body,
        std::function<void(unsigned)> resuming);
  ~Block();

  /// Runs one block, with junk in its shared memory. The order of its threads follows from
  /// `stride`, which is coprime to their number. Gives the work of each.
  SecretVector<Work> run(std::uint64_t stride);

  // The rest is for the running thread.

  static Block& current();

  /// Throws Fault if another thread has used the word since the last barrier, in a way that races.
  Word& shared(Word index, Access access);

  Operands wait(Wait reason, const Operands& operands = {});

 private:
  struct Fiber {
    std::jmp_buf place;
    ucontext_t start;
    bool started = false;
    Wait wait = Wait::kNone;
    Operands operands{};
    Work work;
  };

  /// Whole pages, of any size that Linux uses.
  struct alignas(64 << 10) Stack {
    std::array<std::byte, std::size_t{128} << 10> bytes;
  };

  struct SharedWord {
    Word value;
    std::uint64_t epoch;
    unsigned user;  // or kSeveral
    Access access;  // a write, if it has been used in two ways
  };

  static void enter();
  static bool meet(std::span<Fiber> warp);
  void resume(unsigned thread);

  std::function<void()> body_;
  std::function<void(unsigned)> resuming_;
  SecretVector<Fiber> fibers_;
  std::unique_ptr<Stack[]> stacks_;
  SecretVector<SharedWord> shared_;
  std::uint64_t epoch_ = 0;  // counts barriers
  unsigned running_ = 0;
  std::jmp_buf scheduler_{};
  std::exception_ptr failure_;
};

}  // namespace optimsm::gpu::emulator
