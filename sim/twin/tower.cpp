// The twins' arithmetic in the tower over Z[w]. The form is redundant, so it must reduce by the
// same tables as rtl/tower to give the same bits. Everything before a reduction is exact.

#include <array>
#include <cstdint>
#include <cstring>

#include "cross.hpp"

namespace twin {
namespace {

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

}  // namespace

Axes unpack(const uint32_t* bits) {
  const Vector<3> point(bits);
  return {point.get(0), point.get(1), point.get(2)};
}

void pack(const Axes& axes, uint32_t* bits) {
  Vector<3> point;
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) point.set(axis, axes[axis]);
  point.copy_to(bits);
}

// See rtl/tower/fp_product.sv.
Unreduced multiply(const Element& left, const Element& right) {
  const auto& a = left.at;
  const auto& b = right.at;
  const auto high = eisenstein(a[2], a[3], b[2], b[3]);
  const Tuple<Wide, 2> turned{high.at[0] - high.at[1], high.at[0]};  // -w^2 high
  const auto lower = eisenstein(a[0], a[1], b[0], b[1]) - turned - turned;
  const auto upper = eisenstein(a[0] + a[2], a[1] + a[3], b[0] + b[2], b[1] + b[3]) - high - lower;
  return {lower.at[0], lower.at[1], upper.at[0], upper.at[1]};
}

// See rtl/tower/fp_reduce.sv.
Element reduce(const Unreduced& value) {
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

// See rtl/tower/ec_mix.sv.
G1 times_alpha(const G1& e) { return e; }
G2 times_alpha(const G2& e) { return e * 3; }
G1 times_beta(const G1& e) { return e * -3; }
G2 times_beta(const G2& e) { return times_g(e); }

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

}  // namespace twin
