#include "backends/cpu/cpu.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "backends/cpu/msm.hpp"
#include "backends/cpu/schedule.hpp"
#include "field/vector/instruction_sets.hpp"

namespace optimsm {
namespace {

/// The tables of all the process's keys.
std::atomic<std::uint64_t> held_bytes{0};

/// The scheduler's model, within the memory that other keys have left.
class CpuModel final : public CostModel {
 public:
  CpuModel(const Group& group, unsigned threads)
      : scheduler_(group.info(), threads), limits_(scheduler_.limits()) {
    // A little always stays free: points that are in memory already are no reason for a refusal.
    const std::uint64_t kept_free = limits_.memory / 64;
    limits_.memory -= std::min(held_bytes.load(), limits_.memory - kept_free);
  }

  [[nodiscard]] Limits limits() const override { return limits_; }
  [[nodiscard]] double cost(const Plan& plan) const override { return scheduler_.cost(plan); }

 private:
  cpu::Scheduler scheduler_;
  Limits limits_;
};

class CpuResident final : public Resident {
 public:
  CpuResident(Table table, const Plan& plan) : table_(std::move(table)), plan_(plan) {
    held_bytes += bytes();
  }
  ~CpuResident() override { held_bytes -= bytes(); }

  std::vector<Partial> compute(std::span<const Task> tasks, Workers workers) override {
    std::vector<Partial> partials;
    for (const Sum& sum : cpu::run_msms(table_, plan_, tasks, workers))
      partials.push_back({sum, {}});
    return partials;
  }

 private:
  [[nodiscard]] std::uint64_t bytes() const { return plan_.table_bytes * plan_.chunks; }

  Table table_;
  Plan plan_;
};

/// Each engine has its own, so keys do not take turns: run_jobs() shares the processors among them.
class Cpu final : public Device {
 public:
  explicit Cpu(unsigned threads) : Device({.name = "the CPU"}), threads_(threads) {}

  std::unique_ptr<CostModel> cost_model(const Group& group) override {
    return std::make_unique<CpuModel>(group, threads_);
  }

  std::unique_ptr<Resident> load(const Table& table, const Plan& plan, const Share& /*share*/,
                                 Workers /*workers*/) override {
    return std::make_unique<CpuResident>(table, plan);
  }

 private:
  unsigned threads_;
};

}  // namespace

Devices open_cpu(const Group& /*group*/, const BackendOptions& options) {
  allowed_vector_codes();  // refuses a bad value now, also if no sum is long enough for vectors
  return {{std::make_shared<Cpu>(options.threads)}, {}, {}};
}

}  // namespace optimsm
