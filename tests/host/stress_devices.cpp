// Drives the device layer in ways that the Python package cannot: any plan, devices that fail at
// any moment, and under the sanitizers. $OPTIMSM_PLUGIN_PATH leads to the simulated card.

#include <climits>
#include <future>
#include <iostream>
#include <thread>

#include "backends/shared_devices.hpp"
#include "engine/engine.hpp"
#include "problem.hpp"

namespace optimsm {
namespace {

void check_shares(const Plan& plan) {
  std::vector<unsigned> visits(plan.points * plan.iterations);
  const Range part{plan.points / 5, plan.points / 2};
  const Share largest = share(plan, 0);
  for (unsigned place = 0; place < plan.devices; ++place) {
    const Share own = share(plan, place);
    check(own.points <= largest.points && own.passes.size() <= largest.passes.size());
    const Range inside = own.own_points(part);
    check(inside.size() <= part.size() / own.hands + own.packet);
    for (std::uint64_t i = 0; i < own.points; ++i) {
      const std::uint64_t point = own.table_point(i);
      check(inside.contains({i, i + 1}) == part.contains({point, point + 1}));
      for (const Range pass : own.passes) {
        check(pass.begin % plan.pass_iterations == 0 && pass.size() <= plan.pass_iterations);
        for (auto t = pass.begin; t < pass.end; ++t) ++visits.at(point * plan.iterations + t);
      }
    }
  }
  check(std::ranges::count(visits, 1) == std::ssize(visits));
}

void shares_have_each_point_of_each_iteration_once() {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same plans in every run
  const auto up_to = [&](unsigned most) { return static_cast<unsigned>(random() % most + 1); };
  for (unsigned trial = 0; trial < 3000; ++trial) {
    check_shares({.shape = {},
                  .iterations = up_to(8),
                  .split = static_cast<Split>(trial % 3),
                  .devices = up_to(9),
                  .points = up_to(200),
                  .tile = up_to(7),
                  .dealt_tiles = up_to(2),
                  .pass_iterations = up_to(3)});
  }
}

/// Computes by the known logarithms, and fails after so many batches. It has no lock of its own, so
/// ThreadSanitizer sees any call that is made out of turn.
class Mortal final : public Device {
 public:
  static inline std::atomic<int> alive{0};

  Mortal(unsigned id, const Problem& problem, unsigned batches)
      : Device({.id = id, .name = "mortal " + std::to_string(id)}),
        problem_(problem),
        batches_(batches) {
    ++alive;
  }
  ~Mortal() override { alive -= 1 + keys_; }

  std::unique_ptr<CostModel> cost_model(const Group& /*group*/) override {
    return std::make_unique<Model>();
  }

  std::unique_ptr<Resident> load(const Table& table, const Plan& /*plan*/, const Share& share,
                                 Workers /*workers*/) override {
    return std::make_unique<Key>(*this, share, table.group().info());
  }

 private:
  struct Model final : CostModel {
    [[nodiscard]] Limits limits() const override { return {64, 64, 1 << 20, 3}; }
    [[nodiscard]] double cost(const Plan& plan) const override {
      return static_cast<double>(plan.table_bytes);
    }
  };

  class Key final : public Resident {
   public:
    Key(Mortal& device, Share share, const GroupInfo& curve)
        : device_(device), share_(std::move(share)), curve_(curve) {
      ++device_.keys_;
    }
    ~Key() override { --device_.keys_; }

    std::vector<Partial> compute(std::span<const Task> tasks, Workers /*workers*/) override {
      check(!device_.failure());
      if (device_.batches_-- == 0) throw DeviceError("its time has come");
      std::vector<Partial> partials;
      for (const Task& task : tasks) {
        std::vector<Limb> kept(task.scalars.size());
        const Range own = share_.own_points(task.points(curve_));
        for (std::uint64_t i = own.begin; i < own.end; ++i) {
          const std::size_t at = (share_.table_point(i) - task.offset) * curve_.scalar_limbs;
          std::ranges::copy(task.scalars.subspan(at, curve_.scalar_limbs), &kept[at]);
        }
        partials.push_back({device_.problem_.sum({kept, task.offset}), {}});
      }
      return partials;
    }

   private:
    Mortal& device_;
    Share share_;
    const GroupInfo& curve_;
  };

  const Problem& problem_;
  unsigned batches_;
  int keys_ = 0;
};

void keys_come_and_go_on_devices_that_fail(const Group& group) {
  const Problem problem(group, 40);
  const BackendType type{"mortal", {.device = "mortal"}, true, nullptr, nullptr};
  const auto open = [&](unsigned id) {
    return shared_device("mortal:" + std::to_string(id), [&] {
      return std::make_unique<Mortal>(id, problem, id == 0 ? UINT_MAX : 2 * id);
    });
  };
  const auto prover = [&](const std::vector<unsigned>& ids) {
    BackendOptions options;
    options.device_ids = ids;
    for (std::size_t key = 0; key < 10; ++key) {
      FanOut devices({&type, choose_devices({"mortal", "there are", 4, open}, options)}, group, 2);
      Progress progress;
      devices.load({Shape{}, {problem.bases()}}, problem.request(), progress);
      for (std::size_t offset = 0; offset < 3; ++offset) {
        problem.run_and_check(devices, {problem.task(offset, 30 - key)});
      }
    }
  };
  std::vector<std::future<void>> provers;
  for (const auto& ids : {std::vector{0U, 1U, 2U, 3U}, {3, 2, 1, 0}, {2, 0}}) {
    provers.push_back(std::async(std::launch::async, prover, ids));
  }
  for (std::future<void>& each : provers) each.get();
  check(Mortal::alive == 0);
}

EngineOptions two_cards() {
  EngineOptions options;
  options.backend = "sim";
  options.device_count = 2;
  options.split = Split::kPoints;
  options.window = 10;
  return options;
}

void a_key_in_chunks_shares_the_cards_with_a_cancelled_one(const Group& group) {
  const Problem large(group, 2300);
  const Problem small(group, 300);
  Progress progress;
  EngineOptions options = two_cards();
  Engine resident(Bases::bare(small.bases()), options, progress);
  options.memory = 1200 * 96;
  Engine chunked(Bases::bare(large.bases()), options, progress);
  check(chunked.plan().chunks == 2);

  Progress endless;
  auto cancelled = std::async(std::launch::async, [&] {
    return resident.run(std::vector(1000, small.task(0, 300)), endless);
  });
  while (endless.done() == 0) std::this_thread::yield();
  const std::vector<Task> tasks{large.task(1100, 100), large.task(0, 0), large.task(2250, 50)};
  auto waiting = std::async(std::launch::async, [&] { return chunked.run(tasks, progress); });
  endless.cancel();
  check(throws<Cancelled>([&] { cancelled.get(); }));
  const std::vector<Outcome> outcomes = waiting.get();
  for (std::size_t i = 0; i < tasks.size(); ++i) large.check_sum(outcomes[i].sum, tasks[i]);
  small.run_and_check(resident, {small.task(200, 50)});
}

/// The last pass then leaves one of the two adders idle.
void a_card_runs_an_odd_number_of_iterations(const Group& group) {
  const Problem problem(group, 60);
  Progress progress;
  const OpenBackend cards = open_backend("sim", group, {}, {}, progress);
  PlanRequest request = problem.request();
  request.window = 10;
  Plan plan = FanOut(cards, group, 1).plan(request, progress);
  const Table table = precompute(problem.bases(), plan.shape, {1, progress});
  const Task task = problem.task(0, problem.size());
  for (const unsigned iterations : {1, 3, 7}) {
    plan.iterations = iterations;
    const auto key = cards.devices.open.front()->load(table, plan, share(plan, 0), {1, progress});
    problem.check_sum(key->compute({&task, 1}, {1, progress}).front().sum, task);
  }
}

}  // namespace
}  // namespace optimsm

int main() try {
  using namespace optimsm;
  const Group& group = find_group("bls12-381");
  shares_have_each_point_of_each_iteration_once();
  keys_come_and_go_on_devices_that_fail(group);
  a_key_in_chunks_shares_the_cards_with_a_cancelled_one(group);
  a_card_runs_an_odd_number_of_iterations(group);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
