// Threads change by _longjmp, since swapcontext makes a system call each time. The fortified
// version refuses to jump to another stack.
#undef _FORTIFY_SOURCE

#include "block.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "device.hpp"

namespace optimsm::gpu::emulator {
namespace {

constexpr unsigned kLanes = 32;
constexpr unsigned kSeveral = ~0U;

constinit thread_local Block* running_block = nullptr;

using Warp = std::array<Block::Operands, kLanes>;

/// The operands are the value and the mask of the lane to take it from.
void shuffle(Warp& warp) {
  const Warp given = warp;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    warp[lane][0] = given[(lane ^ given[lane][1]) % kLanes][0];
  }
}

/// mma.m16n8k32 on unsigned bytes, with the operands c, a and b. The rows and columns are those of
/// NVIDIA's PTX ISA, in "Matrix Fragments for mma.m16n8k32".
void multiply(Warp& warp) {
  std::array<std::array<std::uint8_t, 32>, 16> a{};  // by row
  std::array<std::array<std::uint8_t, 32>, 8> b{};   // by column
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const unsigned group = lane >> 2;
    const unsigned in_group = lane % 4;
    // Each register holds the elements i to i + 3, which are neighbours.
    for (unsigned i = 0; i < 16; i += 4) {
      const unsigned row = i < 4 || (8 <= i && i < 12) ? group : group + 8;
      std::memcpy(&a[row][in_group * 4 + (i < 8 ? 0 : 16)], &warp[lane][4 + i / 4], sizeof(Word));
    }
    for (unsigned i = 0; i < 8; i += 4) {
      std::memcpy(&b[group][in_group * 4 + (i < 4 ? 0 : 16)], &warp[lane][8 + i / 4], sizeof(Word));
    }
  }
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    for (unsigned i = 0; i < 4; ++i) {
      const auto& row = a[i < 2 ? lane >> 2 : (lane >> 2) + 8];
      const auto& column = b[lane % 4 * 2 + (i & 1)];
      int sum = 0;
      for (unsigned k = 0; k < row.size(); ++k) sum += row[k] * column[k];
      warp[lane][i] += sum;
    }
  }
}

}  // namespace

Block::Block(unsigned threads, std::size_t shared_bytes, std::function<void()> body,
             std::function<void(unsigned)> resuming)
    : body_(std::move(body)),
      resuming_(std::move(resuming)),
      fibers_(threads),
      stacks_(std::make_unique_for_overwrite<Stack[]>(threads)),
      shared_(shared_bytes / sizeof(Word)) {
  require(threads % kLanes == 0, "a block that is not whole warps");
}

// Dropping the stacks' pages zeroes them, and does not touch the many that were never used.
Block::~Block() {
  const std::span stacks(stacks_.get(), fibers_.size());
  if (madvise(stacks.data(), stacks.size_bytes(), MADV_DONTNEED) != 0) wipe(stacks);
}

SecretVector<Work> Block::run(std::uint64_t stride) {
  const auto all_wait = [&](Wait reason) {
    return std::ranges::all_of(fibers_, [&](const Fiber& fiber) { return fiber.wait == reason; });
  };
  const auto release = [&] {
    for (Fiber& fiber : fibers_) fiber.wait = Wait::kNone;
    ++epoch_;
  };
  for (SharedWord& word : shared_) std::memset(&word.value, static_cast<int>(kJunk), sizeof(Word));
  for (Fiber& fiber : fibers_) fiber.work = {};
  for (release(); !all_wait(Wait::kFinished);) {
    for (std::size_t turn = 1; turn <= fibers_.size(); ++turn) {
      const auto thread = static_cast<unsigned>(turn * stride % fibers_.size());
      if (fibers_[thread].wait == Wait::kNone) resume(thread);
      if (failure_) std::rethrow_exception(failure_);
    }
    bool met = false;
    for (std::size_t first = 0; first < fibers_.size(); first += kLanes) {
      met |= meet(std::span(fibers_).subspan(first, kLanes));
    }
    if (met || all_wait(Wait::kFinished)) continue;
    require(all_wait(Wait::kBarrier), "only some threads of a block or a warp came to a meeting");
    release();
  }
  SecretVector<Work> done(fibers_.size());
  std::ranges::transform(fibers_, done.begin(), &Fiber::work);
  return done;
}

bool Block::meet(std::span<Fiber> warp) {
  const Wait reason = warp.front().wait;
  if (reason != Wait::kShuffle && reason != Wait::kMatrices) return false;
  if (std::ranges::count(warp, reason, &Fiber::wait) != kLanes) return false;
  Warp operands;
  std::ranges::transform(warp, operands.begin(), &Fiber::operands);
  (reason == Wait::kShuffle ? shuffle : multiply)(operands);
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    warp[lane].operands = operands[lane];
    warp[lane].wait = Wait::kNone;
  }
  return true;
}

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp): no frame is skipped, as each stack is kept
[[gnu::noinline]] void Block::resume(unsigned thread) {
  running_block = this;
  running_ = thread;
  resuming_(thread);
  thread_work = fibers_[thread].work;
  if (_setjmp(scheduler_) != 0) {
    running_block = nullptr;
    return;
  }
  Fiber& fiber = fibers_[running_];
  if (std::exchange(fiber.started, true)) _longjmp(fiber.place, 1);
  getcontext(&fiber.start);
  fiber.start.uc_stack.ss_sp = &stacks_[running_];
  fiber.start.uc_stack.ss_size = sizeof(Stack);
  makecontext(&fiber.start, enter, 0);
  setcontext(&fiber.start);
}

[[gnu::noinline]] Block::Operands Block::wait(Wait reason, const Operands& operands) {
  Fiber& fiber = fibers_[running_];
  fiber.wait = reason;
  fiber.operands = operands;
  fiber.work = thread_work;
  if (_setjmp(fiber.place) == 0) _longjmp(scheduler_, 1);
  return fibers_[running_].operands;
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

/// A fiber serves the same thread of every block.
void Block::enter() {
  for (Block& block = current();; block.wait(Wait::kFinished)) {
    try {
      block.body_();
    } catch (const std::exception&) {
      block.failure_ = std::current_exception();
    }
  }
}

Block& Block::current() {
  require(running_block != nullptr,
          "threads can work together only in a launch with shared memory");
  return *running_block;
}

Word& Block::shared(Word index, Access access) {
  require(index < shared_.size(), "an index beyond the end of shared memory");
  SharedWord& word = shared_[index];
  if (word.epoch != epoch_) {
    word = {word.value, epoch_, running_, access};
  } else if (word.user == running_) {
    if (word.access != access) word.access = Access::kWrite;
  } else {
    require(word.access == access && access != Access::kWrite,
            "two threads of a block race for a word of shared memory");
    word.user = kSeveral;
  }
  return word.value;
}

Word shared_load(Word index) { return Block::current().shared(index, Block::Access::kRead); }

void shared_store(Word index, Word value) {
  Block::current().shared(index, Block::Access::kWrite) = value;
}

Word shared_fetch_add(Word index, Word value) {
  return atomicAdd(&Block::current().shared(index, Block::Access::kAtomic), value);
}

void multiply_matrices(Word (&d)[4], const Word (&a)[4], const Word (&b)[2]) {
  const Block::Operands given{d[0], d[1], d[2], d[3], a[0], a[1], a[2], a[3], b[0], b[1]};
  std::copy_n(Block::current().wait(Block::Wait::kMatrices, given).begin(), 4, d);
}

}  // namespace optimsm::gpu::emulator

using optimsm::gpu::emulator::Block;

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
void __syncthreads() { Block::current().wait(Block::Wait::kBarrier); }

unsigned __shfl_xor_sync(unsigned members, unsigned value, int mask) {
  optimsm::gpu::emulator::require(members == ~0U, "a shuffle among a part of a warp");
  return Block::current().wait(Block::Wait::kShuffle, {value, static_cast<unsigned>(mask)})[0];
}
// NOLINTEND(bugprone-reserved-identifier)
