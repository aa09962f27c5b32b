#include "groth16/tables.hpp"

#include <algorithm>

namespace optimsm::groth16 {

Tables::Tables(const Key& key, const EngineOptions& options, Progress& progress) {
  check_options(options);
  const std::array<Points, kSets> points{key.h, key.b2, key.a, key.b1, key.c};
  SetSizes sizes;
  std::ranges::transform(points, sizes.begin(),
                         [](const Points& set) { return SetSize{set.group, set.size()}; });
  const auto load = [&](Set set, const EngineOptions& own, const OpenBackend& opened) {
    const Bases bases = Bases::bare(points[set]);
    // The engines of a CPU each open their own, so that they need not take turns.
    engines_[set] = opened.type->traits.has_devices
                        ? std::make_unique<Engine>(bases, own, opened, progress)
                        : std::make_unique<Engine>(bases, own, progress);
    for (const auto& device : opened.devices.open) devices_[set].push_back(device->info().name);
    return engines_[set]->plan().held_bytes();
  };
  warnings_ =
      divide_memory(sizes, options,
                    open_backend(options.backend, *key.a.group, options, options.window, progress),
                    load, progress);
}

}  // namespace optimsm::groth16
