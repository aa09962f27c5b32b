// Text in an array of fixed length, padded with zero bytes.

#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace optimsm {

inline std::string read_text(std::span<const char> field) {
  return {field.begin(), std::ranges::find(field, '\0')};
}

/// Cuts the text short if that is the only way to end it with a zero byte.
inline void write_text(std::string_view text, std::span<char> field) {
  std::ranges::fill(field, '\0');
  text.copy(field.data(), field.size() - 1);
}

}  // namespace optimsm
