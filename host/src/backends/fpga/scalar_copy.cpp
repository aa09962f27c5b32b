#include "backends/fpga/scalar_copy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#ifdef OPTIMSM_X86_64
#include <emmintrin.h>
#endif

namespace optimsm::fpga {
namespace {

/// Four 32-bit pieces, which are half a scalar.
using Pieces [[gnu::vector_size(16)]] = std::uint32_t;
using Four = std::array<Pieces, 8>;  // scalars

/// Only the card reads the copy, so it goes past the caches, and its old contents are not fetched.
void store_pieces(Pieces pieces, std::byte* to) {
#ifdef OPTIMSM_X86_64
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), std::bit_cast<__m128i>(pieces));
#else
  std::memcpy(to, &pieces, sizeof pieces);
#endif
}

Pieces rotated(Pieces pieces, int bits) { return pieces << bits | pieces >> (32 - bits); }

/// The folds of four scalars. A fold rotates piece i by i bits, which is 4, 2 and 1 bits for the
/// bits of i. So three steps that each halve a scalar's pieces can rotate whole vectors alike.
Pieces folds(const Four& halves) {
  const auto of_one = [&](std::size_t at) { return halves[at] ^ rotated(halves[at + 1], 4); };
  const auto of_two = [&](std::size_t at) {
    const Pieces a = of_one(at);
    const Pieces b = of_one(at + 2);
    return Pieces{a[0], a[1], b[0], b[1]} ^ rotated(Pieces{a[2], a[3], b[2], b[3]}, 2);
  };
  const Pieces a = of_two(0);
  const Pieces b = of_two(4);
  return Pieces{a[0], a[2], b[0], b[2]} ^ rotated(Pieces{a[1], a[3], b[1], b[3]}, 1);
}

}  // namespace

[[gnu::flatten]] CopiedScalars copy_scalars(std::span<const Limb> from, std::byte* to,
                                            std::span<const Limb> next) {
  constexpr std::size_t kStep = 4 * kScalarLimbs;  // two cache lines
  Pieces sums{};
  Limb highest = 0;
  std::size_t at = 0;
  for (; at + kStep <= from.size(); at += kStep) {
    if (at + kStep <= next.size()) {
      __builtin_prefetch(&next[at]);
      __builtin_prefetch(&next[at + kStep / 2]);
    }
    const auto top = [&](std::size_t scalar) { return from[at + (scalar + 1) * kScalarLimbs - 1]; };
    highest = std::max(highest, std::max(std::max(top(0), top(1)), std::max(top(2), top(3))));
    // A load between the stores of one cache line could send that line to memory in parts.
    Four halves;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < halves.size(); ++i) {
      std::memcpy(&halves[i], &from[at + i * kScalarLimbs / 2], sizeof(Pieces));
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < halves.size(); ++i) {
      store_pieces(halves[i], to + at * sizeof(Limb) + i * sizeof(Pieces));
    }
    sums += folds(halves);
  }

  const std::span<const std::byte> rest = std::as_bytes(from.subspan(at));
  std::ranges::copy(rest, to + at * sizeof(Limb));
  for (; at < from.size(); at += kScalarLimbs) {
    highest = std::max(highest, from[at + kScalarLimbs - 1]);
  }
  return {sums[0] + sums[1] + sums[2] + sums[3] + checksum(rest, kScalarBytes), highest};
}

void publish_copies() {
#ifdef OPTIMSM_X86_64
  _mm_sfence();
#endif
}

}  // namespace optimsm::fpga
