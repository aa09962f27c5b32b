#include "support/control_groups.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "support/divide_up.hpp"
#include "support/parallel.hpp"

namespace optimsm {
namespace {

/// The folders of the process's group and of all those above it, since the limit of each holds. A
/// container may see only its own group, at the top, and then the others do not exist.
std::vector<std::filesystem::path> group_folders(const std::filesystem::path& root,
                                                 const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream listed(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(listed, number, ':') &&
                                               std::getline(listed, controllers, ':') &&
                                               std::getline(listed, group);) {
    const bool is_unified = controllers.empty();
    if (!is_unified && ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    folders.push_back(root / "sys/fs/cgroup" / (is_unified ? "" : controller));
    for (const std::filesystem::path& name : std::filesystem::path(group).relative_path()) {
      folders.push_back(folders.back() / name);
    }
  }
  return folders;
}

}  // namespace

std::optional<unsigned> processor_quota(const std::filesystem::path& root) {
  std::optional<unsigned> least;
  for (const std::filesystem::path& folder : group_folders(root, "cpu")) {
    // No limit is written as "max" in version 2, and as -1 in version 1.
    std::int64_t quota = 0;
    std::int64_t period = 0;
    std::ifstream(folder / "cpu.max") >> quota >> period;
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
    if (quota <= 0 || period <= 0) continue;
    least = std::min<std::uint64_t>(least.value_or(kMaxThreads), divide_up(quota, period));
  }
  return least;
}

std::optional<std::uint64_t> memory_limit(const std::filesystem::path& root) {
  std::optional<std::uint64_t> least;
  for (const std::filesystem::path& folder : group_folders(root, "memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (std::uint64_t limit = 0; std::ifstream(folder / file) >> limit) {
        least = std::min(least.value_or(limit), limit);
      }
    }
  }
  return least;
}

}  // namespace optimsm
