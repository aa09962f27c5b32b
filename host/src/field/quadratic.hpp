#pragma once

namespace optimsm {

/// c0 + c1 u with u^2 = -1, where `F` is a prime field or lanes of one. Always fully reduced, since
/// BN254 has too few spare bits for a sum of two products of anything larger.
template <class F>
struct Quadratic {
  F c0, c1;

  void set_sum(const Quadratic& a, const Quadratic& b) {
    c0.set_sum(a.c0, b.c0);
    c1.set_sum(a.c1, b.c1);
  }

  void set_difference(const Quadratic& a, const Quadratic& b) {
    c0.set_difference(a.c0, b.c0);
    c1.set_difference(a.c1, b.c1);
  }

  /// Four products with two reductions cost as much as Karatsuba's three with three, and need none
  /// of its additions.
  [[gnu::noinline]] void set_product(const Quadratic& a, const Quadratic& b) {
    static constexpr F kZero{};
    typename F::Factor negated;
    negated.set_difference(kZero, b.c1);
    F real;
    real.set_dot(a.c0, b.c0, a.c1, negated);
    c1.set_dot(a.c0, b.c1, a.c1, b.c0);
    c0 = real;
  }

  [[gnu::noinline]] void set_square(const Quadratic& a) {
    typename F::Factor sum, difference, twice;
    sum.set_sum(a.c0, a.c1);
    difference.set_difference(a.c0, a.c1);
    twice.set_sum(a.c0, a.c0);
    c1.set_product(twice, a.c1);
    c0.set_product(sum, difference);
  }
};

}  // namespace optimsm
