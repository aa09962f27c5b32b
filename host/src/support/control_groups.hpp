// The limits that Linux's control groups, of either version, put on this process.

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace optimsm {

/// The processors' worth of time that the process may use, rounded up, if that is limited.
/// `root` holds proc and sys.
std::optional<unsigned> processor_quota(const std::filesystem::path& root = "/");

/// The bytes of memory that the process may use, if that is limited. Version 1 gives a number near
/// 2^63 for no limit. `root` holds proc and sys.
std::optional<std::uint64_t> memory_limit(const std::filesystem::path& root = "/");

}  // namespace optimsm
