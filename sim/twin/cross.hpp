// What cross.cpp shares with the forms that it serves. Each of those defines the functions that are
// only declared here.
#pragma once

#include <array>
#include <cstdint>

#include "twin_curve.hpp"

namespace twin {

using Int128 = __int128;
using Uint128 = unsigned __int128;

// A sum of products, too wide for 128 bits. Its low bits are exact, and a rough sum of its high
// bits, which is off by far less than 2^127, tells how often they have wrapped around.
struct Wide {
  static constexpr int kRoughShift = 80;

  Uint128 wrapped;
  int64_t rough;

  static Wide product(Int128 a, Int128 b) {
    return {
        static_cast<Uint128>(a) * static_cast<Uint128>(b),
        static_cast<int64_t>(a >> kRoughShift / 2) * static_cast<int64_t>(b >> kRoughShift / 2)};
  }

  Wide operator+(const Wide& other) const { return {wrapped + other.wrapped, rough + other.rough}; }
  Wide operator-(const Wide& other) const { return {wrapped - other.wrapped, rough - other.rough}; }
  Wide operator*(int factor) const { return {wrapped * factor, rough * factor}; }

  // The exact bits from kRoughShift up.
  [[nodiscard]] int64_t high() const {
    const auto error = static_cast<Int128>(wrapped - (static_cast<Uint128>(rough) << kRoughShift));
    return rough + static_cast<int64_t>(error >> kRoughShift);
  }
};

// Values that are added place by place: the coefficients of an element, or the parts of a value.
template <class T, int kCount>
struct Tuple {
  std::array<T, kCount> at;

  Tuple operator+(const Tuple& other) const {
    Tuple sum;
#pragma GCC unroll 6
    for (int i = 0; i < kCount; ++i) sum.at[i] = at[i] + other.at[i];
    return sum;
  }

  Tuple operator-(const Tuple& other) const {
    Tuple difference;
#pragma GCC unroll 6
    for (int i = 0; i < kCount; ++i) difference.at[i] = at[i] - other.at[i];
    return difference;
  }

  Tuple operator*(int factor) const {
    Tuple multiple;
#pragma GCC unroll 6
    for (int i = 0; i < kCount; ++i) multiple.at[i] = at[i] * factor;
    return multiple;
  }
};

using Element = Tuple<Int128, kCoefficients>;
using Unreduced = Tuple<Wide, kCoefficients>;
using Axes = std::array<Element, 3>;

// The groups differ in their number of parts.
using G1 = Tuple<Unreduced, 1>;
using G2 = Tuple<Unreduced, 3>;

Axes unpack(const uint32_t* bits);
void pack(const Axes& axes, uint32_t* bits);
Unreduced multiply(const Element& left, const Element& right);
Element reduce(const Unreduced& value);
G1 times_alpha(const G1& e);
G2 times_alpha(const G2& e);
G1 times_beta(const G1& e);
G2 times_beta(const G2& e);

inline G2 times_g(const G2& e) { return {e.at[1], e.at[2], e.at[2] + e.at[1]}; }

}  // namespace twin
