#pragma once

#include <algorithm>
#include <vector>

#include "field/limbs.hpp"

namespace optimsm::pairing {

/// The binary digits of a positive number, from the highest down. Each is 0, or odd and of a
/// magnitude below 2^(width - 1), and about one in width + 1 is not 0. The highest is positive.
inline std::vector<int> signed_digits(DoubleLimb number, unsigned width) {
  const int modulus = 1 << width;
  std::vector<int> digits;
  for (; number != 0; number /= 2) {
    int digit = number % 2 == 0 ? 0 : static_cast<int>(number % modulus);
    if (digit > modulus / 2) digit -= modulus;
    digits.push_back(digit);
    number -= digit;
  }
  std::ranges::reverse(digits);
  return digits;
}

}  // namespace optimsm::pairing
