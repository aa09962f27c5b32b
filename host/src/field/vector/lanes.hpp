#pragma once

// Field elements side by side in vector registers. This is compiled for one instruction set: see
// target.hpp for how to include it.

#include "field/vector/column_products.hpp"
#include "field/vector/row_products.hpp"

namespace optimsm {

/// All the arithmetic on digits. The vector unit `Unit` brings the vectors, a way to multiply
/// digits, and transposition.
template <class Unit, class P>
using LaneDigits = std::conditional_t<requires { typename Unit::Column; }, ColumnProducts<Unit, P>,
                                      RowProducts<Unit, P>>;

template <class Unit, class F>
struct Lanes;

/// What Unreduced is to Field: values below 2p, which are good as factors.
template <class Unit, class P>
struct alignas(sizeof(typename Unit::Vector)) UnreducedLanes {
  using Math = LaneDigits<Unit, P>;

  typename Math::Digits digits;

  [[gnu::noinline]] void set_product(const UnreducedLanes& a, const UnreducedLanes& b) {
    Math::template product<Math::kExcess>(digits, a.digits, b.digits);
  }

  /// The product times a constant, which is cheaper, and as good where the constant cancels.
  [[gnu::noinline]] void set_scaled_product(const UnreducedLanes& a, const UnreducedLanes& b) {
    Math::template product<0>(digits, a.digits, b.digits);
  }

  [[gnu::noinline]] void set_square(const UnreducedLanes& a) { Math::square(digits, a.digits); }

  [[gnu::noinline]] void set_sum(const Lanes<Unit, Field<P>>& a, const Lanes<Unit, Field<P>>& b) {
    typename Math::Digits sum;
    OPTIMSM_UNROLL for (unsigned i = 0; i < Math::kCount; ++i) sum[i] = a.digits[i] + b.digits[i];
    digits = Math::difference(sum, {}, 0);
  }

  [[gnu::noinline]] void set_difference(const Lanes<Unit, Field<P>>& a,
                                        const Lanes<Unit, Field<P>>& b) {
    digits = Math::difference(a.digits, b.digits, 1);
  }
};

/// Unit::kWidth values of Field<P>, with its operations on all of them at once.
template <class Unit, class P>
struct Lanes<Unit, Field<P>> : UnreducedLanes<Unit, P> {
  using Element = Field<P>;
  using Loose = UnreducedLanes<Unit, P>;
  using Factor = std::conditional_t<kHasTwoSpareBits<P>, Loose, Lanes>;
  using Math = LaneDigits<Unit, P>;
  using Loose::digits;
  using Mode = typename Unit::Mode;
  static constexpr std::size_t kWidth = Unit::kWidth;

  /// places[lane] is the address of that lane's element.
  template <class Places = std::array<Field<P>*, kWidth>>
  [[gnu::noinline]] void load(const Places& places) {
    Math::load(digits, places);
  }

  /// Lanes with the same place must have the same value.
  template <class Places = std::array<Field<P>*, kWidth>>
  [[gnu::noinline]] void store(const Places& places) const {
    const Places where = places;  // which the stores cannot change
    Math::store(where, digits);
  }

  [[gnu::noinline]] void set_reduced(const Loose& a) { Math::wrap(digits, a.digits, {}, -1); }

  /// `a`, less one or two reduced values.
  template <class... Other>
  [[gnu::noinline]] void set_reduced(const Loose& a, const Lanes& less, const Other&... other) {
    static_assert(sizeof...(other) <= 1);
    typename Math::Digits sum;
    OPTIMSM_UNROLL for (unsigned i = 0; i < Math::kCount; ++i) {
      sum[i] = (less.digits[i] + ... + other.digits[i]);
    }
    if (!Math::reduce_difference(digits, a.digits, sum)) [[unlikely]]
      set_reduced(*this);
  }

  [[gnu::noinline]] void set_sum(const Lanes& a, const Lanes& b) {
    typename Math::Digits sum;
    OPTIMSM_UNROLL for (unsigned i = 0; i < Math::kCount; ++i) sum[i] = a.digits[i] + b.digits[i];
    Math::wrap(digits, sum, {}, -1);
  }

  [[gnu::noinline]] void set_difference(const Lanes& a, const Lanes& b) {
    Math::wrap(digits, a.digits, b.digits, 0);
  }

  void set_product(const Loose& a, const Loose& b) {
    Loose::set_product(a, b);
    set_reduced(*this);
  }

  void set_square(const Loose& a) {
    Loose::set_square(a);
    set_reduced(*this);
  }

  void set_scaled_product(const Loose& a, const Loose& b) {
    Loose::set_scaled_product(a, b);
    set_reduced(*this);
  }

  [[gnu::noinline]] void set_dot(const Loose& a, const Loose& b, const Loose& c, const Loose& d) {
    Math::dot(digits, a.digits, b.digits, c.digits, d.digits);
    set_reduced(*this);
  }
};

}  // namespace optimsm
