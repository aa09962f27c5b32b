// Prints the processor quota that the files under a folder give, or "none".

#include <iostream>
#include <span>
#include <string>

#include "support/control_groups.hpp"

int main(int count, char** arguments) {
  const std::optional quota = optimsm::processor_quota(std::span(arguments, count).back());
  std::cout << (quota ? std::to_string(*quota) : "none");
}
