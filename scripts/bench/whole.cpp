// Times whole calls of an engine on paced cards, for whole.py.
//
// The arguments are a group, a profile, the number of cards, and log2 of each size. A line holds a
// size's seconds: those of its cycles, the planner's total, and the best call's on two threads.

#include <sys/prctl.h>

#include <iostream>
#include <random>

#include "backends/fpga/card_device.hpp"
#include "engine/engine.hpp"
#include "paced_card.hpp"

namespace optimsm::fpga {
namespace {

constexpr unsigned kThreads = 2;

/// Passes everything on to a card, and keeps a view of its latest report.
class TappedCard final : public Card {
 public:
  TappedCard(std::unique_ptr<Card> card, std::span<const std::byte>& report)
      : card_(std::move(card)), report_(report) {}

  [[nodiscard]] const CardInfo& info() const override { return card_->info(); }

  std::shared_ptr<CardBuffer> allocate(Port port, std::size_t bytes) override {
    return card_->allocate(port, bytes);
  }

  void start(const protocol::Job& job, const JobBuffers& buffers) override {
    report_ = buffers[kResultPort]->host().subspan(report_place(job));
    card_->start(job, buffers);
  }

  bool wait(std::chrono::milliseconds patience) override { return card_->wait(patience); }

 private:
  std::unique_ptr<Card> card_;
  std::span<const std::byte>& report_;
};

/// The simulated card's report of a small MSM that leaves finite sums in every adder, so that the
/// host has as much to decode and to add as after a large one.
std::vector<std::byte> real_report(const Group& group, const Design& design) {
  const GroupInfo& info = group.info();
  Progress progress;
  std::vector<Limb> scalars(protocol::kTilePoints * info.scalar_limbs);
  for (std::size_t i = 0; i < protocol::kTilePoints; ++i) scalars[i * info.scalar_limbs] = i + 1;
  const std::span<const Limb> one = std::span(scalars).first(info.scalar_limbs);
  std::vector<Limb> points(protocol::kTilePoints * info.point_limbs());
  group.progression(one, one, points, {1, progress});

  std::span<const std::byte> report;
  CardDevice device(0, std::make_unique<TappedCard>(simulated_rack(design)->open(0), report),
                    design);

  PlanRequest request;
  request.points = protocol::kTilePoints;
  Plan plan = choose_plan(info, request, *device.cost_model(group));
  plan.iterations = std::max(design.card.adders, design.profile.min_iterations);
  const Table table = precompute({&group, points, nullptr}, plan.shape, {1, progress});
  const auto key = device.load(table, plan, share(plan, 0), {1, progress});
  const Task task{scalars};
  key->compute({&task, 1}, {1, progress});
  report = report.first(report_bytes(design));
  return {report.begin(), report.end()};
}

/// A table of points at infinity, whose pages take no memory.
Bases table_of_infinity(const Group& group, const Plan& plan) {
  const auto zeros = std::make_shared<ZeroPages>(plan.points * group.info().point_bytes());
  const Points plane{&group, zeros->as<Limb>(), zeros};
  Bases bases = Bases::bare(plane);
  bases.table = {plan.shape, std::vector(plan.shape.planes, plane)};
  return bases;
}

std::vector<Limb> uniform_scalars(const Group& group, std::uint64_t count) {
  const std::size_t limbs = group.info().scalar_limbs;
  std::vector<Limb> scalars(count * limbs);
  std::ranges::generate(scalars, std::mt19937_64(count));
  for (std::size_t top = limbs - 1; top < scalars.size(); top += limbs) {
    scalars[top] %= group.curve().r().back();
  }
  return scalars;
}

void measure(const Group& group, const Design& design, const std::vector<std::byte>& report,
             unsigned card_count, std::uint64_t points) {
  EngineOptions options;
  options.backend = "fpga";
  options.profile = design.profile.name;
  options.threads = kThreads;
  options.device_count = card_count;
  OpenBackend opened{&find_backend(options.backend), {}};
  std::vector<PacedCard*> cards;
  for (unsigned id = 0; id < card_count; ++id) {
    auto card = std::make_unique<PacedCard>(group, design, report);
    cards.push_back(card.get());
    opened.devices.open.push_back(std::make_shared<CardDevice>(id, std::move(card), design));
  }
  Progress progress;
  Engine engine(table_of_infinity(group, plan_for(group, points, options, progress)), options,
                opened, progress);

  const std::vector<Limb> scalars = uniform_scalars(group, points);
  const Task task{scalars};
  std::vector<Limb> sum(group.info().point_limbs());
  const auto call = [&] {
    for (PacedCard* card : cards) card->rewind();
    const Clock::time_point start = Clock::now();
    const Outcome outcome = engine.run({&task, 1}, progress).front();
    group.to_affine(outcome.sum, sum);
    const std::chrono::duration<double> time = Clock::now() - start;
    if (!outcome.warnings.empty()) throw std::logic_error(outcome.warnings.front());
    return time.count();
  };
  call();
  double best = call();
  for (std::uint64_t turn = 0; turn < (std::uint64_t{1} << 24) / points; ++turn) {
    best = std::min(best, call());
  }
  const CardForecast forecast = CardModel(group.info(), design).forecast(engine.plan(), kThreads);
  std::cout << static_cast<double>(forecast.cycles) / pace::kClockHz << ' '
            << forecast.total_seconds << ' ' << best << '\n';
}

}  // namespace
}  // namespace optimsm::fpga

int main(int argc, char** argv) try {
  using namespace optimsm;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  prctl(PR_SET_TIMERSLACK, 1);  // or each of the card's sleeps would be 50 microseconds longer
  const Group& group = find_group(arguments.at(0));
  const fpga::Design design = fpga::find_design(group, arguments.at(1));
  const std::vector<std::byte> report = fpga::real_report(group, design);
  for (std::size_t i = 3; i < arguments.size(); ++i) {
    fpga::measure(group, design, report, std::stoul(arguments[2]),
                  std::uint64_t{1} << std::stoul(arguments[i]));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
