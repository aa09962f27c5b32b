#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "backends/backend.hpp"

namespace optimsm {

/// The device that this process has open under `key`, or else the one that `open` gives. It closes
/// with its last user. One that has failed, or that was open before a fork(), is opened anew.
std::shared_ptr<Device> shared_device(const std::string& key,
                                      const std::function<std::unique_ptr<Device>()>& open);

/// A device was there for the taking, and failed its first job. Others stand in for it, as they
/// would later, even if it was asked for.
struct FailedAtStart : DeviceError {
  using DeviceError::DeviceError;
};

/// The devices of a backend that a machine has, numbered from 0.
struct DeviceSupply {
  std::string_view noun;    // "card"
  std::string_view finder;  // "XRT finds"
  unsigned present = 0;

  /// Throws DeviceError with the cause, but not the device's name. Several calls may run at once.
  std::function<std::shared_ptr<Device>(unsigned id)> open;
};

/// Opens the devices that the options name, or the first so many that are free, or all that are.
/// Throws DeviceError, with each refused device's cause, if that is not to be had.
Devices choose_devices(const DeviceSupply& supply, const BackendOptions& options);

/// The warning that a device has failed and others go on, and the error when none does.
std::string stood_in_for(const std::string& failure, std::string_view noun);
DeviceError none_left(const std::vector<std::string>& failures, std::string_view noun);

}  // namespace optimsm
