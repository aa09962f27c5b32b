#pragma once

#include <ert.h>
#include <xclbin.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "fabric.hpp"
#include "faults.hpp"
#include "hbm.hpp"
#include "marker.hpp"

namespace optimsm::sim {

/// A U55C with its kernel driver, as XRT's library sees them. It outlives the handles that are
/// opened on it, and keeps its state between them. Any thread may call it. What a driver would
/// refuse is a std::system_error.
class VirtualCard {
 public:
  using Uuid = std::array<unsigned char, sizeof(xuid_t)>;

  explicit VirtualCard(unsigned index);

  /// Loads an xclbin. Like a real card, it is left as it is if it holds that one already.
  void program(const axlf* xclbin);

  /// The UUID of the xclbin that it holds, or all zeros if it holds none.
  [[nodiscard]] Uuid uuid();

  /// A compute unit has one owner at a time. Releasing it drops its commands.
  void reserve(unsigned unit, const void* owner);
  void release(unsigned unit, const void* owner);

  std::uint64_t allocate(unsigned bank, std::size_t bytes);
  void free(std::uint64_t address);
  void transfer(std::uint64_t address, std::size_t offset, std::span<std::byte> host, bool upload);

  /// Each unit runs its commands in order, independently of the others.
  void submit(ert_start_kernel_cmd* command, const void* owner);

  /// Ends `victim` but not its kernel, so the card then refuses every xclbin until it is reset.
  void abort(ert_start_kernel_cmd* victim, ert_abort_cmd* command);

  /// Whether a command has ended since the count `seen`, which it updates.
  bool wait(std::uint64_t& seen, std::chrono::milliseconds limit);

 private:
  struct Unit {
    fpga::Port port = 0;
    Addresses reach;
    unsigned pointer_register = 0;
    std::vector<unsigned> word_registers;

    const void* owner = nullptr;
    std::deque<ert_start_kernel_cmd*> queue;
    ert_start_kernel_cmd* running = nullptr;  // none if it was aborted, though the kernel goes on
    Hbm::Block memory;                        // while the kernel runs
    std::vector<std::uint32_t> words;

    [[nodiscard]] bool has_commands() const { return running != nullptr || !queue.empty(); }
  };

  [[nodiscard]] bool has(FaultKind kind) const;
  [[nodiscard]] bool has_work() const;
  void damage(std::uint64_t address, std::span<std::byte> uploaded) const;
  void update_marker();
  void work();
  void launch(Unit& unit);
  void finish(Unit& unit);
  void end(ert_start_kernel_cmd*& command, ert_cmd_state state);

  std::vector<Fault> faults_;
  Marker marker_;
  bool locked_;
  std::mutex mutex_;
  std::condition_variable submitted_;
  std::condition_variable ended_;
  std::uint64_t ended_commands_ = 0;
  unsigned ended_jobs_ = 0;
  bool simulating_ = false;  // the worker is using the fabric, without the lock

  Uuid uuid_{};
  std::vector<Addresses> banks_;
  Hbm hbm_;
  std::vector<Unit> units_;
  std::unique_ptr<Fabric> fabric_;
  std::array<std::byte, protocol::kMaxReportWords * protocol::kWordBytes> last_result_{};
};

}  // namespace optimsm::sim
