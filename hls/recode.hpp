// From a scalar to its digits: the balanced GLV split, then Booth's signed windows.
#pragma once

#include <ap_int.h>

#include "card_curve.hpp"
#include "protocol.hpp"

namespace optimsm {

using Scalar = ap_uint<curve::kScalarBits>;

struct Half {
  ap_uint<curve::kHalfBits> magnitude;  // below 2^(kHalfBits - 1)
  bool negative;
};

/// k = halves[0] + halves[1] * lambda modulo r.
struct SplitScalar {
  Half halves[2];
};

/// The low `Bits` of a * b. HLS makes one core of a product however wide, and gives it only a few
/// registers. So this one is a sum of products of six DSPs each, which HLS can pipeline apart.
template <int Bits, int ABits, int BBits>
ap_uint<Bits> wide_product(const ap_uint<ABits>& a, const ap_uint<BBits>& b) {
#pragma HLS INLINE
  constexpr int kAPart = 2 * 26;
  constexpr int kBPart = 3 * 17;
  ap_uint<Bits> sum = 0;
  for (int i = 0; i < ABits; i += kAPart) {
#pragma HLS UNROLL
    const ap_uint<kAPart> a_part = a >> i;
    for (int j = 0; j < BBits; j += kBPart) {
#pragma HLS UNROLL
      const ap_uint<kBPart> b_part = b >> j;
      if (i + j < Bits) sum += ap_uint<Bits>(a_part * b_part) << (i + j);
    }
  }
  return sum;
}

/// The low bits of q times a constant of either sign.
template <int Bits>
ap_uint<curve::kHalfBits> times(const ap_uint<curve::kHalfBits>& q, const ap_int<Bits>& constant) {
#pragma HLS INLINE
  const bool negative = constant[Bits - 1];
  const ap_uint<Bits> magnitude = negative ? ap_uint<Bits>(-constant) : ap_uint<Bits>(constant);
  const ap_uint<curve::kHalfBits> product = wide_product<curve::kHalfBits>(q, magnitude);
  return negative ? ap_uint<curve::kHalfBits>(-product) : product;
}

/// round(k * reciprocal / 2^kGlvShift).
template <int Bits>
ap_uint<curve::kHalfBits> rounded_quotient(const Scalar& k, const ap_uint<Bits>& reciprocal) {
#pragma HLS INLINE
  const auto product = wide_product<curve::kGlvShift + curve::kHalfBits + 1>(k, reciprocal);
  const ap_uint<curve::kHalfBits + 1> doubled = product >> (curve::kGlvShift - 1);
  return (doubled + 1) >> 1;
}

inline Half sign_and_magnitude(const ap_int<curve::kHalfBits>& value, bool flip) {
#pragma HLS INLINE
  const bool negative = value[curve::kHalfBits - 1];
  const ap_int<curve::kHalfBits> negated = -value;
  return {negative ? negated : value, negative != flip};
}

/// A scalar above r/2 is taken as -(r - k), so that r - 1 costs what 1 costs.
inline SplitScalar split(const Scalar& scalar) {
#pragma HLS INLINE
  const bool flip = scalar > (curve::kOrder >> 1);
  const Scalar k = flip ? Scalar(curve::kOrder - scalar) : scalar;
  const ap_uint<curve::kHalfBits> q0 = rounded_quotient(k, curve::kReciprocal0);
  const ap_uint<curve::kHalfBits> q1 = rounded_quotient(k, curve::kReciprocal1);
  // Both halves are known to fit, so only the low bits of each product are built.
  const ap_int<curve::kHalfBits> k1 = k - times(q0, curve::kBasis00) - times(q1, curve::kBasis10);
  const ap_int<curve::kHalfBits> k2 = -(times(q0, curve::kBasis01) + times(q1, curve::kBasis11));
  return {{sign_and_magnitude(k1, flip), sign_and_magnitude(k2, flip)}};
}

/// How a job cuts halves into digits, and deals those to iterations.
class Recoding {
 public:
  Recoding(unsigned window, unsigned iterations) : window_(window), iterations_(iterations) {
    for (unsigned count = 1; count <= protocol::kMaxIterations; ++count) {
#pragma HLS UNROLL
      if (count == iterations) reciprocal_ = ((1U << kShift) + count - 1) / count;
    }
  }

  /// The `digit` record of one half, for the window that starts at bit `position`.
  unsigned digit_record(const SplitScalar& scalar, unsigned half, unsigned position) const {
#pragma HLS INLINE
    constexpr unsigned kParity = protocol::digit::kParity.offset;
    const ap_uint<kParity> fields = digit_fields(scalar.halves[half], position);
    const unsigned parity = fields.xor_reduce() ? 1 - half : half;
    return fields.to_uint() | parity << kParity;
  }

 private:
  /// Booth's rule reads the bit below the window in place of a carry, so any digit can be had
  /// without the ones before it. The magnitude is at most 2^(window - 1).
  unsigned digit_fields(const Half& half, unsigned position) const {
#pragma HLS INLINE
    namespace digit = protocol::digit;
    const ap_uint<curve::kHalfBits> shifted = (half.magnitude << 1) >> ap_uint<8>(position);
    const unsigned bits = shifted.to_uint() & ((2U << window_) - 1);
    const bool borrows = (bits >> window_) != 0;
    const unsigned rounded = (bits + 1) >> 1;
    const unsigned magnitude = borrows ? (1U << window_) - rounded : rounded;
    if (magnitude == 0) return 0;

    const unsigned index = (magnitude - 1) & ((1U << kIndexBits) - 1);
    const auto bucket = static_cast<unsigned>(std::uint64_t{index} * reciprocal_ >> kShift);
    const unsigned iteration =
        (index - bucket * iterations_) & ((1U << digit::kIteration.width) - 1);
    const unsigned negative = borrows != half.negative ? 1 : 0;
    return bucket << digit::kBucket.offset | iteration << digit::kIteration.offset |
           negative << digit::kNegative.offset | 1U << digit::kNonzero.offset;
  }

  // The reciprocal is rounded up by less than 1, so an index times it errs by less than
  // 2^kIndexBits. That is at most 1 / iterations of a unit, so the quotient is exact.
  static constexpr unsigned kIndexBits = protocol::kMaxWindow - 1;
  static constexpr unsigned kShift = kIndexBits + protocol::digit::kIteration.width;

  unsigned window_;
  unsigned iterations_;
  unsigned reciprocal_ = 0;
};

}  // namespace optimsm
