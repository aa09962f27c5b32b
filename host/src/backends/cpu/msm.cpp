#include "backends/cpu/msm.hpp"

#include <algorithm>
#include <tuple>

#include "backends/cpu/wave.hpp"
#include "curves.hpp"

namespace optimsm::cpu {
namespace {

/// Bounds the bookkeeping of a long batch of short MSMs.
constexpr std::size_t kMostTasksInWave = 256;

const Kernels& find_kernels(const GroupInfo& group) {
  const auto all = std::apply(
      [](auto... c) { return std::array{std::pair{c.kInfo.id, &kernels_of<decltype(c)>()}...}; },
      Groups{});
  return *std::ranges::find(all, group.id, [](const auto& entry) { return entry.first; })->second;
}

}  // namespace

// Cuts long tasks and groups short ones into waves, so that working memory does not grow with the
// input and a batch keeps every thread busy.
std::vector<Sum> run_msms(const Table& table, const Plan& plan, std::span<const Task> tasks,
                          Workers workers) {
  const Group& group = table.group();
  const Scheduler scheduler(group.info(), workers.threads);
  const std::size_t scalar_limbs = group.info().scalar_limbs;
  const std::size_t wave_limbs = scheduler.wave_scalars() * scalar_limbs;
  std::vector<Task> pieces;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const std::span<const Limb> scalars = tasks[i].scalars;
    workers.progress.expect(tasks[i].size(group.info()));
    for (std::size_t done = 0; done < scalars.size(); done += wave_limbs) {
      pieces.push_back({scalars.subspan(done, std::min(wave_limbs, scalars.size() - done)),
                        tasks[i].offset + done / scalar_limbs});
      owners.push_back(i);
    }
  }

  const Setup setup{find_kernels(group.info()), scheduler, table, plan};
  std::vector<Sum> sums(tasks.size());
  for (std::size_t next = 0; next < pieces.size();) {
    std::size_t count = 0;
    for (std::size_t limbs = 0; next + count < pieces.size() && count < kMostTasksInWave; ++count) {
      limbs += pieces[next + count].scalars.size();
      if (limbs > wave_limbs) break;
    }
    const auto wave = std::span(pieces).subspan(next, count);
    for (const Sum& sum : run_wave(setup, wave, workers.progress)) {
      Sum& total = sums[owners[next++]];
      total = group.add(total, sum);
    }
  }
  return sums;
}

}  // namespace optimsm::cpu
