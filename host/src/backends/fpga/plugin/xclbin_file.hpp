#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "backends/fpga/design.hpp"

namespace optimsm::fpga {

using Uuid = std::array<unsigned char, 16>;

struct XclbinFile {
  std::filesystem::path path;
  Uuid uuid{};
  double clock_mhz = 0;  // of the kernels; 0 if the file names none
};

/// The xclbin of that design: `place` itself, or the first by name if `place` is a folder. It goes
/// by the keys that `make hw` writes into the file, so no card is programmed to find out. Throws
/// DeviceError with what is wrong with each file.
XclbinFile choose_xclbin(const std::filesystem::path& place, const Design& design);

/// The xclbin in `place` that has this UUID, if `make hw` built it, for whatever design.
std::optional<XclbinFile> find_xclbin(const std::filesystem::path& place, const Uuid& uuid);

}  // namespace optimsm::fpga
