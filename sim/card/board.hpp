#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "backends/fpga/card.hpp"
#include "faults.hpp"

namespace optimsm::sim {

/// The kernels of one card, wired together: the real HLS sources around the Verilated RTL.
/// One thread at a time calls it. A kernel that misbehaves is a DeviceError.
class Board {
 public:
  Board();
  ~Board();

  /// Starts the HLS kernel of `port`, which must be idle, on that port's buffer. `arguments` are
  /// the kernel's 32-bit ones.
  void launch(fpga::Port port, std::span<std::byte> buffer,
              std::span<const std::uint32_t> arguments);

  /// Flips one bit in the RTL kernel, at its next chance. The fault must be an upset.
  void upset(const Fault& fault);

  [[nodiscard]] bool running(fpga::Port port) const;

  /// Runs for at most `cycles`, and returns whether every HLS kernel has ended.
  bool run(std::uint64_t cycles);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace optimsm::sim
