#include "groth16/tables.hpp"

#include <algorithm>
#include <utility>

namespace optimsm::groth16 {
namespace {

/// What G2 runs with, when the options are for cards that know only G1.
EngineOptions beside_cards(const EngineOptions& options) {
  EngineOptions own;
  own.backend = reference_backend().name;
  own.threads = options.threads;
  own.memory = options.memory;
  own.precompute = options.precompute;
  own.verify = options.verify;
  return own;
}

}  // namespace

/// A backend that is open, and the sets that are to share it.
struct Tables::Home {
  struct Tenant {
    Set set;
    Points points;
    std::uint64_t least;
    std::uint64_t weight;  // the bytes of one plane on a device, and never 0
  };

  Home(EngineOptions wanted, OpenBackend backend, const Group& group, Progress& progress)
      : options(std::move(wanted)),
        opened(std::move(backend)),
        free(FanOut(opened, group, options.threads).limits(progress).memory) {
    options.backend = opened.type->name;
  }

  void add(Set set, const Points& points, Progress& progress) {
    const Group& group = *points.group;
    const CostModel::Limits limits = FanOut(opened, group, options.threads).limits(progress);
    tenants.push_back(
        {set, points, least_memory(opened, group, points.size(), options, progress),
         points.size() * limits.point_bytes.value_or(group.info().point_bytes()) + 1});
    least += tenants.back().least;
  }

  EngineOptions options;
  OpenBackend opened;
  std::uint64_t free;
  std::vector<Tenant> tenants;
  std::uint64_t least = 0;
};

Tables::Tables(const Key& key, const EngineOptions& options, Progress& progress) {
  check_options(options);
  std::vector<Home> homes;
  const Group& g1 = *key.a.group;
  const Group& g2 = *key.b2.group;
  homes.emplace_back(options, open_backend(options.backend, g1, options, options.window, progress),
                     g1, progress);
  const BackendType& type = *homes.front().opened.type;
  if (type.knows != nullptr && !type.knows(g2, options.profile)) {
    const EngineOptions own = beside_cards(options);
    homes.emplace_back(own,
                       options.backend == "auto"
                           ? open_next_backend(type, g2, own, progress)
                           : open_backend(own.backend, g2, own, own.window, progress),
                       g2, progress);
  }
  const std::array<Points, kSets> points{key.h, key.b2, key.a, key.b1, key.c};
  for (const Set set : {kH, kB2, kA, kB1, kC}) {
    (set == kB2 ? homes.back() : homes.front()).add(set, points[set], progress);
  }

  const std::uint64_t least = std::max(homes.front().least, homes.back().least);
  if (options.memory && *options.memory < least) {
    throw InputError("a memory budget of " + std::to_string(*options.memory) +
                     " bytes does not hold one chunk of each of the key's tables; the least that "
                     "would do is " +
                     std::to_string(least) + " bytes");
  }
  for (const Home& home : homes) load(home, progress);
}

void Tables::load(const Home& home, Progress& progress) {
  if (home.free < home.least) {
    throw NoRoom("the free memory of " + std::to_string(home.free) + " bytes is shared by " +
                 std::to_string(home.tenants.size()) + " tables, which need at least " +
                 std::to_string(home.least) +
                 "; close another engine or prover, or give it a smaller memory budget");
  }
  const Devices& devices = home.opened.devices;
  warnings_.insert(warnings_.end(), devices.warnings.begin(), devices.warnings.end());

  std::uint64_t waiting = 0;
  for (const Home::Tenant& tenant : home.tenants) waiting += tenant.weight;
  std::uint64_t spare = std::min(home.options.memory.value_or(home.free), home.free) - home.least;
  EngineOptions options = home.options;
  for (const auto& [set, points, least, weight] : home.tenants) {
    options.memory = least + low(DoubleLimb{spare} * weight / waiting);
    // The engines of a CPU each open their own, so that they need not take turns.
    engines_[set] =
        home.opened.type->traits.has_devices
            ? std::make_unique<Engine>(Bases::bare(points), options, home.opened, progress)
            : std::make_unique<Engine>(Bases::bare(points), options, progress);
    spare = spare + least - engines_[set]->plan().held_bytes();
    waiting -= weight;
    for (const auto& device : devices.open) devices_[set].push_back(device->info().name);
  }
}

}  // namespace optimsm::groth16
