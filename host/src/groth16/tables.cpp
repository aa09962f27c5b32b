#include "groth16/tables.hpp"

#include "engine/file_plan.hpp"
#include "engine/open_for_planning.hpp"

namespace optimsm::groth16 {
namespace {

Bases bases_of(const Key& key, Set set, const OpenBackend& opened, const EngineOptions& options,
               Progress& progress) {
  Bases bases = Bases::bare(key[set]);
  const std::shared_ptr<const TableFile>& file = key.saved[set];
  const Shape shape = file ? useful_shape(*file, opened, options, progress) : Shape{};
  if (shape != Shape{}) {
    bases.table = file->later_planes(key[set], 0, shape, {options.threads, progress});
  }
  return bases;
}

SetSizes sizes_of(const Key& key) {
  SetSizes sizes{};
  for (const Set set : kSections) sizes[set] = {key[set].group, key[set].size()};
  return sizes;
}

}  // namespace

Shape useful_shape(const TableFile& file, const OpenBackend& opened, const EngineOptions& options,
                   Progress& progress) {
  const Shape saved = file.shape();
  FanOut devices(opened, file.group(), options.threads);
  if (options.precompute == Precompute::kNever || opened.type->traits.builds_planes ||
      options.window.value_or(saved.window) != saved.window || file.size() == 0 ||
      !devices.limits(progress).takes(saved.window)) {
    return {};
  }
  const unsigned digits = file.group().info().digits(saved.window);
  PlanRequest request = make_request(file.size(), opened.type->traits, options);
  for (unsigned rounds = saved.rounds; rounds < digits; rounds += saved.rounds) {
    request.shape = {saved.window, static_cast<unsigned>(divide_up(digits, rounds)), rounds};
    if (devices.least_memory(request, progress) <= options.memory &&
        devices.plan(request, progress).chunks == 1) {
      return *request.shape;
    }
  }
  return {};
}

Tables::Tables(const Key& key, const EngineOptions& options, Progress& progress) {
  check_options(options);
  const auto load = [&](Set set, const EngineOptions& own, const OpenBackend& opened) {
    const Bases bases = bases_of(key, set, opened, own, progress);
    // The engines of a CPU each open their own, so that they need not take turns.
    engines_[set] = opened.type->traits.has_devices
                        ? std::make_unique<Engine>(bases, own, opened, progress)
                        : std::make_unique<Engine>(bases, own, progress);
    for (const auto& device : opened.devices.open) devices_[set].push_back(device->info().name);
    return engines_[set]->plan().held_bytes();
  };
  warnings_ =
      divide_memory(sizes_of(key), options,
                    open_backend(options.backend, *key.a.group, options, options.window, progress),
                    load, progress);
}

DeviceHealth Tables::health() const {
  DeviceHealth whole = engines_[kA]->health();
  const DeviceHealth in_g2 = engines_[kB2]->health();
  if (in_g2.working == 0) whole.working = 0;
  if (&engines_[kB2]->backend() != &engines_[kA]->backend()) {
    whole.failures.insert(whole.failures.end(), in_g2.failures.begin(), in_g2.failures.end());
  }
  return whole;
}

std::array<Shape, kSets> shapes_for_file(const Key& key, const EngineOptions& options,
                                         Progress& progress) {
  std::array<Shape, kSets> shapes;
  const auto plan = [&](Set set, EngineOptions own, const OpenBackend& /*opened*/) {
    if (options.backend == "auto") own.backend = "auto";  // so that the window suits cards too
    const Plan made = plan_for_file(*key[set].group, key[set].size(), own, progress);
    shapes[set] = made.shape;
    return made.held_bytes();
  };
  divide_memory(sizes_of(key), options, open_for_planning(*key.a.group, options, progress), plan,
                progress);
  return shapes;
}

}  // namespace optimsm::groth16
