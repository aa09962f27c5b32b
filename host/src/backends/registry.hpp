#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "backends/backend.hpp"

namespace optimsm {

/// How a backend behaves. Code outside it asks these, and never which backend it is.
struct Traits {
  std::string_view device;      // what to call one of its devices: "card", "GPU" or "CPU"
  bool has_devices = false;     // the options choose among its devices
  bool takes_xclbin = false;    // it programs its devices with an xclbin
  bool counts_cycles = false;   // so outcomes have counters and a clock, and plans a forecast
  bool builds_planes = false;   // on its devices, so the host holds only the bases
  bool needs_table = false;     // a single MSM gets one too, and so runs as a resident key's would
  unsigned host_copies = 0;     // of a device's table, in the host's memory
  bool survives_fork = false;   // a child may go on using its parent's engine
  bool fixes_work = false;      // it takes the option fixed_work
  bool checks_scalars = false;  // as it reads them, and throws InputError if one is not below r
  bool keeps_scalars = false;   // that are shared, from one key's turn on a device to the next
};

/// One row of the registry.
struct BackendType {
  std::string_view name;
  Traits traits;
  bool simulated;

  /// Opens its devices. Throws DeviceError with the reason if there is no device to use.
  Devices (*open)(const Group&, const BackendOptions&);

  /// Makes a cost model with no device at hand. Null if the backend needs a device for that.
  std::unique_ptr<CostModel> (*model)(const Group&, std::string_view profile);

  /// Whether it computes in a group. Null if it does in all.
  bool (*knows)(const Group&, std::string_view profile) = nullptr;
};

struct OpenBackend {
  const BackendType* type;
  Devices devices;
};

/// Every backend, usable here or not, in the order in which `auto` tries them.
std::span<const BackendType> backend_types();

/// The backend of that name. Throws InputError, which lists the backends, for an unknown name.
const BackendType& find_backend(std::string_view name);

/// Throws InputError if the options ask for something that the backend cannot do.
void check_suits(const BackendType& type, const BackendOptions& options);

/// The backend that other backends' results are checked against.
const BackendType& reference_backend();

/// Opens the named backend or throws DeviceError. `auto` takes the first real one that suits the
/// options, opens and takes the window.
OpenBackend open_backend(std::string_view name, const Group& group, const BackendOptions& options,
                         std::optional<unsigned> window, Progress& progress);

/// What `auto` takes among the backends that follow `passed`.
OpenBackend open_next_backend(const BackendType& passed, const Group& group,
                              const BackendOptions& options, Progress& progress);

}  // namespace optimsm
