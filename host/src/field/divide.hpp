#pragma once

#include <utility>

#include "field/limbs.hpp"

namespace optimsm {

// Division modulo p by the "divsteps" of Bernstein and Yang, in variable time. The next 62 steps
// depend on the low 62 bits alone, so they run on single words and are then applied as a matrix.
namespace divsteps {

__extension__ using SignedDoubleLimb = __int128;
inline constexpr unsigned kSteps = 62;
inline constexpr Limb kMask = (Limb{1} << kSteps) - 1;

/// A signed integer in base 2^62. Only the last digit is signed, or wider.
template <std::size_t L>
using Digits = std::array<std::int64_t, L>;

/// Takes (f, g) to 2^62 times their values after 62 steps. A row's magnitudes sum to at most 2^62.
struct Transition {
  std::int64_t ff = 1, fg = 0, gf = 0, gg = 1;
};

/// The matrix of the next 62 steps, from the low limbs of f and g. `f` is odd. `delta` says how
/// much longer f is believed to be than g.
inline Transition next_transition(int& delta, Limb f, Limb g) {
  Transition t;
  for (int left = kSteps;;) {
    const int zeros = std::countr_zero(g | Limb{1} << left);
    g >>= zeros;
    t.ff <<= zeros;
    t.fg <<= zeros;
    delta += zeros;
    left -= zeros;
    if (left == 0) return t;
    if (delta > 0) {
      delta = -delta;
      f = std::exchange(g, -f);
      t = {t.gf, t.gg, -t.ff, -t.fg};
    }
    // No swap can come in the next 1 - delta steps, so one multiple of f clears as many bits of g.
    constexpr int kInverseBits = 6;  // f (f^2 - 2) is -1/f modulo 2^6
    const int bits = std::min({1 - delta, left, kInverseBits});
    const Limb multiple = g * f * (f * f - 2) & ((Limb{1} << bits) - 1);
    g += multiple * f;
    t.gf += static_cast<std::int64_t>(multiple) * t.ff;
    t.gg += static_cast<std::int64_t>(multiple) * t.fg;
  }
}

/// The sum of three multiples, divided by 2^62, which must divide it.
template <std::size_t L>
[[gnu::always_inline]] inline Digits<L> combine(std::int64_t i, const Digits<L>& a, std::int64_t j,
                                                const Digits<L>& b, std::int64_t k,
                                                const Digits<L>& c) {
  Digits<L> out;
  SignedDoubleLimb sum = 0;
#pragma GCC unroll 16
  for (std::size_t n = 0; n < L; ++n) {
    sum += SignedDoubleLimb{i} * a[n] + SignedDoubleLimb{j} * b[n] + SignedDoubleLimb{k} * c[n];
    if (n > 0) out[n - 1] = static_cast<std::int64_t>(static_cast<Limb>(sum) & kMask);
    sum >>= kSteps;
  }
  out[L - 1] = static_cast<std::int64_t>(sum);
  return out;
}

template <std::size_t N>
Digits<N + 1> to_digits(const Limbs<N>& value) {
  Digits<N + 1> digits;
  for (std::size_t i = 0; i <= N; ++i) {
    digits[i] = static_cast<std::int64_t>(bits_from(value, i * kSteps) & kMask);
  }
  return digits;
}

/// The same integer in limbs. It is not negative, and fits them.
template <std::size_t N>
Limbs<N> from_digits(const Digits<N + 1>& digits) {
  Limbs<N> value;
  for (std::size_t i = 0; i < N; ++i) {
    const std::size_t used = i * (kLimbBits - kSteps);
    value[i] = static_cast<Limb>(digits[i]) >> used | static_cast<Limb>(digits[i + 1])
                                                          << (kSteps - used);
  }
  return value;
}

}  // namespace divsteps

/// numerator / denominator modulo the prime p, all below p. Zero if the denominator is.
template <std::size_t N>
Limbs<N> divide(const Limbs<N>& numerator, const Limbs<N>& denominator, const Modulus<N>& modulus) {
  using divsteps::combine;
  using Digits = divsteps::Digits<N + 1>;
  const Digits p = divsteps::to_digits(modulus.value);

  // The multiple of p that makes the sum divisible is at most 2^61, so a result outgrows its
  // operands by at most p/2.
  const auto combine_modulo = [&](std::int64_t i, const Digits& a, std::int64_t j,
                                  const Digits& b) {
    const Limb lowest = static_cast<Limb>(i) * static_cast<Limb>(a[0]) +
                        static_cast<Limb>(j) * static_cast<Limb>(b[0]);
    const auto multiple = static_cast<std::int64_t>(lowest * modulus.negated_inverse << 2) >> 2;
    return combine(i, a, j, b, multiple, p);
  };

  // Throughout, d = f q and e = g q modulo p, where q is the quotient. In the end f is 1 or -1.
  Digits f = p;
  Digits g = divsteps::to_digits(denominator);
  Digits d{};
  Digits e = divsteps::to_digits(numerator);
  for (int delta = 1; g != Digits{};) {
    const auto t =
        divsteps::next_transition(delta, static_cast<Limb>(f[0]), static_cast<Limb>(g[0]));
    g = combine(t.gf, std::exchange(f, combine(t.ff, f, t.fg, g, 0, p)), t.gg, g, 0, p);
    e = combine_modulo(t.gf, std::exchange(d, combine_modulo(t.ff, d, t.fg, e)), t.gg, e);
  }

  constexpr std::int64_t kOne = std::int64_t{1} << divsteps::kSteps;
  d = combine(f[N] < 0 ? -kOne : kOne, d, 0, p, 0, p);
  while (d[N] >= 0) d = combine(kOne, d, 0, p, -kOne, p);
  while (d[N] < 0) d = combine(kOne, d, 0, p, kOne, p);
  return divsteps::from_digits<N>(d);
}

}  // namespace optimsm
