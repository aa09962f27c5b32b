// A row of a matrix times the witness. Real circuits are mostly made of zeros, ones and other small
// numbers, which take no multiplication in the field.

#pragma once

#include "field/field.hpp"

namespace optimsm::groth16 {

template <class P>
struct Coefficient {
  using Fr = Field<P>;

  /// Converts a coefficient from its form in a zkey. It must not be zero.
  static Coefficient of(const Fr& stored) {
    const auto small = [](const Fr& plain) {
      constexpr unsigned kSmallBits = 31;
      return bit_length(plain.limbs) <= kSmallBits ? static_cast<std::int64_t>(plain.limbs[0]) : 0;
    };
    const Fr plain = Fr::from_montgomery(Fr::from_montgomery(stored.to_integer()).to_integer());
    return {stored * Fr::from_montgomery({0, 1}), small(plain) - small(-plain)};
  }

  [[nodiscard]] Fr stored() const {
    Limbs<Fr::kLimbs> rest{};
    rest.back() = 1;
    return scaled * Fr::from_integer(rest);
  }

  Fr scaled;           // times 2^64, which WideSum's extra step of reduction takes out again
  std::int64_t small;  // the value if it has at most 31 bits, and otherwise zero
};

/// A sum of fewer than 2^32 products of a Coefficient::scaled and a plain value, reduced only once.
template <class P>
class WideSum {
  using Fr = Field<P>;
  static constexpr std::size_t kLimbs = P::kLimbs;

 public:
  template <std::size_t N>
  void add(const Fr& scaled, const Limbs<N>& value) {
    const auto product = full_product(scaled.limbs, value);
    decltype(sum_) widened{};
    std::ranges::copy(product, widened.begin());
    optimsm::add(sum_, sum_, widened);
  }

  /// The sum as a plain integer modulo p. With one more of Montgomery's steps than a product takes,
  /// any such sum comes below 2p.
  [[nodiscard]] Fr total() const {
    auto sum = sum_;
    Limb overflow = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i <= kLimbs; ++i) {
      const Limb multiple = sum[i] * P::kModulus.negated_inverse;
      DoubleLimb column = 0;
#pragma GCC unroll 16
      for (std::size_t j = 0; j < kLimbs; ++j) {
        column = DoubleLimb{multiple} * P::kModulus.value[j] + sum[i + j] + high(column);
        sum[i + j] = low(column);
      }
      column = DoubleLimb{sum[i + kLimbs]} + high(column) + overflow;
      sum[i + kLimbs] = low(column);
      overflow = high(column);
    }
    Limbs<kLimbs> rest;
    std::copy_n(sum.begin() + kLimbs + 1, kLimbs, rest.begin());
    return Fr::from_montgomery(rest) + Fr::zero();
  }

 private:
  Limbs<2 * kLimbs + 1> sum_{};
};

/// A term, by the numbers of its variable and of its coefficient.
struct Entry {
  std::uint32_t variable, coefficient;
};

/// Multiplies rows by a witness. Its values, and the results, are plain integers below r.
template <class P>
class RowSums {
  using Fr = Field<P>;
  __extension__ using Signed = __int128;

 public:
  RowSums(std::span<const Coefficient<P>> coefficients, std::span<const Limb> witness)
      : coefficients_(coefficients), witness_(witness) {}

  void prefetch(Entry entry) const { __builtin_prefetch(&value_of(entry)); }

  /// Sets `out` to the row times the witness. Each kind of term has a loop, which hands the rest of
  /// the row to the next one when it meets a term that it cannot take. This one takes small
  /// coefficients of values of one limb. Zero is among those, since a branch on a witness's bits
  /// would be mispredicted.
  [[gnu::always_inline]] void sum(Fr& out, std::span<const Entry> row) const {
    Signed total = 0;
    for (; !row.empty(); row = row.subspan(1)) {
      const std::int64_t small = coefficients_[row[0].coefficient].small;
      const Fr& value = value_of(row[0]);
      if (small == 0 || !is_one_limb(value)) break;
      total += Signed{small} * value.limbs[0];
    }
    const Limb sign = -Limb{total < 0};
    Limbs<P::kLimbs> extended;
    Limbs<P::kLimbs> correction;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < P::kLimbs; ++i) {
      extended[i] = i < 2 ? low(total >> i * kLimbBits) : sign;
      correction[i] = P::kModulus.value[i] & sign;
    }
    add(out.limbs, extended, correction);
    if (!row.empty()) add_units(out, row);
  }

 private:
  /// Adds the terms to `out`, without a product for as long as their coefficients are 1 or -1.
  [[gnu::always_inline]] void add_units(Fr& out, std::span<const Entry> row) const {
    for (; !row.empty(); row = row.subspan(1)) {
      const std::int64_t small = coefficients_[row[0].coefficient].small;
      if (small == 1) {
        out.set_sum(out, value_of(row[0]));
      } else if (small == -1) {
        out.set_difference(out, value_of(row[0]));
      } else {
        return add_products(out, row);
      }
    }
  }

  [[gnu::noinline]] void add_products(Fr& out, std::span<const Entry> row) const {
    WideSum<P> products;
    for (const Entry& entry : row) {
      const Coefficient<P>& coefficient = coefficients_[entry.coefficient];
      const Fr& value = value_of(entry);
      if (is_one_limb(value)) {
        products.add(coefficient.scaled, Limbs<1>{value.limbs[0]});
      } else if (coefficient.small == 1 || coefficient.small == -1) {
        add_units(out, {&entry, 1});
      } else {
        products.add(coefficient.scaled, value.limbs);
      }
    }
    out.set_sum(out, products.total());
  }

  [[gnu::always_inline]] static bool is_one_limb(const Fr& value) {
    Limb upper = 0;
#pragma GCC unroll 16
    for (std::size_t i = 1; i < P::kLimbs; ++i) upper |= value.limbs[i];
    return upper == 0;
  }

  [[nodiscard]] const Fr& value_of(Entry entry) const {
    return reinterpret_cast<const Fr&>(witness_[entry.variable * P::kLimbs]);
  }

  std::span<const Coefficient<P>> coefficients_;
  std::span<const Limb> witness_;
};

}  // namespace optimsm::groth16
