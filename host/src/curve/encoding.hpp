#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace optimsm {

/// Where an encoded point says that it is infinity, and which of the two y it has.
enum class PointFlags : std::uint8_t {
  kNone,      // infinity is x = y = 0; never compressed
  kZcash,     // the top three bits of x: compressed, infinity, y is large
  kArkworks,  // the top two bits of the last coordinate: y is large, infinity
  kGnark,     // the top two bits of x, as gnark-crypto writes them where three do not fit
  kBellman,   // the top two bits of x: y is large, infinity; uncompressed zeros are infinity too
  kParity,    // compressed only: x = 0 is infinity, and either of its top two bits says y is odd
  kPasta,     // the same with only the top bit
};

/// How a point lies in bytes: x, then y unless it is compressed. A coordinate in F_p^2 is like one
/// integer, whose upper half is c1.
struct PointLayout {
  PointFlags flags = PointFlags::kNone;
  bool compressed = false;
  bool big_endian = true;
  bool montgomery = false;        // an element of F_p is stored times 2^8 for each of its bytes
  unsigned coordinate_bytes = 0;  // zeros pad a coordinate that is narrower
  bool swapped_limbs = false;     // the bytes of each limb are in the other order than the limbs
  bool swapped_halves = false;    // the upper half of a coordinate is c0
  bool flag_byte = false;  // the last coordinate is a byte longer, to make room for the flags

  [[nodiscard]] constexpr std::size_t bytes() const {
    return std::size_t{coordinate_bytes} * (compressed ? 1 : 2) + (flag_byte ? 1 : 0);
  }
};

struct ScalarLayout {
  unsigned bytes = 0;
  bool big_endian = false;
  bool reduce = false;      // take a value that is not below r modulo r, instead of refusing it
  bool montgomery = false;  // a value is stored times 2^64 for each limb of r, modulo r
};

/// How far a point is checked. Its flags, its range and the curve's equation always are.
enum class Validation : std::uint8_t { kCurve, kSubgroup };

enum class Fault : std::uint8_t {
  kFlags,
  kCompressionFlag,
  kDirtyInfinity,
  kCoordinateRange,
  kOffCurve,
  kOutsideSubgroup,
  kScalarRange,
};

/// The lowest index that was refused, and why.
struct Rejection {
  std::uint64_t index;
  Fault fault;
};

/// Completes a sentence that begins "point 7 " or "scalar 7 ".
constexpr std::string_view describe(Fault fault) {
  switch (fault) {
    case Fault::kFlags:
      return "has an invalid combination of flag bits";
    case Fault::kCompressionFlag:
      return "has a compression flag that does not match its length";
    case Fault::kDirtyInfinity:
      return "is flagged as infinity but has other bits set";
    case Fault::kCoordinateRange:
      return "has a coordinate that is not below the field modulus p";
    case Fault::kOffCurve:
      return "is not on the curve";
    case Fault::kOutsideSubgroup:
      return "is not in the prime-order subgroup";
    case Fault::kScalarRange:
      return "is not below the group order r";
  }
  return "is invalid";
}

}  // namespace optimsm
