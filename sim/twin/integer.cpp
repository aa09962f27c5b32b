// The twins' arithmetic on integers modulo p. It shares no code with the host's field, which checks
// the card.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "twin_curve.hpp"

namespace {

// Limbs of 56 bits leave room for small multiples, and to add up a whole column of products,
// without carrying.
constexpr int kLimbBits = 56;
constexpr int kLimbs = (kMulBits + kLimbBits - 1) / kLimbBits;
constexpr int kBits = kLimbs * kLimbBits;
constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;

using Number = std::array<uint64_t, kLimbs>;
using Column = unsigned __int128;

// A vector of the RTL that holds kCount coordinates, one every kStride bits.
template <int kCount, int kStride = kCoordBits>
class Vector {
 public:
  Vector() = default;
  explicit Vector(const uint32_t* words) { std::memcpy(bytes_.data(), words, kBytes); }

  void copy_to(uint32_t* words) const { std::memcpy(words, bytes_.data(), kBytes); }

  [[nodiscard]] Number get(int index) const {
    Number number;
#pragma GCC unroll 7
    for (int i = 0; i < kLimbs; ++i) {
      const int low = index * kStride + i * kLimbBits;
      number[i] = window(low / 8) >> low % 8 & mask(i);
    }
    return number;
  }

  // Once for each index. Bits above kCoordBits are dropped.
  void set(int index, const Number& number) {
#pragma GCC unroll 7
    for (int i = 0; i < kLimbs; ++i) {
      const int low = index * kStride + i * kLimbBits;
      const uint64_t merged = window(low / 8) | (number[i] & mask(i)) << low % 8;
      std::memcpy(&bytes_[low / 8], &merged, sizeof merged);
    }
  }

 private:
  static constexpr int kBytes = (kCount * kStride + 31) / 32 * 4;

  static constexpr uint64_t mask(int limb) {
    return (uint64_t{1} << std::clamp(kCoordBits - limb * kLimbBits, 0, kLimbBits)) - 1;
  }

  [[nodiscard]] uint64_t window(int byte) const {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes_[byte], sizeof bits);
    return bits;
  }

  std::array<uint8_t, kBytes + 2 * sizeof(uint64_t)> bytes_{};  // the last limb reaches past
};

// Limb by limb, so the result may have limbs wider than kLimbBits.
Number plus_multiple(Number a, uint64_t factor, const Number& b) {
  for (int i = 0; i < kLimbs; ++i) a[i] += factor * b[i];
  return a;
}

// Modulo 2^kBits.
Number carried(Number number) {
  uint64_t carry = 0;
  for (uint64_t& limb : number) {
    limb += carry;
    carry = limb >> kLimbBits;
    limb &= kLimbMask;
  }
  return number;
}

// Modulo 2^kBits, for carried numbers.
Number difference(Number a, const Number& b) {
  for (int i = 0; i < kLimbs; ++i) a[i] += kLimbMask - b[i];
  ++a[0];
  return carried(a);
}

Number doubled(Number number, int times) {
  for (int i = 0; i < times; ++i) number = carried(plus_multiple(number, 1, number));
  return number;
}

class Field {
 public:
  Field() {
    for (int i = 0; i < 6; ++i) factor_ *= 2 + modulus_[0] * factor_;  // Newton's iteration
    for (int i = 0; i < 4 * kBits - 2 * kMulBits; ++i) rescale_ = canonical(doubled(rescale_, 1));
  }

  // (s + q p) / 2^kBits for the least q that makes it whole, where s is the sum of a[n] b[n].
  template <size_t kProducts>
  [[nodiscard, gnu::noinline]] Number montgomery(const std::array<Number, kProducts>& a,
                                                 const std::array<Number, kProducts>& b) const {
    Number quotient{};
    Number result;
    Column column = 0;
#pragma GCC unroll 14
    for (int k = 0; k < 2 * kLimbs; ++k) {
#pragma GCC unroll 7
      for (int i = 0; i < kLimbs; ++i) {
        if (i > k || k - i >= kLimbs) continue;
#pragma GCC unroll 2
        for (size_t n = 0; n < kProducts; ++n) column += Column{a[n][i]} * b[n][k - i];
        if (i == k) quotient[k] = static_cast<uint64_t>(column) * factor_ & kLimbMask;
        column += Column{quotient[i]} * modulus_[k - i];
      }
      if (k >= kLimbs) result[k - kLimbs] = static_cast<uint64_t>(column) & kLimbMask;
      column >>= kLimbBits;
    }
    return result;
  }

  // a b + c d for results of montgomery(), below p and with the RTL's factor 1 / 4^kMulBits.
  [[nodiscard]] Number dot(const Number& a, const Number& b, const Number& c,
                           const Number& d) const {
    return canonical(montgomery<1>({montgomery<2>({a, c}, {b, d})}, {rescale_}));
  }

  // number < 2p
  [[nodiscard]] Number negated(const Number& number) const {
    return difference(twice_modulus_, number);
  }

  // The table's x times beta or one, as fp_mont_mul gives it. Scaling a factor by a power of two
  // scales the quotient alike, and makes up for the wider radix.
  [[nodiscard]] Number prepared_x(const Number& x, bool endo) const {
    return montgomery<1>({x}, {endo ? scaled_beta_ : scaled_one_});
  }

  [[nodiscard]] const Number& modulus() const { return modulus_; }

 private:
  // number < 2p
  [[nodiscard]] Number canonical(const Number& number) const {
    const Number less = difference(number, modulus_);
    return less.back() >> (kLimbBits - 1) != 0 ? number : less;
  }

  Number modulus_ = Vector<1>(kModulus.data()).get(0);
  Number twice_modulus_ = doubled(modulus_, 1);
  Number scaled_one_ = doubled(Vector<1>(kMontOne.data()).get(0), kBits - kMulBits);
  Number scaled_beta_ = doubled(Vector<1>(kMontBeta.data()).get(0), kBits - kMulBits);
  uint64_t factor_ = 1;  // -1/p mod 2^64
  Number rescale_{1};    // 16^kBits / 4^kMulBits mod p
};

const Field& field() {
  static const Field instance;
  return instance;
}

}  // namespace

// The sum's coordinates are below p, so any way to compute them gives the RTL's bits.
extern "C" void twin_add(const uint32_t* a_bits, const uint32_t* b_bits, uint32_t* sum_bits) {
  const Field& f = field();
  const Vector<3> a(a_bits);
  const Vector<3> b(b_bits);
  const auto [x1, y1, z1] = std::array{a.get(0), a.get(1), a.get(2)};
  const auto [x2, y2, z2] = std::array{b.get(0), b.get(1), b.get(2)};

  const Number yy = f.montgomery<1>({y1}, {y2});
  const Number zz = f.montgomery<1>({z1}, {z2});
  const Number xy = f.montgomery<2>({x1, y1}, {y2, x2});
  const Number yz = f.montgomery<2>({y1, z1}, {z2, y2});
  const Number xz_3b = plus_multiple({}, kThreeB, f.montgomery<2>({x1, z1}, {z2, x2}));
  const Number xx_3 = plus_multiple({}, 3, f.montgomery<1>({x1}, {x2}));
  const Number yy_plus = plus_multiple(yy, kThreeB, zz);
  const Number yy_minus = plus_multiple(yy, kThreeB, f.negated(zz));

  Vector<3> sum;
  sum.set(0, f.dot(xy, yy_minus, f.negated(yz), xz_3b));
  sum.set(1, f.dot(yy_plus, yy_minus, xx_3, xz_3b));
  sum.set(2, f.dot(yz, yy_plus, xx_3, xy));
  sum.copy_to(sum_bits);
}

extern "C" void twin_prepare(uint8_t /*g2*/, const uint32_t* point_bits, uint8_t endo,
                             uint8_t negate, uint32_t* prepared_bits) {
  const Vector<2, kEntryBits / 2> point(point_bits);
  const Number y = point.get(1);

  Vector<2> prepared;
  prepared.set(0, field().prepared_x(point.get(0), endo != 0));
  prepared.set(1, negate != 0 ? difference(field().modulus(), y) : y);
  prepared.copy_to(prepared_bits);
}
