#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace optimsm {

/// The text of each item, as text_of() gives it, with the separator between them.
template <class Projection = std::identity>
std::string joined(const auto& items, std::string_view separator, Projection text_of = {}) {
  std::string all;
  for (std::string_view gap; const auto& item : items) {
    all.append(std::exchange(gap, separator)).append(std::invoke(text_of, item));
  }
  return all;
}

}  // namespace optimsm
