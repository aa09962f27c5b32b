// The plugin behind the backends `sim` and `sim-exact`.
#include <cstring>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "backends/fpga/rack.hpp"
#include "backends/plugin.hpp"
#include "board.hpp"
#include "support/errors.hpp"
#include "support/secret.hpp"

namespace optimsm::sim {
namespace {

/// Two copies, as under XRT, so that a missing upload shows.
class SimulatedBuffer final : public fpga::CardBuffer {
 public:
  explicit SimulatedBuffer(std::size_t bytes) : host_(bytes), device_(bytes) {}

  [[nodiscard]] std::span<std::byte> host() override { return host_; }
  [[nodiscard]] std::span<std::byte> device() { return device_; }

  void upload(std::size_t offset, std::size_t bytes) override {
    std::memcpy(&device_[offset], &host_[offset], bytes);
  }

  void download(std::size_t offset, std::size_t bytes) override {
    std::memcpy(&host_[offset], &device_[offset], bytes);
  }

 private:
  static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16, "as host() promises");

  std::vector<std::byte> host_;
  std::vector<std::byte> device_;
};

/// Time passes only inside wait(), and a job starts only when the one before it has ended. So the
/// cycle counts do not depend on the host's timing, and no job is credited with a head start.
class SimulatedCard final : public fpga::Card {
 public:
  // The board notices a deadlock by itself, so a slow machine need not meet a deadline.
  explicit SimulatedCard(unsigned id)
      : info_{.name = "simulated card " + std::to_string(id),
              .address = {},
              .clock_mhz = protocol::kAssumedClockMhz,
              .timeout = std::chrono::milliseconds::max()},
        faults_(faults_of(id)) {}

  [[nodiscard]] const fpga::CardInfo& info() const override { return info_; }

  std::shared_ptr<fpga::CardBuffer> allocate(fpga::Port port, std::size_t bytes) override {
    const std::uint64_t capacity = port == fpga::kScalarPort   ? protocol::kScalarsPortBytes
                                   : port == fpga::kResultPort ? protocol::kResultsPortBytes
                                                               : protocol::kBasesPortBytes;
    if (bytes > capacity) throw DeviceError("a port has no " + std::to_string(bytes) + " bytes");
    return std::make_shared<SimulatedBuffer>(bytes);
  }

  void start(const protocol::Job& job, const fpga::JobBuffers& buffers) override {
    jobs_.push_back({job, buffers});
  }

  bool wait(std::chrono::milliseconds patience) override {
    constexpr std::uint64_t kCyclesBetweenLooks = 64;
    if (forgotten_ > 0) {
      --forgotten_;
      return true;
    }
    const auto end = std::chrono::steady_clock::now() + patience;
    if (!board_) board_ = std::make_unique<Board>();
    if (!launched_) launch(jobs_.front().job, jobs_.front().buffers);
    launched_ = true;
    while (!board_->run(kCyclesBetweenLooks)) {
      if (std::chrono::steady_clock::now() >= end) return false;
    }
    jobs_.pop_front();
    ++ended_jobs_;
    launched_ = false;
    return true;
  }

  /// Freeing the board wipes it. The keys that stay get a new one.
  void forget() noexcept override {
    board_.reset();
    forgotten_ += jobs_.size();
    jobs_.clear();
    launched_ = false;
  }

 private:
  struct Queued {
    Secret<protocol::Job> job;
    fpga::JobBuffers buffers;
  };

  void launch(const protocol::Job& job, const fpga::JobBuffers& buffers) {
    const auto on = [&](fpga::Port port, std::span<const std::uint32_t> arguments) {
      board_->launch(port, static_cast<SimulatedBuffer&>(*buffers[port]).device(), arguments);
    };
    for (protocol::Job own = job; own.lane < protocol::kLanes; ++own.lane) {
      on(own.lane, protocol::point_reader_arguments(own));
    }
    on(fpga::kScalarPort, protocol::scalar_reader_arguments(job));
    on(fpga::kResultPort, protocol::result_writer_arguments(job));
    for (const Fault& fault : faults_) {
      if (fault.upsets_after(ended_jobs_)) board_->upset(fault);
    }
  }

  fpga::CardInfo info_;
  std::vector<Fault> faults_;  // of which only the upsets act on this card
  unsigned ended_jobs_ = 0;
  std::deque<Queued> jobs_;
  std::unique_ptr<Board> board_;  // after the jobs, whose buffers its kernels use until it is gone
  bool launched_ = false;         // whether the board has begun the oldest job
  std::size_t forgotten_ = 0;     // jobs that forget() dropped, and that nobody has waited for yet
};

class SimulatedRack final : public fpga::Rack {
 public:
  [[nodiscard]] unsigned size() const override { return std::numeric_limits<unsigned>::max(); }
  [[nodiscard]] std::string image() const override { return {}; }  // a plugin has only one

  [[nodiscard]] std::unique_ptr<fpga::Card> open(unsigned id) const override {
    return std::make_unique<SimulatedCard>(id);
  }

  [[nodiscard]] CardStatus examine(unsigned id) const override {
    return {id, {}, CardState::kFree, "it is simulated"};
  }
};

}  // namespace
}  // namespace optimsm::sim

unsigned optimsm_plugin_version() { return optimsm::kPluginVersion; }

void optimsm_find_cards(const optimsm::fpga::CardRequest& /*request*/,
                        std::unique_ptr<optimsm::fpga::Rack>& rack) {
  rack = std::make_unique<optimsm::sim::SimulatedRack>();
}
