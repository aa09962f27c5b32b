// The twins' arithmetic on polynomials in the seed. The form is redundant, so it must fold and
// divide just as rtl/seed does to give the same bits.

#include <array>
#include <cstdint>
#include <cstring>

#include "twin_curve.hpp"

namespace {

using Int128 = __int128;
using Uint128 = unsigned __int128;

// A sum of products, too wide for 128 bits. Its low bits are exact, and a rough sum of its high
// bits, which is off by far less than 2^127, tells how often they have wrapped around.
struct Wide {
  static constexpr int kRoughShift = 74;

  Uint128 wrapped = 0;
  int64_t rough = 0;

  static Wide product(int64_t a, int64_t b) {
    const Int128 exact = Int128{a} * b;
    return {static_cast<Uint128>(exact), static_cast<int64_t>(exact >> kRoughShift)};
  }

  Wide operator+(const Wide& other) const { return {wrapped + other.wrapped, rough + other.rough}; }
  Wide operator*(int factor) const { return {wrapped * factor, rough * factor}; }

  Int128 operator>>(int shift) const {
    const auto error = static_cast<Int128>(wrapped - (static_cast<Uint128>(rough) << kRoughShift));
    return Int128{rough} * (Int128{1} << (kRoughShift - shift)) + (error >> shift);
  }

  explicit operator uint64_t() const { return static_cast<uint64_t>(wrapped); }
};

using Coordinate = std::array<int64_t, kCoefficients>;
using Folded = std::array<Wide, kCoefficients>;

struct Point {
  Coordinate x, y, z;
};

// The sum of the products a[n] b[n], with the coefficients at both ends cancelled by multiples of
// E.
template <size_t kProducts>
[[gnu::noinline]] Folded fold(const std::array<Coordinate, kProducts>& a,
                              const std::array<Coordinate, kProducts>& b) {
  constexpr int kCount = 2 * kCoefficients - 1;
  constexpr int kQuotients = kCount - kCoefficients;
  std::array<Wide, kCount> c;
#pragma GCC unroll 11
  for (int k = 0; k < kCount; ++k) {
#pragma GCC unroll 6
    for (int i = 0; i < kCoefficients; ++i) {
      if (i > k || k - i >= kCoefficients) continue;
#pragma GCC unroll 2
      for (size_t n = 0; n < kProducts; ++n) c[k] = c[k] + Wide::product(a[n][i], b[n][k - i]);
    }
  }
#pragma GCC unroll 5
  for (int step = 0; step < kQuotients; ++step) {
    const bool below = step < kFoldedBelow;
    const int power = below ? step : kQuotients - 1 - (step - kFoldedBelow);
    const Wide quotient = c[below ? power : power + kCoefficients];
#pragma GCC unroll 7
    for (int i = 0; i <= kCoefficients; ++i) c[power + i] = c[power + i] + quotient * -kE[i];
  }
  Folded folded;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) folded[i] = c[kFoldedBelow + i];
  return folded;
}

int64_t signed_low(uint64_t value, int bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

// See rtl/seed/poly_divide.sv. Each round finds one more column of m and t.
template <int kShift, class Out, class In>
std::array<Out, kCoefficients> divide(const std::array<In, kCoefficients>& c) {
  // Bits above the columns that are known do not reach down into the next one.
  uint64_t m = 0;
  std::array<uint64_t, kCoefficients> t{};
#pragma GCC unroll 3
  for (int column = 0; column < kShift / kColumnBits; ++column) {
    m = static_cast<uint64_t>(c[0]) + (t[0] << kColumnBits);
#pragma GCC unroll 5
    for (int i = 1; i < kCoefficients; ++i) {
      t[i - 1] = static_cast<uint64_t>(c[i]) + (t[i] << kColumnBits) - kE[i] * m;
    }
    t.back() = -m;
  }

  const int64_t multiple = signed_low(m, kShift);
  int64_t given = 0;
  std::array<Out, kCoefficients> quotient;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) {
    const int64_t taken = i + 1 < kCoefficients ? signed_low(t[i], kShift) : -multiple;
    const auto low = static_cast<int64_t>(static_cast<uint64_t>(c[i]) % (uint64_t{1} << kShift));
    const int64_t rest = ((low - given - kE[i] * multiple) >> kColumnBits) + taken;
    const int64_t addend =
        (rest >> (kShift - kColumnBits)) + taken * (kSeedTop << (kSeedShift - kShift));
    quotient[i] = static_cast<Out>((c[i] >> kShift) + addend);
    given = taken;
  }
  return quotient;
}

[[gnu::noinline]] Coordinate shrink(const Folded& c) {
  return divide<kShrinkBits - kSeedShift, int64_t>(divide<kSeedShift, Int128>(c));
}

// kA a + kB b
template <int kA, int kB = 0>
Folded mix(const Folded& a, const Folded& b = {}) {
  Folded sum;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) sum[i] = a[i] * kA + b[i] * kB;
  return sum;
}

// The least coefficient stays as it is, as in the RTL.
Coordinate negated(Coordinate a) {
  for (int64_t& coefficient : a) {
    coefficient = static_cast<int64_t>(-static_cast<uint64_t>(coefficient));
  }
  return a;
}

Folded dot(const Coordinate& a, const Coordinate& b, const Coordinate& c, const Coordinate& d) {
  return fold<2>({a, c}, {b, d});
}

}  // namespace

extern "C" void twin_add(const uint32_t* a_bits, const uint32_t* b_bits, uint32_t* sum_bits) {
  Point a;
  Point b;
  std::memcpy(&a, a_bits, sizeof a);
  std::memcpy(&b, b_bits, sizeof b);

  const Folded yy = fold<1>({a.y}, {b.y});
  const Folded zz = fold<1>({a.z}, {b.z});
  const Coordinate xy = shrink(dot(a.x, b.y, a.y, b.x));
  const Coordinate yz = shrink(dot(a.y, b.z, a.z, b.y));
  const Coordinate xz_3b = shrink(mix<kThreeB>(dot(a.x, b.z, a.z, b.x)));
  const Coordinate xx_3 = shrink(mix<3>(fold<1>({a.x}, {b.x})));
  const Coordinate yy_plus = shrink(mix<1, kThreeB>(yy, zz));
  const Coordinate yy_minus = shrink(mix<1, -kThreeB>(yy, zz));

  const Point sum{shrink(dot(xy, yy_minus, negated(yz), xz_3b)),
                  shrink(dot(yy_plus, yy_minus, xx_3, xz_3b)), shrink(dot(yz, yy_plus, xx_3, xy))};
  std::memcpy(sum_bits, &sum, sizeof sum);
}

extern "C" void twin_prepare(uint8_t /*g2*/, const uint32_t* point_bits, uint8_t endo,
                             uint8_t negate, uint32_t* prepared_bits) {
  std::array<Coordinate, 2> point;
  std::memcpy(&point, point_bits, sizeof point);
  auto& [x, y] = point;

  std::array<Int128, kCoefficients> chosen;
#pragma GCC unroll 6
  for (int k = 0; k < kCoefficients; ++k) {
    Int128 beta_x = 0;
#pragma GCC unroll 6
    for (int i = 0; i < kCoefficients; ++i) beta_x += Int128{x[i]} * kBetaFactors[k][i];
    chosen[k] = endo != 0 ? beta_x : x[k];
  }
  x = divide<kColumnBits, int64_t>(chosen);
  if (negate != 0) y = negated(y);
  std::memcpy(prepared_bits, &point, sizeof point);
}
