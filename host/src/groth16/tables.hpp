#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "groth16/key.hpp"

namespace optimsm::groth16 {

/// A key's sets of bases, in the order of loading: h has the widest scalars, and so gains most from
/// its table.
enum Set : std::uint8_t { kH, kB2, kA, kB1, kC, kSets };

inline constexpr std::array<std::string_view, kSets> kSetNames{"h", "b2", "a", "b1", "c"};

/// An engine for each set. Those on one backend have the same devices.
class Tables {
 public:
  /// The sets share the devices' memory, or the options' budget: each gets the least that it needs,
  /// and of the rest in proportion to its size there. If the backend lacks G2, that goes to the
  /// CPU, or under `auto` to the next backend.
  Tables(const Key& key, const EngineOptions& options, Progress& progress);

  [[nodiscard]] Engine& operator[](Set set) const { return *engines_[set]; }

  /// Their names, for a message.
  [[nodiscard]] const std::vector<std::string>& devices(Set set) const { return devices_[set]; }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Home;

  void load(const Home& home, Progress& progress);

  std::array<std::unique_ptr<Engine>, kSets> engines_;
  std::array<std::vector<std::string>, kSets> devices_;
  std::vector<std::string> warnings_;
};

}  // namespace optimsm::groth16
