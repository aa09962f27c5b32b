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
  /// The sets share the memory as divide_memory() says. Of a saved key's planes, those are read
  /// that are of use there.
  Tables(const Key& key, const EngineOptions& options, Progress& progress);

  [[nodiscard]] Engine& operator[](Set set) const { return *engines_[set]; }

  /// Their names, for a message.
  [[nodiscard]] const std::vector<std::string>& devices(Set set) const { return devices_[set]; }

  /// It counts the devices that sum G1, or none if any set has lost its last. It does not wait.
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
