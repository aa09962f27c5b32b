// A card that computes nothing, but takes as long as a real one is modelled to, by the wall clock.

#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <deque>
#include <thread>
#include <vector>

#include "backends/fpga/card_model.hpp"
#include "backends/fpga/pace.hpp"
#include "backends/fpga/rack.hpp"
#include "backends/fpga/report.hpp"
#include "backends/fpga/scalar_banks.hpp"
#include "backends/plugin.hpp"

namespace optimsm::fpga {

using Clock = std::chrono::steady_clock;

inline Clock::time_point later(Clock::time_point time, double seconds) {
  return time + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// Keeps the processor busy, as the driver would.
inline void call_driver(unsigned calls) {
  const auto end = later(Clock::now(), calls * protocol::kAssumedDriverCallMicroseconds * 1e-6);
  while (Clock::now() < end) continue;
}

/// Takes the time of an upload.
inline void transfer(std::size_t bytes) {
  call_driver(1);
  std::this_thread::sleep_until(
      later(Clock::now(), static_cast<double>(bytes) / pace::kPcieBytesPerSecond));
}

/// Jobs that take their cycles one after another.
class PacedJobs {
 public:
  void start(double cycles) {
    const Clock::time_point now = Clock::now();
    ends_.push_back(
        later(ends_.empty() ? now : std::max(now, ends_.back()), cycles / pace::kClockHz));
  }

  bool wait(std::chrono::milliseconds patience) {
    std::this_thread::sleep_until(std::min(ends_.front(), Clock::now() + patience));
    if (Clock::now() < ends_.front()) return false;
    ends_.pop_front();
    return true;
  }

 private:
  std::deque<Clock::time_point> ends_;  // of those under way
};

inline std::unique_ptr<Rack> simulated_rack(const Design& design) {
  const std::string curve = design.curve.name;
  std::unique_ptr<Rack> rack;
  Plugin("optimsm_sim_" + curve + "_" + design.profile.name, "`make bench` builds it")
      .function<decltype(optimsm_find_cards)>("optimsm_find_cards")(
          {curve, design.profile.name, {}}, rack);
  return rack;
}

inline void set_field(std::span<std::byte> report, protocol::Field where, std::uint32_t value) {
  for (unsigned bit = 0; bit < where.width; ++bit) {
    std::byte& byte = report[(where.offset + bit) / 8];
    const std::byte mask = std::byte{1} << (where.offset + bit) % 8;
    byte = (value >> bit & 1U) != 0 ? byte | mask : byte & ~mask;
  }
}

inline std::size_t report_place(const protocol::Job& job) {
  return std::size_t{job.slot} * protocol::kMaxReportWords * protocol::kWordBytes;
}

/// Whole pages, as XRT's buffers are. They take memory only once they are written.
class ZeroPages {
 public:
  explicit ZeroPages(std::size_t bytes)
      : start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        bytes_(bytes) {
    if (start_ == MAP_FAILED) throw std::bad_alloc();
  }
  ZeroPages(const ZeroPages&) = delete;
  ZeroPages& operator=(const ZeroPages&) = delete;
  ~ZeroPages() { munmap(start_, bytes_); }

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {static_cast<T*>(start_), bytes_ / sizeof(T)};
  }

 private:
  void* start_;
  std::size_t bytes_;
};

class PacedBuffer final : public CardBuffer {
 public:
  PacedBuffer(std::shared_ptr<ZeroPages> pages, bool is_paced)
      : pages_(std::move(pages)), is_paced_(is_paced) {}

  [[nodiscard]] std::span<std::byte> host() override { return pages_->as<std::byte>(); }
  void upload(std::size_t /*offset*/, std::size_t bytes) override {
    if (is_paced_) transfer(bytes);
  }
  void download(std::size_t /*offset*/, std::size_t /*bytes*/) override { call_driver(1); }

 private:
  std::shared_ptr<ZeroPages> pages_;
  bool is_paced_;
};

/// It answers every job with one report, whose counts and checksums it mends. Its table must be all
/// infinity, so that its lanes can share their memory, and every call must have the same scalars.
class PacedCard final : public Card {
 public:
  PacedCard(const Group& group, const Design& design, std::vector<std::byte> report)
      : curve_(group.info()), design_(design), report_(std::move(report)) {
    std::vector<std::byte> infinity(card_point_bytes(curve_));
    to_card_points(curve_, {}, infinity);
    infinity_fold_ = checksum(infinity, card_entry_bytes(curve_));
  }

  [[nodiscard]] const CardInfo& info() const override { return info_; }

  std::shared_ptr<CardBuffer> allocate(Port port, std::size_t bytes) override {
    if (port >= protocol::kLanes) {
      return std::make_shared<PacedBuffer>(std::make_shared<ZeroPages>(bytes), true);
    }
    if (port == 0) lane_ = std::make_shared<ZeroPages>(bytes);
    return std::make_shared<PacedBuffer>(lane_, false);
  }

  void start(const protocol::Job& job, const JobBuffers& buffers) override {
    call_driver(kPorts);
    const Range pass = Range{job.iteration, job.iteration + design_.card.adders};
    const double cycles =
        job.tiles == 0
            ? 0
            : CardModel(curve_, design_)
                  .job_cycles({job.stride, job.iterations, {}}, {job.offset, job.window},
                              pass.within({0, job.iterations}),
                              std::uint64_t{job.tiles} * protocol::kTilePoints, job.aggregate != 0);
    under_way_.start(cycles);
    answer(job, buffers);
  }

  bool wait(std::chrono::milliseconds patience) override { return under_way_.wait(patience); }

  /// Before each call. The scalars' checksums are worked out in the first, which is not timed.
  void rewind() { jobs_ = 0; }

 private:
  void answer(const protocol::Job& job, const JobBuffers& buffers) {
    Checksum of_scalars = 0;
    if (job.tiles != 0) {
      if (jobs_ == checksums_.size()) {
        const std::span<const std::byte> scalars = buffers[kScalarPort]->host().subspan(
            job.first_scalar_tile * ScalarBanks::kTileBytes, job.tiles * ScalarBanks::kTileBytes);
        checksums_.push_back(checksum(scalars, kScalarBytes));
      }
      of_scalars = checksums_[jobs_++];
    }
    const std::uint32_t rows = job.tiles * std::popcount(job.plane_mask) * protocol::kTileRows;
    set_field(report_, protocol::report::kTag, job.tag);
    set_field(report_, protocol::report::kRows, rows * card_parts(curve_));
    set_field(report_, protocol::report::kScalarChecksum, of_scalars);
    set_field(report_, protocol::report::kTableChecksum, rows * protocol::kLanes * infinity_fold_);
    std::ranges::copy(report_, &buffers[kResultPort]->host()[report_place(job)]);
  }

  CardInfo info_{.name = "paced card",
                 .address = {},
                 .clock_mhz = protocol::kAssumedClockMhz,
                 .timeout = std::chrono::minutes(1)};
  const GroupInfo& curve_;
  Design design_;
  std::vector<std::byte> report_;
  Checksum infinity_fold_;
  std::shared_ptr<ZeroPages> lane_;
  PacedJobs under_way_;
  std::vector<Checksum> checksums_;  // of the scalars of each job of a call
  std::size_t jobs_ = 0;             // of this call
};

}  // namespace optimsm::fpga
