#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "groth16/division.hpp"
#include "groth16/key.hpp"

namespace optimsm::groth16 {

/// An engine for each set. Those on one backend have the same devices.
class Tables {
 public:
  /// The sets share the memory as divide_memory() says.
  Tables(const Key& key, const EngineOptions& options, Progress& progress);

  [[nodiscard]] Engine& operator[](Set set) const { return *engines_[set]; }

  /// Their names, for a message.
  [[nodiscard]] const std::vector<std::string>& devices(Set set) const { return devices_[set]; }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::array<std::unique_ptr<Engine>, kSets> engines_;
  std::array<std::vector<std::string>, kSets> devices_;
  std::vector<std::string> warnings_;
};

}  // namespace optimsm::groth16
