#include "backends/fpga/plugin/xrt_card.hpp"

#include <xrt/xrt_bo.h>
#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>
#if __has_include(<xrt/experimental/xrt_system.h>)  // since XRT 2.19
#include <xrt/experimental/xrt_system.h>
#else
#include <experimental/xrt_system.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <deque>
#include <future>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "support/errors.hpp"

namespace optimsm::fpga {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr int kBufferArgument = 0;
constexpr int kFirstWordArgument = 2;  // after the stream, which the host does not set

/// XRT 2.13 does not lock its table of devices, so cards are opened and closed one at a time.
std::timed_mutex opening;

/// How long XRT gets to let go of a card.
constexpr milliseconds kGrace = 2s;
constexpr milliseconds kLongestProgramming = 1min;

/// The driver's error number, if it is the driver that refused.
int error_number(const std::exception& error) {
  const auto* refusal = dynamic_cast<const std::system_error*>(&error);
  return refusal != nullptr ? std::abs(refusal->code().value()) : 0;
}

std::string could_not(const std::string& action, const std::exception& error) {
  return "XRT could not " + action + ": " + error.what();
}

auto through_xrt(const std::string& action, const auto& call) {
  try {
    return call();
  } catch (const std::exception& error) {
    throw DeviceError(could_not(action, error));
  }
}

std::string kernel_of(Port port) {
  return port == kScalarPort   ? "scalar_reader"
         : port == kResultPort ? "result_writer"
                               : "point_reader";
}

/// The compute unit of a port, as connectivity/ names it.
std::string unit_of(Port port) {
  return kernel_of(port) + "_" + std::to_string(port < protocol::kLanes ? port + 1 : 1);
}

std::string address_of(const xrt::device& device) {
  try {
    return device.get_info<xrt::info::device::bdf>();
  } catch (const std::exception&) {
    return "";  // an emulated card has none
  }
}

class XrtBuffer final : public CardBuffer {
 public:
  explicit XrtBuffer(xrt::bo buffer)
      : buffer_(std::move(buffer)), host_(buffer_.map<std::byte*>(), buffer_.size()) {}

  [[nodiscard]] const xrt::bo& xrt() const { return buffer_; }
  [[nodiscard]] std::span<std::byte> host() override { return host_; }

  void upload(std::size_t offset, std::size_t bytes) override {
    through_xrt("copy to the card", [&] { buffer_.sync(XCL_BO_SYNC_BO_TO_DEVICE, bytes, offset); });
  }

  void download(std::size_t offset, std::size_t bytes) override {
    through_xrt("copy from the card",
                [&] { buffer_.sync(XCL_BO_SYNC_BO_FROM_DEVICE, bytes, offset); });
  }

 private:
  xrt::bo buffer_;
  std::span<std::byte> host_;
};

struct StartedJob {
  JobBuffers buffers;
  std::vector<xrt::run> runs;  // one for each port
};

/// Everything of XRT's that one card holds.
struct Resources {
  xrt::device device;
  std::array<xrt::kernel, kPorts> units;
  std::deque<StartedJob> jobs;

  void abort_jobs() {
    for (; !jobs.empty(); jobs.pop_back()) {  // the youngest first, or they would start
      for (xrt::run& run : jobs.back().runs) {
        if (run.state() < ERT_CMD_STATE_COMPLETED) run.abort();
      }
    }
  }
};

/// XRT's abort has no deadline, and a dead card never answers it. Then the thread is left behind,
/// with the buffers that the card may yet write to.
void release(std::unique_ptr<Resources> resources) {
  std::packaged_task<void()> task([resources = std::move(resources)]() mutable {
    std::unique_ptr<Resources> owned = std::move(resources);
    owned->abort_jobs();
    const std::unique_lock turn(opening, kGrace);
    owned.reset();
  });
  const std::future<void> done = task.get_future();
  std::thread thread(std::move(task));
  if (done.wait_for(kGrace) == std::future_status::ready) {
    thread.join();
  } else {
    thread.detach();
  }
}

class XrtCard final : public Card {
 public:
  XrtCard(unsigned id, const XclbinFile& xclbin, milliseconds timeout) {
    xrt::device& device = xrt_->device;
    device = through_xrt("open it", [&] { return xrt::device(id); });
    const std::string address = address_of(device);
    info_ = {.name = "card " + std::to_string(id) + (address.empty() ? "" : " (" + address + ")"),
             .address = address,
             .clock_mhz = xclbin.clock_mhz,
             .timeout = timeout,
             .outlives_process = true};
    reserve(program(xclbin));
  }

  XrtCard(const XrtCard&) = delete;
  XrtCard& operator=(const XrtCard&) = delete;
  ~XrtCard() override { release(std::move(xrt_)); }

  [[nodiscard]] const CardInfo& info() const override { return info_; }

  std::shared_ptr<CardBuffer> allocate(Port port, std::size_t bytes) override {
    return through_xrt("allocate " + std::to_string(bytes) + " bytes for " + unit_of(port), [&] {
      const xrt::memory_group banks = xrt_->units[port].group_id(kBufferArgument);
      return std::make_shared<XrtBuffer>(xrt::bo(xrt_->device, bytes, banks));
    });
  }

  void start(const protocol::Job& job, const JobBuffers& buffers) override {
    xrt_->jobs.push_back({buffers, {}});
    for (protocol::Job own = job; own.lane < protocol::kLanes; ++own.lane) {
      start_unit(own.lane, protocol::point_reader_arguments(own));
    }
    start_unit(kScalarPort, protocol::scalar_reader_arguments(job));
    start_unit(kResultPort, protocol::result_writer_arguments(job));
  }

  bool wait(milliseconds patience) override {
    const std::vector<xrt::run>& runs = xrt_->jobs.front().runs;
    if (runs.size() != kPorts) throw DeviceError("a job was started only in part");
    const auto completes = [&](const xrt::run& run) {
      const milliseconds limit = std::max(patience, 1ms);  // to XRT, zero means for ever
      return through_xrt("wait", [&] { return run.wait(limit); }) == ERT_CMD_STATE_COMPLETED;
    };
    // The result writer ends last, so only the first of these waits takes time.
    if (std::all_of(runs.rbegin(), runs.rend(), completes)) {
      xrt_->jobs.pop_front();
      return true;
    }
    for (Port port = 0; port < kPorts; ++port) {
      const ert_cmd_state state = through_xrt("poll", [&] { return runs[port].state(); });
      if (state > ERT_CMD_STATE_COMPLETED) {
        throw DeviceError(unit_of(port) + " ended in an error (XRT's command state " +
                          std::to_string(state) + "); " + reset_advice(info_.address));
      }
    }
    return false;
  }

 private:
  xrt::uuid program(const XclbinFile& xclbin) {
    try {
      return xrt_->device.load_xclbin(xclbin.path.string());
    } catch (const std::exception& error) {
      if (error_number(error) == EDEADLK) {
        throw Refusal(CardState::kNeedsReset, "its driver has locked it after an aborted job: " +
                                                  reset_advice(info_.address));
      }
      if (error_number(error) == EBUSY) {
        throw Refusal(CardState::kBusy, "it is in use, with another xclbin");
      }
      throw DeviceError(could_not("load " + xclbin.path.string(), error));
    }
  }

  /// Two processes' jobs would interleave on the streams and share the buckets.
  void reserve(const xrt::uuid& xclbin) {
    for (Port port = 0; port < kPorts; ++port) {
      try {
        xrt_->units[port] =
            xrt::kernel(xrt_->device, xclbin, kernel_of(port) + ":{" + unit_of(port) + "}",
                        xrt::kernel::cu_access_mode::exclusive);
      } catch (const std::exception& error) {
        if (error_number(error) == EBUSY || error_number(error) == EPERM) {
          throw Refusal(CardState::kBusy, "it is in use by another process");
        }
        throw DeviceError(could_not("reserve " + unit_of(port) + ", which may be in use", error));
      }
    }
  }

  void start_unit(Port port, std::span<const std::uint32_t> words) {
    StartedJob& job = xrt_->jobs.back();
    through_xrt("start " + unit_of(port), [&] {
      xrt::run run(xrt_->units[port]);
      run.set_arg(kBufferArgument, static_cast<const XrtBuffer&>(*job.buffers[port]).xrt());
      for (int index = kFirstWordArgument; const std::uint32_t word : words) {
        run.set_arg(index++, word);
      }
      run.start();
      job.runs.push_back(std::move(run));
    });
  }

  CardInfo info_;
  std::unique_ptr<Resources> xrt_ = std::make_unique<Resources>();
};

}  // namespace

unsigned count_xrt_cards() try {
  return through_xrt("start", xrt::system::enumerate_devices);
} catch (const DeviceError& error) {
  throw NoDevice(error.what());
}

Glance glance_at_xrt_card(unsigned id) {
  const std::unique_lock turn(opening, kLongestProgramming);
  return through_xrt("open it", [&] {
    const xrt::device device(id);
    return Glance{address_of(device), std::to_array(device.get_xclbin_uuid().get())};
  });
}

std::unique_ptr<Card> open_xrt_card(unsigned id, const XclbinFile& xclbin, milliseconds timeout) {
  const std::unique_lock turn(opening, kLongestProgramming);
  return std::make_unique<XrtCard>(id, xclbin, timeout);
}

}  // namespace optimsm::fpga
