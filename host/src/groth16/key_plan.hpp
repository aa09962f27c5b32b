#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "groth16/division.hpp"

namespace optimsm::groth16 {

/// How a prover would hold a key.
struct KeyPlan {
  struct OfSet {
    std::string_view name, group, backend;
    std::uint64_t points = 0;
    Plan plan;  // on cards, that for c has a point for each public value too
  };

  std::uint64_t terms = 0;        // of the matrices
  std::array<OfSet, kSets> sets;  // in the order of kSections
  std::vector<std::string> warnings;
};

/// Plans the five tables of a zkey or a saved key, of which it reads only the headers. A backend
/// that has a model is not opened, and is taken to hold no other key.
KeyPlan plan_key(const std::string& path, const EngineOptions& options, Progress& progress);

}  // namespace optimsm::groth16
