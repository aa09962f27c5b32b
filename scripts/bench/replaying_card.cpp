// A plugin in the place of XRT's, for stages.py. Its one card simulates each job the first
// time. When the job comes again it gives the same report at once, and takes the job's cycles by
// the wall clock. The driver's checksums refuse that report for any other scalars.

#include <map>

#include "backends/fpga/rack.hpp"
#include "backends/plugin.hpp"
#include "paced_card.hpp"

namespace optimsm::fpga {
namespace {

/// Its transfers only take their time.
class ReplayingBuffer final : public CardBuffer {
 public:
  explicit ReplayingBuffer(std::shared_ptr<CardBuffer> buffer) : simulated(std::move(buffer)) {}

  [[nodiscard]] std::span<std::byte> host() override { return simulated->host(); }
  void upload(std::size_t /*offset*/, std::size_t bytes) override { transfer(bytes); }
  void download(std::size_t /*offset*/, std::size_t /*bytes*/) override { call_driver(1); }

  std::shared_ptr<CardBuffer> simulated;
};

class ReplayingCard final : public Card {
 public:
  ReplayingCard(std::unique_ptr<Card> simulated, const Design& design)
      : simulated_(std::move(simulated)), report_bytes_(report_bytes(design)) {}

  [[nodiscard]] const CardInfo& info() const override { return simulated_->info(); }

  std::shared_ptr<CardBuffer> allocate(Port port, std::size_t bytes) override {
    return std::make_shared<ReplayingBuffer>(simulated_->allocate(port, bytes));
  }

  void start(const protocol::Job& job, const JobBuffers& buffers) override {
    call_driver(kPorts);
    const std::span place = buffers[kResultPort]->host().subspan(report_place(job), report_bytes_);
    std::vector<std::byte>& report = reports_[{buffers.front(), arguments_of(job)}];
    if (report.empty()) {
      simulate(job, buffers);
      report.assign(place.begin(), place.end());
    }
    std::ranges::copy(report, place.begin());
    set_field(place, protocol::report::kTag, job.tag);
    jobs_.start(static_cast<double>(field(place, protocol::report::kCycles)));
  }

  bool wait(std::chrono::milliseconds patience) override { return jobs_.wait(patience); }

 private:
  using Arguments = std::array<std::uint32_t, sizeof(protocol::Job) / sizeof(std::uint32_t)>;

  /// Without those that differ from one proof to the next.
  static Arguments arguments_of(protocol::Job job) {
    job.tag = job.slot = job.first_scalar_tile = 0;
    return std::bit_cast<Arguments>(job);
  }

  void simulate(const protocol::Job& job, const JobBuffers& buffers) {
    JobBuffers own;
    for (Port port = 0; port < kPorts; ++port) {
      own[port] = static_cast<ReplayingBuffer&>(*buffers[port]).simulated;
      own[port]->upload(0, own[port]->host().size());
    }
    simulated_->start(job, own);
    while (!simulated_->wait(std::chrono::seconds(1))) continue;
    own[kResultPort]->download(report_place(job), report_bytes_);
  }

  std::unique_ptr<Card> simulated_;
  std::size_t report_bytes_;
  PacedJobs jobs_;

  /// By a buffer of the job's table, and its arguments.
  std::map<std::pair<std::shared_ptr<CardBuffer>, Arguments>, std::vector<std::byte>> reports_;
};

class ReplayingRack final : public Rack {
 public:
  explicit ReplayingRack(const CardRequest& request)
      : design_(find_design(find_group(request.curve), request.profile)),
        simulated_(simulated_rack(design_)) {}

  [[nodiscard]] unsigned size() const override { return 1; }
  [[nodiscard]] std::string image() const override { return "replaying"; }
  [[nodiscard]] CardStatus examine(unsigned id) const override { return simulated_->examine(id); }

  [[nodiscard]] std::unique_ptr<Card> open(unsigned id) const override {
    return std::make_unique<ReplayingCard>(simulated_->open(id), design_);
  }

 private:
  Design design_;
  std::unique_ptr<Rack> simulated_;
};

}  // namespace
}  // namespace optimsm::fpga

unsigned optimsm_plugin_version() { return optimsm::kPluginVersion; }

void optimsm_find_cards(const optimsm::fpga::CardRequest& request,
                        std::unique_ptr<optimsm::fpga::Rack>& rack) {
  rack = std::make_unique<optimsm::fpga::ReplayingRack>(request);
}
