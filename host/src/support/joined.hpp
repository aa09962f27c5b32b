#pragma once

#include <string>
#include <string_view>

namespace optimsm {

/// The texts with the separator between them.
std::string joined(const auto& texts, std::string_view separator) {
  std::string all;
  for (const std::string_view text : texts) all.append(all.empty() ? "" : separator).append(text);
  return all;
}

}  // namespace optimsm
