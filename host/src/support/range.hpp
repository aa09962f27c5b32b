#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/divide_up.hpp"

namespace optimsm {

/// Points, tiles, iterations or bytes, from `begin` up to but not including `end`.
struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool operator==(const Range&) const = default;

  [[nodiscard]] bool empty() const { return begin >= end; }
  [[nodiscard]] std::uint64_t size() const { return empty() ? 0 : end - begin; }
  [[nodiscard]] bool contains(Range other) const {
    return begin <= other.begin && other.end <= end;
  }
  [[nodiscard]] Range within(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }

  /// Part `index` of `parts` near-equal ones.
  [[nodiscard]] Range part(std::uint64_t index, std::uint64_t parts) const {
    return {begin + size() * index / parts, begin + size() * (index + 1) / parts};
  }

  /// The fewest near-equal parts that are at most `most` long.
  [[nodiscard]] std::vector<Range> cut(std::uint64_t most) const {
    std::vector<Range> parts(divide_up(size(), most));
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = part(i, parts.size());
    return parts;
  }
};

}  // namespace optimsm
