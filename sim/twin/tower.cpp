// The twins' arithmetic in the tower over Z[w]. The form is redundant, so it must reduce by the
// same tables as rtl/tower to give the same bits. Everything before a reduction is exact.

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
#pragma GCC unroll 4
    for (int i = 0; i < kCount; ++i) sum.at[i] = at[i] + other.at[i];
    return sum;
  }

  Tuple operator-(const Tuple& other) const {
    Tuple difference;
#pragma GCC unroll 4
    for (int i = 0; i < kCount; ++i) difference.at[i] = at[i] - other.at[i];
    return difference;
  }
};

using Element = Tuple<Int128, kCoefficients>;
using Unreduced = Tuple<Wide, kCoefficients>;
using Widths = std::array<int, kCoefficients>;

Int128 signed_low(Uint128 value, int bits) {
  return static_cast<Int128>(value << (128 - bits)) >> (128 - bits);
}

// A vector of the RTL that holds kCount elements of kBits each.
template <int kCount, int kBits = kCoordBits>
class Vector {
 public:
  Vector() = default;
  explicit Vector(const uint32_t* words) { std::memcpy(limbs_.data(), words, kBytes); }

  void copy_to(uint32_t* words) const { std::memcpy(words, limbs_.data(), kBytes); }

  [[nodiscard, gnu::always_inline]] Element get(int index,
                                                const Widths& widths = kCoefficientBits) const {
    Element element;
    int low = index * kBits;
#pragma GCC unroll 4
    for (int k = 0; k < kCoefficients; ++k) {
      const Uint128 window = Uint128{limbs_[low / 64 + 1]} << 64 | limbs_[low / 64];
      element.at[k] = signed_low(window >> low % 64, widths[k]);
      low += widths[k];
    }
    return element;
  }

  // Once for each index. A coefficient wraps around if it does not fit.
  [[gnu::always_inline]] void set(int index, const Element& element) {
    int low = index * kBits;
#pragma GCC unroll 4
    for (int k = 0; k < kCoefficients; ++k) {
      const Uint128 bits = element.at[k] & ((Uint128{1} << kCoefficientBits[k]) - 1);
      limbs_[low / 64] |= static_cast<uint64_t>(bits << low % 64);
      limbs_[low / 64 + 1] |= static_cast<uint64_t>(bits << low % 64 >> 64);
      low += kCoefficientBits[k];
    }
  }

 private:
  static constexpr int kBytes = (kCount * kBits + 31) / 32 * 4;

  std::array<uint64_t, kCount * kBits / 64 + 1> limbs_{};
};

// See rtl/tower/eisenstein_mul.sv.
[[gnu::always_inline]] inline Tuple<Wide, 2> eisenstein(Int128 a0, Int128 a1, Int128 b0,
                                                        Int128 b1) {
  const Wide first = Wide::product(a0, b0);
  return {first - Wide::product(a1, b1), first - Wide::product(a0 - a1, b0 - b1)};
}

// See rtl/tower/fp_product.sv.
[[gnu::noinline]] Unreduced multiply(const Element& left, const Element& right) {
  const auto& a = left.at;
  const auto& b = right.at;
  const auto high = eisenstein(a[2], a[3], b[2], b[3]);
  const Tuple<Wide, 2> turned{high.at[0] - high.at[1], high.at[0]};  // -w^2 high
  const auto lower = eisenstein(a[0], a[1], b[0], b[1]) - turned - turned;
  const auto upper = eisenstein(a[0] + a[2], a[1] + a[3], b[0] + b[2], b[1] + b[3]) - high - lower;
  return {lower.at[0], lower.at[1], upper.at[0], upper.at[1]};
}

constexpr int kDigits = 1 << kDigitBits;

// The low or the high 64 bits of each quotient row's entries. Most rows need only the former.
constexpr auto quotient_tables(int shift) {
  std::array<std::array<uint64_t, kDigits>, kQuotientRows.size()> tables{};
  for (size_t r = 0; r < tables.size(); ++r) {
    const QuotientRow& row = kQuotientRows[r];
    for (int address = 0; address < kDigits; ++address) {
      const bool negative = row.low + kDigitBits == kWideBits && address >= kDigits / 2;
      const Int128 exact = (negative ? address - kDigits : address) * row.weight;
      const Int128 entry = (exact + (Int128{1} << (kWeightShift - 1))) >> kWeightShift;
      tables[r][address] = static_cast<uint64_t>(entry >> shift);
    }
  }
  return tables;
}

constexpr auto kLowEntries = quotient_tables(0);
constexpr auto kHighEntries = quotient_tables(64);

// See rtl/tower/zero_quotient.sv.
template <int kZero>
Uint128 quotient(const Unreduced& value, const std::array<int64_t, kCoefficients>& high) {
  constexpr int kEnd = kFirstQuotientRow[kZero + 1];
  uint64_t narrow = 1 << (kGuardBits - 1);
  Uint128 wide = 0;
#pragma GCC unroll 32
  for (int r = kFirstQuotientRow[kZero]; r < kEnd; ++r) {
    const QuotientRow& row = kQuotientRows[r];
    const uint64_t bits = row.low >= Wide::kRoughShift
                              ? high[row.source] >> (row.low - Wide::kRoughShift)
                              : static_cast<uint64_t>(value.at[row.source].wrapped >> row.low);
    if (row.bits <= 64) {
      narrow += kLowEntries[r][bits % kDigits];
    } else {
      wide += Uint128{kHighEntries[r][bits % kDigits]} << 64 | kLowEntries[r][bits % kDigits];
    }
  }
  return (wide + static_cast<int64_t>(narrow)) >> kGuardBits;
}

// See rtl/tower/fp_reduce.sv.
[[gnu::noinline]] Element reduce(const Unreduced& value) {
  const auto& c = value.at;
  const std::array high{c[0].high(), c[1].high(), c[2].high(), c[3].high()};
  const std::array quotients{quotient<0>(value, high), quotient<1>(value, high),
                             quotient<2>(value, high), quotient<3>(value, high)};
  Element reduced;
#pragma GCC unroll 4
  for (int k = 0; k < kCoefficients; ++k) {
    Uint128 rest = c[k].wrapped;
#pragma GCC unroll 4
    for (int zero = 0; zero < kCoefficients; ++zero) rest -= quotients[zero] * kZeros[zero][k];
    reduced.at[k] = signed_low(rest, kCoefficientBits[k]);
  }
  return reduced;
}

// What differs between the groups, by their number of parts.
using G1 = Tuple<Unreduced, 1>;
using G2 = Tuple<Unreduced, 3>;

G1 joined(const G1& m) { return m; }
G2 joined(const G2& m) { return {m.at[1] + m.at[0], m.at[2] - m.at[0], m.at[2] + m.at[1]}; }

G1 times_alpha(const G1& e) { return e; }
G2 times_alpha(const G2& e) { return e + e + e; }

G1 times_beta(const G1& e) { return G1{} - e - e - e; }
G2 times_beta(const G2& e) { return {e.at[1], e.at[2], e.at[2] + e.at[1]}; }

template <int kParts>
Tuple<Unreduced, kParts> operator*(const Tuple<Element, kParts>& a,
                                   const Tuple<Element, kParts>& b) {
  Tuple<Unreduced, kParts> products;
  for (int i = 0; i < kParts; ++i) products.at[i] = multiply(a.at[i], b.at[i]);
  return joined(products);
}

template <int kParts>
Tuple<Element, kParts> reduce(const Tuple<Unreduced, kParts>& value) {
  Tuple<Element, kParts> reduced;
  for (int i = 0; i < kParts; ++i) reduced.at[i] = reduce(value.at[i]);
  return reduced;
}

template <int kParts>
struct Point {
  Tuple<Element, kParts> x, y, z;

  static Point read(const std::array<const uint32_t*, kParts>& parts) {
    Point point;
    for (int i = 0; i < kParts; ++i) {
      const Vector<3> part(parts[i]);
      point.x.at[i] = part.get(0);
      point.y.at[i] = part.get(1);
      point.z.at[i] = part.get(2);
    }
    return point;
  }

  void write(const std::array<uint32_t*, kParts>& parts) const {
    for (int i = 0; i < kParts; ++i) {
      Vector<3> part;
      part.set(0, x.at[i]);
      part.set(1, y.at[i]);
      part.set(2, z.at[i]);
      part.copy_to(parts[i]);
    }
  }
};

// See rtl/tower/ec_mix.sv and rtl/cross/ec_cross_product.sv.
template <int kParts>
Point<kParts> add(const Point<kParts>& a, const Point<kParts>& b) {
  const auto xx = a.x * b.x;
  const auto yy = a.y * b.y;
  const auto zz = a.z * b.z;
  const auto zz_beta = times_beta(zz);
  const auto plus = reduce(yy + zz_beta);
  const auto minus = reduce(yy - zz_beta);
  const auto s = reduce((a.x + a.y) * (b.x + b.y) - xx + zz_beta);
  const auto t = reduce(yy - zz_beta + times_alpha(xx));
  const auto xz_beta = reduce(times_beta((a.z + a.x) * (b.z + b.x) - zz - xx));
  const auto yz = reduce((a.y + a.z) * (b.y + b.z) - yy - zz);

  const auto xy_minus = (s - plus) * minus;
  const auto shared = s * t - xy_minus;
  return {reduce(xy_minus - xz_beta * yz), reduce(shared - (s - xz_beta) * (t - minus)),
          reduce(shared - plus * (t - yz))};
}

}  // namespace

extern "C" void twin_add(const uint32_t* a, const uint32_t* b, uint32_t* sum) {
  add(Point<1>::read({a}), Point<1>::read({b})).write({sum});
}

extern "C" void twin_add_g2(const uint32_t* a0, const uint32_t* a1, const uint32_t* a2,
                            const uint32_t* b0, const uint32_t* b1, const uint32_t* b2,
                            uint32_t* sum0, uint32_t* sum1, uint32_t* sum2) {
  add(Point<3>::read({a0, a1, a2}), Point<3>::read({b0, b1, b2})).write({sum0, sum1, sum2});
}

extern "C" void twin_prepare(uint8_t g2, const uint32_t* point_bits, uint8_t endo, uint8_t negate,
                             uint32_t* prepared_bits) {
  const Vector<2, kEntryBits / 2> point(point_bits);
  Element x = point.get(0, kTableBits);
  const Element y = point.get(1, kTableBits);

  const int power = g2 != 0 ? kG2Power : kG1Power;
  for (int turn = 0; endo != 0 && turn < power; ++turn) {
    x = {-x.at[1], x.at[0] - x.at[1], -x.at[3], x.at[2] - x.at[3]};
  }

  Vector<2> prepared;
  prepared.set(0, x);
  prepared.set(1, negate != 0 ? Element{} - y : y);
  prepared.copy_to(prepared_bits);
}
