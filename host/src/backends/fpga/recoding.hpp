#pragma once

#include <vector>

#include "plan/plan.hpp"
#include "support/range.hpp"

namespace optimsm::fpga {

/// How the halves of the scalars become digits. In each round, plane l is paired with the digit of
/// `window` bits at bit l * stride + offset. The rounds' digits lie end to end.
struct Recoding {
  struct Round {
    unsigned offset = 0;
    unsigned window = 0;
  };

  unsigned stride = 0;
  unsigned iterations = 1;
  std::vector<Round> rounds;

  /// The bits between two planes of a table, cut into so many digits. With the shape's own number
  /// of rounds those have the table's window.
  static Recoding of(Shape shape, unsigned iterations, unsigned round_count) {
    Recoding recoding{shape.rounds * shape.window, iterations, {}};
    for (unsigned round = 0; round < round_count; ++round) {
      const Range bits = Range{0, recoding.stride}.part(round, round_count);
      recoding.rounds.push_back(
          {static_cast<unsigned>(bits.begin), static_cast<unsigned>(bits.size())});
    }
    return recoding;
  }

  /// The first bit of each plane's digit in a round, as far as there are any.
  [[nodiscard]] std::vector<unsigned> positions(Round round, const GroupInfo& curve) const {
    std::vector<unsigned> found;
    for (unsigned bit = round.offset; bit < curve.recoded_bits; bit += stride) found.push_back(bit);
    return found;
  }
};

}  // namespace optimsm::fpga
