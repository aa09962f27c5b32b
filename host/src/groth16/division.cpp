#include "groth16/division.hpp"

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

/// A backend that is open, and the sets that are to share it.
struct Placement {
  struct Member {
    Set set;
    EngineOptions options;
    std::uint64_t least;
    std::uint64_t weight;  // the bytes of one plane on a device, and never 0
  };

  Placement(EngineOptions wanted, OpenBackend backend, const Group& group, Progress& progress)
      : options(std::move(wanted)),
        opened(std::move(backend)),
        free(FanOut(opened, group, options.threads).limits(progress).memory) {
    options.backend = opened.type->name;
  }

  void add(Set set, const SetSizes& sizes, Progress& progress) {
    const Group& group = *sizes[set].group;
    const std::uint64_t points = sizes[set].points;
    const CostModel::Limits limits = FanOut(opened, group, options.threads).limits(progress);
    EngineOptions own = options;
    if (set == kC) own.lead = sizes[kA].points - points;
    // Each card then has the same part of the witness in all four sums, and no other card has it.
    if (set != kH && opened.type->traits.keeps_scalars && !own.split) own.split = Split::kPoints;
    const std::uint64_t held = make_request(points, opened.type->traits, own).points;
    members.push_back({set, own, least_memory(opened, group, points, own, progress),
                       held * limits.point_bytes.value_or(group.info().point_bytes())});
    least += members.back().least;
  }

  void divide(const Settle& settle) {
    if (free < least) {
      throw NoRoom("the free memory of " + std::to_string(free) + " bytes is shared by " +
                   std::to_string(members.size()) + " tables, which need at least " +
                   std::to_string(least) +
                   "; close another engine or prover, or give it a smaller memory budget");
    }
    std::uint64_t waiting = 0;
    for (const Member& member : members) waiting += member.weight;
    std::uint64_t spare = std::min(options.memory.value_or(free), free) - least;
    for (Member& member : members) {
      member.options.memory = member.least + low(DoubleLimb{spare} * member.weight / waiting);
      spare = spare + member.least - settle(member.set, member.options, opened);
      waiting -= member.weight;
    }
  }

  EngineOptions options;
  OpenBackend opened;
  std::uint64_t free;
  std::vector<Member> members;
  std::uint64_t least = 0;
};

}  // namespace

std::vector<std::string> divide_memory(const SetSizes& sizes, const EngineOptions& options,
                                       OpenBackend opened, const Settle& settle,
                                       Progress& progress) {
  const BackendType& type = *opened.type;
  const Group& g2 = *sizes[kB2].group;
  std::vector<Placement> placements;
  placements.emplace_back(options, std::move(opened), *sizes[kA].group, progress);
  if (type.knows != nullptr && !type.knows(g2, options.profile)) {
    const EngineOptions own = beside_cards(options);
    placements.emplace_back(own,
                            options.backend == "auto"
                                ? open_next_backend(type, g2, own, progress)
                                : open_backend(own.backend, g2, own, own.window, progress),
                            g2, progress);
  }
  for (const Set set : {kH, kB2, kA, kB1, kC}) {
    (set == kB2 ? placements.back() : placements.front()).add(set, sizes, progress);
  }

  const std::uint64_t least = std::max(placements.front().least, placements.back().least);
  if (options.memory && *options.memory < least) {
    throw InputError("a memory budget of " + std::to_string(*options.memory) +
                     " bytes does not hold one chunk of each of the key's tables; the least that "
                     "would do is " +
                     std::to_string(least) + " bytes");
  }
  std::vector<std::string> warnings;
  for (Placement& placement : placements) {
    placement.divide(settle);
    std::ranges::copy(placement.opened.devices.warnings, std::back_inserter(warnings));
  }
  return warnings;
}

}  // namespace optimsm::groth16
