#include "backends/registry.hpp"

#include <array>

#include "backends/cpu/cpu.hpp"
#include "backends/cuda/cuda.hpp"
#include "backends/fan_out.hpp"
#include "backends/fpga/fpga.hpp"
#include "support/errors.hpp"
#include "support/joined.hpp"

namespace optimsm {
namespace {

template <bool kExact>
Devices open_simulated_cards(const Group& group, const BackendOptions& options) {
  return open_sim(group, options, kExact);
}

// A card's driver keeps a copy of its buffers, beside the table that they were filled from.
constexpr Traits kCards{.device = "card",
                        .has_devices = true,
                        .takes_xclbin = true,
                        .counts_cycles = true,
                        .needs_table = true,
                        .host_copies = 2,
                        .checks_scalars = true,
                        .keeps_scalars = true};
// The engine checks their scalars first, so that no refusal waits for a simulation.
constexpr Traits kSimulatedCards{.device = "card",
                                 .has_devices = true,
                                 .counts_cycles = true,
                                 .needs_table = true,
                                 .host_copies = 2,
                                 .keeps_scalars = true};

constexpr Traits gpus(unsigned host_copies) {
  return {.device = "GPU",
          .has_devices = true,
          .builds_planes = true,
          .host_copies = host_copies,
          .fixes_work = true,
          .checks_scalars = true};
}

constexpr Traits kCpu{.device = "CPU", .host_copies = 1, .survives_fork = true};

constexpr std::array kBackends{
    BackendType{"fpga", kCards, false, open_fpga, card_cost_model, has_card},
    BackendType{"cuda", gpus(0), false, open_cuda, nullptr},
    BackendType{"cpu", kCpu, false, open_cpu, nullptr},
    BackendType{"sim", kSimulatedCards, true, open_simulated_cards<false>, card_cost_model,
                has_card},
    BackendType{"sim-exact", kSimulatedCards, true, open_simulated_cards<true>, card_cost_model,
                has_card},
    BackendType{"cuda-emu", gpus(1), true, open_cuda_emu, nullptr},
};

bool asks_for_devices(const BackendOptions& options) {
  const bool first_alone = options.device_ids.empty() || options.device_ids == std::vector{0U};
  return !first_alone || options.device_count > 1 || !options.xclbin.empty() ||
         options.profile != BackendOptions().profile;
}

bool suits(const BackendType& type, const BackendOptions& options) {
  return type.traits.fixes_work || !options.fixed_work;
}

/// Why `auto` got as far as some backend.
struct PassedOver {
  std::string all;
  std::string present;  // those of the reasons that concern a device which is there
};

OpenBackend open(const BackendType& type, const Group& group, BackendOptions options,
                 const PassedOver& reasons) {
  if (type.simulated && options.device_count == 0) options.device_count = 1;
  OpenBackend opened{&type, type.open(group, options)};
  std::vector<std::string>& warnings = opened.devices.warnings;
  if (!type.traits.has_devices && asks_for_devices(options)) {
    warnings.push_back("running on the " + std::string(type.traits.device) +
                       ", where the choice of devices, of a profile or of an xclbin has no effect" +
                       reasons.all);
  } else if (!reasons.present.empty()) {
    warnings.push_back("running on " + std::string(type.name) + reasons.present);
  }
  return opened;
}

OpenBackend open_first(std::span<const BackendType> types, const Group& group,
                       const BackendOptions& options, std::optional<unsigned> window,
                       Progress& progress) {
  PassedOver reasons;
  for (const BackendType& type : types) {
    if (type.simulated || !suits(type, options)) continue;
    try {
      OpenBackend opened = open(type, group, options, reasons);
      // A backend with no devices is the last resort, and the planner says what windows it takes.
      if (window && type.traits.has_devices &&
          !FanOut(opened, group, options.threads).limits(progress).takes(*window)) {
        throw DeviceError("it takes no window of " + std::to_string(*window) + " bits");
      }
      return opened;
    } catch (const DeviceError& error) {
      const std::string reason = "; " + std::string(type.name) + ": " + error.what();
      reasons.all += reason;
      if (dynamic_cast<const NoDevice*>(&error) == nullptr) reasons.present += reason;
    }
  }
  throw DeviceError("no backend is usable" + reasons.all);
}

}  // namespace

std::span<const BackendType> backend_types() { return kBackends; }

const BackendType& find_backend(std::string_view name) {
  for (const BackendType& type : kBackends) {
    if (type.name == name) return type;
  }
  throw InputError("unknown backend '" + std::string(name) + "': choose from auto, " +
                   joined(kBackends, ", ", &BackendType::name));
}

void check_suits(const BackendType& type, const BackendOptions& options) {
  if (suits(type, options)) return;
  throw InputError("the backend " + std::string(type.name) +
                   " cannot do fixed work: only cuda and cuda-emu can");
}

const BackendType& reference_backend() { return find_backend("cpu"); }

OpenBackend open_backend(std::string_view name, const Group& group, const BackendOptions& options,
                         std::optional<unsigned> window, Progress& progress) {
  if (name != "auto") return open(find_backend(name), group, options, {});
  return open_first(kBackends, group, options, window, progress);
}

OpenBackend open_next_backend(const BackendType& passed, const Group& group,
                              const BackendOptions& options, Progress& progress) {
  const std::size_t next = &passed - kBackends.data() + 1;
  return open_first(std::span(kBackends).subspan(next), group, options, std::nullopt, progress);
}

}  // namespace optimsm
