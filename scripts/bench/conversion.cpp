// Times the conversion of a table for a card, for conversion.py. A line holds a group, the
// planner's nanoseconds for a point, and the best wall time of a point on one thread and on two.

#include <chrono>
#include <iostream>
#include <numeric>

#include "backends/fpga/card_model.hpp"

namespace optimsm::fpga {
namespace {

/// Only the host's copy, since a transfer is not the host's work.
class HostBuffer final : public CardBuffer {
 public:
  explicit HostBuffer(std::size_t bytes) : bytes_(bytes) {}

  [[nodiscard]] std::span<std::byte> host() override { return bytes_; }
  void upload(std::size_t /*offset*/, std::size_t /*bytes*/) override {}
  void download(std::size_t /*offset*/, std::size_t /*bytes*/) override {}

 private:
  std::vector<std::byte> bytes_;
};

class AbsentCard final : public Card {
 public:
  [[nodiscard]] const CardInfo& info() const override { return info_; }

  std::shared_ptr<CardBuffer> allocate(Port /*port*/, std::size_t bytes) override {
    return std::make_shared<HostBuffer>(bytes);
  }

  void start(const protocol::Job& /*job*/, const JobBuffers& /*buffers*/) override {}
  bool wait(std::chrono::milliseconds /*patience*/) override { return true; }

 private:
  CardInfo info_;
};

void measure(const Group& group) {
  constexpr std::uint64_t kPoints = 1 << 18;
  constexpr unsigned kTurns = 7;
  const GroupInfo& info = group.info();
  Progress progress;
  std::vector<Limb> logarithm(info.scalar_limbs);
  std::iota(logarithm.begin(), logarithm.end(), 1);
  std::vector<Limb> points(kPoints * info.point_limbs());
  group.progression(logarithm, logarithm, points, {2, progress});

  const CardModel model(info, find_design(group, "default"));
  PlanRequest request;
  request.points = kPoints;
  request.precompute = false;
  const Plan plan = choose_plan(info, request, model);
  const Share whole = share(plan, 0);
  const Range tiles{0, whole.tiles()};
  AbsentCard card;
  ResidentTable table(card, {{}, {{&group, points, nullptr}}}, 0, whole, tiles.size());
  table.load(tiles, {1, progress});
  const Checksum expected = table.checksum_of(tiles, 1);

  std::array<double, 2> best{1e9, 1e9};
  for (unsigned turn = 0; turn < kTurns * best.size(); ++turn) {
    const unsigned threads = 1 + turn % best.size();
    const auto start = std::chrono::steady_clock::now();
    table.load(tiles, {threads, progress});
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    best[threads - 1] = std::min(best[threads - 1], time.count() / kPoints);
    if (table.checksum_of(tiles, 1) != expected) throw std::logic_error("the conversions differ");
  }
  std::cout << info.name << ' ' << 1e9 * model.forecast(plan, 1).conversion_seconds / kPoints << ' '
            << best[0] << ' ' << best[1] << '\n';
}

}  // namespace
}  // namespace optimsm::fpga

int main() try {
  for (const optimsm::Group* group : optimsm::all_groups()) {
    if (optimsm::fpga::has_design(*group, "default")) optimsm::fpga::measure(*group);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
