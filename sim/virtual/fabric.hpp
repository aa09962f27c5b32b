#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "backends/fpga/card.hpp"
#include "faults.hpp"

namespace optimsm::sim {

/// A Board, behind an interface: each curve and profile is a library of its own, and an xclbin
/// says which to load.
class Fabric {
 public:
  virtual ~Fabric() = default;
  virtual void launch(fpga::Port port, std::span<std::byte> buffer,
                      std::span<const std::uint32_t> arguments) = 0;
  virtual void upset(const Fault& fault) = 0;
  [[nodiscard]] virtual bool running(fpga::Port port) const = 0;
  virtual void run(std::uint64_t cycles) = 0;
};

}  // namespace optimsm::sim

extern "C" [[gnu::visibility("default")]] void optimsm_make_fabric(
    std::unique_ptr<optimsm::sim::Fabric>& fabric);
