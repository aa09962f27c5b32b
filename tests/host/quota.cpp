// Prints the processor quota and the memory limit that the files under a folder give, or "none".

#include <iostream>
#include <span>
#include <string>

#include "support/control_groups.hpp"

int main(int count, char** arguments) {
  const char* root = std::span(arguments, count).back();
  const auto shown = [](const auto& limit) { return limit ? std::to_string(*limit) : "none"; };
  std::cout << shown(optimsm::processor_quota(root)) << ' ' << shown(optimsm::memory_limit(root));
}
