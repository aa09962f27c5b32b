#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "protocol.hpp"

namespace optimsm::fpga {

/// A card's memory ports. Each has one HLS kernel. The first kLanes hold the tables.
using Port = unsigned;
inline constexpr Port kScalarPort = protocol::kLanes;
inline constexpr Port kResultPort = protocol::kLanes + 1;
inline constexpr Port kPorts = protocol::kLanes + 2;

/// A buffer takes whole pages. One page of each port is kept for jobs that read nothing.
inline constexpr std::size_t kPageBytes = 4096;

/// Memory behind one port, and the host's copy of it. Both are freed with it.
class CardBuffer {
 public:
  virtual ~CardBuffer() = default;

  /// Aligned to 16 bytes at least, as copy_scalars() needs.
  [[nodiscard]] virtual std::span<std::byte> host() = 0;

  /// Copy between the two, also while jobs are under way.
  virtual void upload(std::size_t offset, std::size_t bytes) = 0;
  virtual void download(std::size_t offset, std::size_t bytes) = 0;
};

/// The buffer that each kernel of a job works on.
using JobBuffers = std::array<std::shared_ptr<CardBuffer>, kPorts>;

struct CardInfo {
  std::string name;     // for messages, such as "card 2 (0000:3b:00.1)"
  std::string address;  // on the PCI bus; empty if it has none
  double clock_mhz = 0;
  std::chrono::milliseconds timeout{};  // the longest that one job may take
  bool outlives_process = false;        // so its jobs must end before it is closed
};

/// The end of a message about a card that only a reset will mend.
inline std::string reset_advice(const std::string& address) {
  return "run `xrt-smi reset" + (address.empty() ? "" : " --device " + address) + "`";
}

/// One card, real or simulated. One thread at a time calls it and its buffers. Every failure is a
/// DeviceError.
class Card {
 public:
  virtual ~Card() = default;

  [[nodiscard]] virtual const CardInfo& info() const = 0;

  virtual std::shared_ptr<CardBuffer> allocate(Port port, std::size_t bytes) = 0;

  /// Queues a job on every kernel, counting its `lane` up from 0, and keeps the buffers until it
  /// ends. At most protocol::kReportSlots are under way.
  virtual void start(const protocol::Job& job, const JobBuffers& buffers) = 0;

  /// Whether the oldest job has ended, after waiting for about `patience` at most.
  virtual bool wait(std::chrono::milliseconds patience) = 0;

  /// A card whose kernels live in this process wipes their state, and ends the jobs under way with
  /// no report.
  virtual void forget() noexcept {}
};

}  // namespace optimsm::fpga
