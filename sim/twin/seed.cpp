// The twins' arithmetic on polynomials in the seed. The form is redundant, so it must fold and
// divide just as rtl/seed does to give the same bits.

#include <array>
#include <cstdint>
#include <cstring>

#include "cross.hpp"

namespace twin {
namespace {

using Coordinate = std::array<int64_t, kCoefficients>;

Element get(const uint32_t* bits, size_t index) {
  Coordinate stored;
  std::memcpy(&stored, &bits[index * sizeof stored / sizeof *bits], sizeof stored);
  Element element;
  for (int i = 0; i < kCoefficients; ++i) element.at[i] = stored[i];
  return element;
}

// A coefficient wraps around if it does not fit.
void set(uint32_t* bits, size_t index, const Element& element) {
  Coordinate stored;
  for (int i = 0; i < kCoefficients; ++i) stored[i] = static_cast<int64_t>(element.at[i]);
  std::memcpy(&bits[index * sizeof stored / sizeof *bits], &stored, sizeof stored);
}

uint64_t low_bits(Int128 value) { return static_cast<uint64_t>(value); }
uint64_t low_bits(const Wide& value) { return static_cast<uint64_t>(value.wrapped); }

Int128 shifted_down(Int128 value, int shift) { return value >> shift; }
Int128 shifted_down(const Wide& value, int shift) {
  const Uint128 rest = value.wrapped % (Uint128{1} << Wide::kRoughShift);
  return value.high() * (Int128{1} << (Wide::kRoughShift - shift)) +
         static_cast<Int128>(rest >> shift);
}

int64_t signed_low(uint64_t value, int bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

// See rtl/seed/poly_divide.sv. Each round finds one more column of m and t.
template <int kShift, class In>
Element divide(const Tuple<In, kCoefficients>& dividend) {
  const auto& c = dividend.at;
  // Bits above the columns that are known do not reach down into the next one.
  uint64_t m = 0;
  std::array<uint64_t, kCoefficients> t{};
#pragma GCC unroll 3
  for (int column = 0; column < kShift / kColumnBits; ++column) {
    m = low_bits(c[0]) + (t[0] << kColumnBits);
#pragma GCC unroll 5
    for (int i = 1; i < kCoefficients; ++i) {
      t[i - 1] = low_bits(c[i]) + (t[i] << kColumnBits) - kE[i] * m;
    }
    t.back() = -m;
  }

  const int64_t multiple = signed_low(m, kShift);
  int64_t given = 0;
  Element quotient;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) {
    const int64_t taken = i + 1 < kCoefficients ? signed_low(t[i], kShift) : -multiple;
    const auto low = static_cast<int64_t>(low_bits(c[i]) % (uint64_t{1} << kShift));
    const int64_t rest = ((low - given - kE[i] * multiple) >> kColumnBits) + taken;
    const int64_t addend =
        (rest >> (kShift - kColumnBits)) + taken * (kSeedTop << (kSeedShift - kShift));
    quotient.at[i] = shifted_down(c[i], kShift) + addend;
    given = taken;
  }
  return quotient;
}

}  // namespace

Axes unpack(const uint32_t* bits) { return {get(bits, 0), get(bits, 1), get(bits, 2)}; }

void pack(const Axes& axes, uint32_t* bits) {
  for (size_t axis = 0; axis < axes.size(); ++axis) set(bits, axis, axes[axis]);
}

// The coefficients at both ends are cancelled by multiples of E, as in rtl/seed/poly_fold.sv.
Unreduced multiply(const Element& left, const Element& right) {
  constexpr int kCount = 2 * kCoefficients - 1;
  constexpr int kQuotients = kCount - kCoefficients;
  std::array<Wide, kCount> c{};
#pragma GCC unroll 11
  for (int k = 0; k < kCount; ++k) {
#pragma GCC unroll 6
    for (int i = 0; i < kCoefficients; ++i) {
      if (i <= k && k - i < kCoefficients) c[k] = c[k] + Wide::product(left.at[i], right.at[k - i]);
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
  Unreduced folded;
#pragma GCC unroll 6
  for (int i = 0; i < kCoefficients; ++i) folded.at[i] = c[kFoldedBelow + i];
  return folded;
}

Element reduce(const Unreduced& value) {
  return divide<kShrinkBits - kSeedShift>(divide<kSeedShift>(value));
}

// See rtl/seed/ec_mix.sv.
G1 times_alpha(const G1& e) { return e; }
G2 times_alpha(const G2& e) { return e; }
G1 times_beta(const G1& e) { return e * -4; }
G2 times_beta(const G2& e) { return times_g(e) * -2; }

extern "C" void twin_prepare(uint8_t g2, const uint32_t* point_bits, uint8_t endo, uint8_t negate,
                             uint32_t* prepared_bits) {
  const Element x = get(point_bits, 0);
  const Element y = get(point_bits, 1);

  Element beta_x{};
#pragma GCC unroll 6
  for (int k = 0; k < kCoefficients; ++k) {
#pragma GCC unroll 6
    for (int i = 0; i < kCoefficients; ++i) beta_x.at[k] += x.at[i] * kBetaFactors[k][i];
  }
  set(prepared_bits, 0, divide<kColumnBits>(endo != g2 ? beta_x : x));
  set(prepared_bits, 1, negate != 0 ? y * -1 : y);
}

}  // namespace twin
