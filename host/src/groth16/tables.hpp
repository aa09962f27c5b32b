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
  /// Loads the sets, which share the memory as divide_memory() says. Of a saved key's planes it
  /// reads only those that useful_shape() keeps.
  Tables(const Key& key, const EngineOptions& options, Progress& progress);

  [[nodiscard]] Engine& operator[](Set set) const { return *engines_[set]; }

  /// The names of the devices that a set was loaded on, for messages.
  [[nodiscard]] const std::vector<std::string>& devices(Set set) const { return devices_[set]; }

  /// The working devices that sum G1, or 0 if G2 has none left, and the failures of all sets'
  /// devices. It does not wait for a device.
  [[nodiscard]] DeviceHealth health() const;

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::array<std::unique_ptr<Engine>, kSets> engines_;
  std::array<std::vector<std::string>, kSets> devices_;
  std::vector<std::string> warnings_;
};

/// The shape with the most of a saved table's planes that the devices can hold within the options'
/// memory. Shape{} if the engine had better start from the bare points, as it does with a zkey.
Shape useful_shape(const TableFile& file, const OpenBackend& opened, const EngineOptions& options,
                   Progress& progress);

/// The shapes in which to save a key, which are those of a prover's tables but for the rule of
/// plan_for_file(). A backend that has a model is not opened.
std::array<Shape, kSets> shapes_for_file(const Key& key, const EngineOptions& options,
                                         Progress& progress);

}  // namespace optimsm::groth16
