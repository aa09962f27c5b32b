#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace optimsm {

/// The caller's data or options are at fault. The message names the index and the cause, and never
/// shows a scalar.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A device is missing or has failed.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The machine has no such device, or no software for it. `auto` passes over it without a word.
struct NoDevice : DeviceError {
  using DeviceError::DeviceError;
};

/// The caller asked for the work to stop.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

/// Calls read(), and puts `subject` before the message of an InputError that does not begin so.
template <class Read>
auto blaming(const std::string& subject, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(subject + ": ")) throw;
    throw InputError(subject + ": " + error.what());
  }
}

}  // namespace optimsm
