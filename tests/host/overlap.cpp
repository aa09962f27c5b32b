// Runs a batch of four MSMs on a simulated card. For each upload it prints what goes up
// and how many jobs are under way, or that it wipes the buffer. It also prints what is freed.

#include <algorithm>
#include <iostream>
#include <numeric>

#include "backends/fpga/card_device.hpp"
#include "backends/fpga/rack.hpp"
#include "backends/plugin.hpp"

namespace optimsm::fpga {
namespace {

class WatchedBuffer final : public CardBuffer {
 public:
  WatchedBuffer(std::shared_ptr<CardBuffer> buffer, Port port, const unsigned& under_way)
      : buffer_(std::move(buffer)), port_(port), under_way_(under_way) {}

  ~WatchedBuffer() override { std::cout << name() << " freed\n"; }

  [[nodiscard]] const std::shared_ptr<CardBuffer>& inner() const { return buffer_; }
  [[nodiscard]] std::span<std::byte> host() override { return buffer_->host(); }

  void upload(std::size_t offset, std::size_t bytes) override {
    const bool zeros =
        std::ranges::all_of(host(), [](std::byte byte) { return byte == std::byte{0}; });
    std::cout << name() << ' '
              << (zeros && bytes == host().size() ? "wiped" : std::to_string(under_way_)) << '\n';
    buffer_->upload(offset, bytes);
  }

  void download(std::size_t offset, std::size_t bytes) override {
    buffer_->download(offset, bytes);
  }

 private:
  [[nodiscard]] const char* name() const {
    return port_ == kScalarPort ? "scalars" : port_ == kResultPort ? "results" : "table";
  }

  std::shared_ptr<CardBuffer> buffer_;
  Port port_;
  const unsigned& under_way_;
};

class WatchedCard final : public Card {
 public:
  explicit WatchedCard(std::unique_ptr<Card> card) : card_(std::move(card)) {}

  [[nodiscard]] const CardInfo& info() const override { return card_->info(); }

  std::shared_ptr<CardBuffer> allocate(Port port, std::size_t bytes) override {
    return std::make_shared<WatchedBuffer>(card_->allocate(port, bytes), port, under_way_);
  }

  void start(const protocol::Job& job, const JobBuffers& buffers) override {
    JobBuffers inner;
    std::ranges::transform(buffers, inner.begin(), [](const std::shared_ptr<CardBuffer>& buffer) {
      return static_cast<WatchedBuffer&>(*buffer).inner();
    });
    card_->start(job, inner);
    ++under_way_;
  }

  bool wait(std::chrono::milliseconds patience) override {
    const bool ended = card_->wait(patience);
    if (ended) --under_way_;
    return ended;
  }

 private:
  std::unique_ptr<Card> card_;
  unsigned under_way_ = 0;
};

void run_batch() {
  constexpr std::size_t kPoints = 300;
  const Group& group = find_group("bn254");
  const GroupInfo& curve = group.info();
  std::unique_ptr<Rack> rack;
  Plugin("optimsm_sim_bn254_default", "`make build` builds it")
      .function<decltype(optimsm_find_cards)>("optimsm_find_cards")({"bn254", "default", {}}, rack);
  CardDevice device(0, std::make_unique<WatchedCard>(rack->open(0)), find_design(curve, "default"),
                    group);

  std::vector<Limb> scalars(kPoints * curve.scalar_limbs);
  std::iota(scalars.begin(), scalars.end(), 1);
  const auto logarithm = std::span(scalars).first(curve.scalar_limbs);
  std::vector<Limb> points(kPoints * curve.point_limbs());
  Progress progress;
  group.progression(logarithm, logarithm, points, {1, progress});
  PlanRequest request;
  request.points = kPoints;
  const Plan plan = choose_plan(curve, request, *device.cost_model(group));
  const Table table = precompute({&group, points, nullptr}, plan.shape, {1, progress});
  std::unique_ptr<Resident> key = device.load(table, plan, share(plan, 0), {1, progress});

  std::cout << "begin\n";
  key->compute(std::vector<Task>(4, {scalars}), {1, progress});
  std::cout << "end\n";
  key.reset();
  std::cout << "closed\n";
}

}  // namespace
}  // namespace optimsm::fpga

int main() try { optimsm::fpga::run_batch(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
