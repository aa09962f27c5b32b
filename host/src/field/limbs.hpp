#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

// Defining OPTIMSM_PORTABLE builds on x86-64 the code that every other processor runs.
#if defined(__x86_64__) && !defined(OPTIMSM_PORTABLE)
#define OPTIMSM_X86_64
#ifdef __clang__
#include <x86intrin.h>
#else
#include <x86gprintrin.h>  // the vector intrinsics would double the time to compile a small file
#endif
#endif

namespace optimsm {

using Limb = std::uint64_t;
__extension__ using DoubleLimb = unsigned __int128;
inline constexpr unsigned kLimbBits = 64;

/// An unsigned integer, lowest limb first.
template <std::size_t N>
using Limbs = std::array<Limb, N>;

/// An odd p below 2^(64 N - 1). The assembly relies on the order of the members.
template <std::size_t N>
struct Modulus {
  Limbs<N> value;
  Limb negated_inverse;  // -1/p modulo 2^64
};

constexpr Limb low(DoubleLimb value) { return static_cast<Limb>(value); }
constexpr Limb high(DoubleLimb value) { return static_cast<Limb>(value >> kLimbBits); }

/// out = a + b. Returns the carry. `out` may be an operand.
template <std::size_t N>
[[gnu::always_inline]] inline unsigned add(Limbs<N>& out, const Limbs<N>& a, const Limbs<N>& b) {
  unsigned char carry = 0;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < N; ++i) {
#ifdef OPTIMSM_X86_64
    unsigned long long sum = 0;
    carry = _addcarry_u64(carry, a[i], b[i], &sum);
#else
    const DoubleLimb sum = DoubleLimb{a[i]} + b[i] + carry;
    carry = static_cast<unsigned char>(high(sum));
#endif
    out[i] = low(sum);
  }
  return carry;
}

/// out = a - b. Returns the borrow. `out` may be an operand.
template <std::size_t N>
[[gnu::always_inline]] inline unsigned subtract(Limbs<N>& out, const Limbs<N>& a,
                                                const Limbs<N>& b) {
  unsigned char borrow = 0;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < N; ++i) {
#ifdef OPTIMSM_X86_64
    unsigned long long difference = 0;
    borrow = _subborrow_u64(borrow, a[i], b[i], &difference);
#else
    const DoubleLimb difference = DoubleLimb{a[i]} - b[i] - borrow;
    borrow = static_cast<unsigned char>(high(difference) & 1);
#endif
    out[i] = low(difference);
  }
  return borrow;
}

template <std::size_t N, std::size_t M>
Limbs<N + M> full_product(const Limbs<N>& a, const Limbs<M>& b) {
  Limbs<N + M> product{};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < M; ++i) {
    Limb carry = 0;
#pragma GCC unroll 4
    for (std::size_t j = 0; j < N; ++j) {
      const DoubleLimb sum = DoubleLimb{a[j]} * b[i] + product[i + j] + carry;
      product[i + j] = low(sum);
      carry = high(sum);
    }
    product[i + N] = carry;
  }
  return product;
}

template <std::size_t N>
constexpr bool less(const Limbs<N>& a, const Limbs<N>& b) {
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

constexpr bool all_zero(std::span<const Limb> limbs) {
  return std::ranges::all_of(limbs, [](Limb limb) { return limb == 0; });
}

constexpr unsigned bit_length(std::span<const Limb> value) {
  for (auto i = static_cast<unsigned>(value.size()); i-- > 0;) {
    if (value[i] != 0) return (i + 1) * kLimbBits - std::countl_zero(value[i]);
  }
  return 0;
}

/// The 64 bits from `position` up, with zeros beyond the last limb.
constexpr Limb bits_from(std::span<const Limb> value, std::size_t position) {
  const auto limb = [&](std::size_t i) { return i < value.size() ? value[i] : 0; };
  const std::size_t index = position / kLimbBits;
  return low((DoubleLimb{limb(index + 1)} << kLimbBits | limb(index)) >> position % kLimbBits);
}

/// Element `index` of an array of N-limb integers.
template <std::size_t N>
Limbs<N> load_limbs(std::span<const Limb> limbs, std::size_t index = 0) {
  Limbs<N> value;
  std::copy_n(limbs.subspan(index * N, N).begin(), N, value.begin());
  return value;
}

template <std::size_t N>
void store_limbs(const Limbs<N>& value, std::span<Limb> limbs, std::size_t index = 0) {
  std::ranges::copy(value, limbs.subspan(index * N, N).begin());
}

}  // namespace optimsm
