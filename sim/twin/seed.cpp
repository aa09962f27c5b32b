// The twins' arithmetic on polynomials in the seed. The form is redundant, so it must fold and
// divide just as rtl/seed does to give the same bits.

#include <array>
#include <cstdint>
#include <cstring>

#include "twin_curve.hpp"

namespace {

using Int128 = __int128;

// high 2^kSeedShift + low. Sums leave `low` far inside its 64 bits, so nothing is carried.
struct Wide {
  Int128 high = 0;
  int64_t low = 0;

  Wide() = default;
  Wide(Int128 high_part, int64_t low_part) : high(high_part), low(low_part) {}
  explicit Wide(Int128 value)
      : high(value >> kSeedShift),
        low(static_cast<int64_t>(value) & ((int64_t{1} << kSeedShift) - 1)) {}

  Wide operator+(const Wide& other) const { return {high + other.high, low + other.low}; }
  Wide operator*(int factor) const { return {high * factor, low * factor}; }
};

using Coordinate = std::array<int64_t, kCoefficients>;
using Folded = std::array<Wide, kCoefficients>;

struct Point {
  Coordinate x, y, z;
};

// A sum of products of polynomials.
class Products {
 public:
  Products(const Coordinate& a, const Coordinate& b) { add(a, b); }

  [[gnu::noinline]] Products& add(const Coordinate& a, const Coordinate& b) {
#pragma GCC unroll 11
    for (int k = 0; k < kCount; ++k) {
      Wide sum = coefficients_[k];
#pragma GCC unroll 6
      for (int i = 0; i < kCoefficients; ++i) {
        if (i <= k && k - i < kCoefficients) sum = sum + Wide(Int128{a[i]} * b[k - i]);
      }
      coefficients_[k] = sum;
    }
    return *this;
  }

  // Cancels the coefficients at both ends with multiples of E.
  [[nodiscard, gnu::noinline]] Folded fold() const {
    std::array<Wide, kCount> rest = coefficients_;
#pragma GCC unroll 5
    for (int step = 0; step < kCount - kCoefficients; ++step) {
      const bool below = step < kFoldedBelow;
      const int power = below ? step : kCount - kCoefficients - 1 - (step - kFoldedBelow);
      const Wide quotient = rest[below ? power : power + kCoefficients];
#pragma GCC unroll 7
      for (int i = 0; i <= kCoefficients; ++i)
        rest[power + i] = rest[power + i] + quotient * -kE[i];
    }
    Folded folded;
#pragma GCC unroll 6
    for (int i = 0; i < kCoefficients; ++i) folded[i] = rest[kFoldedBelow + i];
    return folded;
  }

 private:
  static constexpr int kCount = 2 * kCoefficients - 1;
  std::array<Wide, kCount> coefficients_;
};

int64_t signed_low(uint64_t value, int bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

// See rtl/seed/poly_divide.sv. Each round finds one more column of m and t.
template <int kShift>
std::array<Int128, kCoefficients> divide(const Folded& c) {
  int64_t m = 0;
  Coordinate t{};
  const auto with_t = [&](int i) {
    return static_cast<uint64_t>(c[i].low) + (t[i] << kColumnBits);
  };
#pragma GCC unroll 3
  for (int bits = kColumnBits; bits <= kShift; bits += kColumnBits) {
    m = signed_low(with_t(0), bits);
#pragma GCC unroll 5
    for (int i = 1; i < kCoefficients; ++i) t[i - 1] = signed_low(with_t(i) - kE[i] * m, bits);
    t.back() = -m;
  }
  std::array<Int128, kCoefficients> quotient;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) {
    const int64_t given = (i > 0 ? t[i - 1] : 0) + kE[i] * m;
    const int64_t low = (((c[i].low - given) >> kColumnBits) + t[i]) >> (kShift - kColumnBits);
    quotient[i] = ((c[i].high + Int128{t[i]} * kSeedTop) << (kSeedShift - kShift)) + low;
  }
  return quotient;
}

template <int kShift>
Coordinate divide_to_coordinate(const Folded& c) {
  const std::array<Int128, kCoefficients> quotient = divide<kShift>(c);
  Coordinate narrow;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) narrow[i] = static_cast<int64_t>(quotient[i]);
  return narrow;
}

[[gnu::noinline]] Coordinate shrink(const Folded& c) {
  const std::array<Int128, kCoefficients> quotient = divide<kSeedShift>(c);
  Folded halfway;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) halfway[i] = Wide(quotient[i]);
  return divide_to_coordinate<kShrinkBits - kSeedShift>(halfway);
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
  return Products(a, b).add(c, d).fold();
}

}  // namespace

extern "C" void twin_add(const uint32_t* a_bits, const uint32_t* b_bits, uint32_t* sum_bits) {
  Point a;
  Point b;
  std::memcpy(&a, a_bits, sizeof a);
  std::memcpy(&b, b_bits, sizeof b);

  const Folded yy = Products(a.y, b.y).fold();
  const Folded zz = Products(a.z, b.z).fold();
  const Coordinate xy = shrink(dot(a.x, b.y, a.y, b.x));
  const Coordinate yz = shrink(dot(a.y, b.z, a.z, b.y));
  const Coordinate xz_3b = shrink(mix<kThreeB>(dot(a.x, b.z, a.z, b.x)));
  const Coordinate xx_3 = shrink(mix<3>(Products(a.x, b.x).fold()));
  const Coordinate yy_plus = shrink(mix<1, kThreeB>(yy, zz));
  const Coordinate yy_minus = shrink(mix<1, -kThreeB>(yy, zz));

  const Point sum{shrink(dot(xy, yy_minus, negated(yz), xz_3b)),
                  shrink(dot(yy_plus, yy_minus, xx_3, xz_3b)), shrink(dot(yz, yy_plus, xx_3, xy))};
  std::memcpy(sum_bits, &sum, sizeof sum);
}

extern "C" void twin_prepare(const uint32_t* point_bits, uint8_t endo, uint8_t negate,
                             uint32_t* prepared_bits) {
  std::array<Coordinate, 2> point;
  std::memcpy(&point, point_bits, sizeof point);
  auto& [x, y] = point;

  Folded chosen;
#pragma GCC unroll 6
  for (int k = 0; k < kCoefficients; ++k) {
    Int128 beta_x = 0;
#pragma GCC unroll 6
    for (int i = 0; i < kCoefficients; ++i) beta_x += Int128{x[i]} * kBetaFactors[k][i];
    chosen[k] = Wide(endo != 0 ? beta_x : x[k]);
  }
  x = divide_to_coordinate<kColumnBits>(chosen);
  if (negate != 0) y = negated(y);
  std::memcpy(prepared_bits, &point, sizeof point);
}
