#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "faults.hpp"
#include "protocol.hpp"

namespace optimsm::sim {

/// The Verilated msm_kernel, out of reset. Only its own source depends on the curve and profile.
class RtlKernel {
 public:
  struct Stream {
    std::uint8_t* valid;
    std::uint8_t* ready;
    void* data;
  };

  RtlKernel();
  ~RtlKernel();

  /// One clock cycle. No output of the kernel depends on an input of the same cycle.
  void tick();

  /// Has upsets.sv flip a bit at its next chance, after those that were asked for before.
  void upset(const Fault& fault);

  Stream digits{};
  std::array<Stream, protocol::kLanes> points{};
  Stream reports{};

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};

}  // namespace optimsm::sim
