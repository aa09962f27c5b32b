// The limits that Linux's control groups, of either version, put on this process.

#pragma once

#include <filesystem>
#include <optional>

namespace optimsm {

/// The processors' worth of time that the process may use, rounded up, if that is limited.
/// `root` holds proc and sys.
std::optional<unsigned> processor_quota(const std::filesystem::path& root = "/");

}  // namespace optimsm
