#pragma once

#include "field/field.hpp"

namespace optimsm::poly {

/// The arithmetic of KernelsIn on one plain integer at a time, for any field and processor.
///
/// A *fresh* value is below 2p if the limbs have room for 4p, and otherwise below p. Every function
/// takes the sum or the difference of two.
template <class P>
struct ScalarMath {
  using Fr = Field<P>;
  using Value = Limbs<P::kLimbs>;

  static constexpr std::size_t kWidth = 1;
  static constexpr unsigned kRoom = 2;

  /// A constant w, as w 2^(64 (j + 2)) modulo p in row j.
  using Multiplier = std::array<Value, P::kLimbs>;
  using Multipliers = Multiplier;

  static Multiplier multiplier(const Fr& constant) {
    const Fr base = Fr::from_integer({0, 1});
    Fr row = Fr::from_montgomery(constant.to_integer()) * base;
    Multiplier rows;
    for (Value& limbs : rows) limbs = (row = row * base).limbs;
    return rows;
  }

  static void set_lane(Value& out, std::size_t /*lane*/, const Fr& x) { out = x.to_integer(); }
  static void set_lane(Multipliers& out, std::size_t /*lane*/, const Fr& w) { out = multiplier(w); }

  /// What product() divides by.
  static Fr radix() { return Fr::from_integer(P::kOne); }

  [[gnu::always_inline]] static void set(Value& out, const Value& value) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < P::kLimbs; ++i) out[i] = value[i];
  }

  static void load(Value& out, const std::array<Fr*, 1>& places) { out = places[0]->limbs; }

  [[gnu::always_inline]] static void store(const std::array<Fr*, 1>& places, const Value& value) {
    set(places[0]->limbs, value);
  }

  /// Makes `lower` and `upper` the sum and the difference of `lower` and a fresh term.
  [[gnu::always_inline]] static void cross(Value& lower, Value& upper, const Value& term) {
    const Value difference = subtract(lower, term);
    add(lower, lower, term);
    set(upper, difference);
  }

  /// a - b, plus a multiple of p that keeps it from being negative. `b` is fresh.
  [[gnu::always_inline]] static Value subtract(const Value& a, const Value& b) {
    Value difference;
    optimsm::subtract(difference, kFresh, b);
    add(difference, difference, a);
    return difference;
  }

  /// x w, which is fresh. The sum of each limb times its row is x w 2^128, and two of Montgomery's
  /// steps take it below 2p, where product() takes one for each limb.
  [[gnu::always_inline]] static Value times(const Value& x, const Multiplier& w) {
#ifdef OPTIMSM_X86_64
    if constexpr (P::kLimbs == 4) {
      if (kHasAdx) return freshened(times_by<add_row_adx>(x, w));
    }
#endif
    return freshened(times_by<add_row>(x, w));
  }

  /// a b / radix(), which is fresh.
  [[gnu::always_inline]] static Value product(const Value& a, const Value& b) {
    Value result;
    multiply_montgomery(result, shrunk(a), shrunk(b), P::kModulus);
    return freshened(result);
  }

  [[gnu::always_inline]] static Value shrunk(const Value& x) { return below(x, kFresh); }

  /// The same residue, below p.
  static Value reduced(const Value& x) { return below(shrunk(x), P::kModulus.value); }

 private:
  using Sum = Limbs<P::kLimbs + 2>;

  static constexpr Value kFresh = [] {
    Value bound = P::kModulus.value;
    for (std::size_t i = P::kLimbs; kHasTwoSpareBits<P> && i-- > 0;) {
      bound[i] = bound[i] << 1 | (i > 0 ? bound[i - 1] >> (kLimbBits - 1) : 0);
    }
    return bound;
  }();

  /// Takes `x` from below twice the bound to below the bound. It uses a mask, since a branch would
  /// be mispredicted.
  [[gnu::always_inline]] static Value below(const Value& x, const Value& bound) {
    Value result;
    const Limb mask = -Limb{optimsm::subtract(result, x, bound)};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < P::kLimbs; ++i) result[i] ^= (result[i] ^ x[i]) & mask;
    return result;
  }

  /// The same residue as a fresh value. `x` is below 2p.
  [[gnu::always_inline]] static Value freshened(const Value& x) {
    return kHasTwoSpareBits<P> ? x : shrunk(x);
  }

  template <void (*kAddRow)(Sum&, Limb, const Value&)>
  [[gnu::always_inline]] static Value times_by(const Value& x, const Multiplier& w) {
    Sum sum{};
#pragma GCC unroll 16
    for (std::size_t j = 0; j < P::kLimbs; ++j) kAddRow(sum, x[j], w[j]);
#pragma GCC unroll 2
    for (int step = 0; step < 2; ++step) {
      kAddRow(sum, sum[0] * P::kModulus.negated_inverse, P::kModulus.value);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = i + 1 < sum.size() ? sum[i + 1] : 0;
    }
    Value result;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < P::kLimbs; ++i) result[i] = sum[i];
    return result;
  }

  /// sum += factor row.
  [[gnu::always_inline]] static void add_row(Sum& sum, Limb factor, const Value& row) {
    DoubleLimb column = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < sum.size(); ++i) {
      column = DoubleLimb{factor} * (i < P::kLimbs ? row[i] : 0) + sum[i] + high(column);
      sum[i] = low(column);
    }
  }

#ifdef OPTIMSM_X86_64
  /// The same for four limbs. The low and the high halves each carry through a flag of their own.
  [[gnu::always_inline]] static void add_row_adx(Sum& sum, Limb factor, const Value& row) {
    Limb lo = 0;
    Limb hi = 0;
    asm("xor %k[lo], %k[lo]\n"
        "mulx 0(%[row]), %[lo], %[hi]\n adox %[lo], %0\n adcx %[hi], %1\n"
        "mulx 8(%[row]), %[lo], %[hi]\n adox %[lo], %1\n adcx %[hi], %2\n"
        "mulx 16(%[row]), %[lo], %[hi]\n adox %[lo], %2\n adcx %[hi], %3\n"
        "mulx 24(%[row]), %[lo], %[hi]\n adox %[lo], %3\n"
        "mov $0, %k[lo]\n adcx %[lo], %[hi]\n adox %[hi], %4\n adox %[lo], %5"
        : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2]), "+&r"(sum[3]), "+&r"(sum[4]),
          "+&r"(sum[5]), [lo] "=&r"(lo), [hi] "=&r"(hi)
        : "d"(factor), [row] "r"(row.data()), "m"(row)
        : "cc");
  }
#endif
};

}  // namespace optimsm::poly
