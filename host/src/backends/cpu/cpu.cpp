#include "backends/cpu/cpu.hpp"

#include "backends/cpu/msm.hpp"
#include "backends/cpu/schedule.hpp"

namespace optimsm {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Group& group, unsigned threads)
      : threads_(threads), scheduler_(group.info(), threads) {}

  [[nodiscard]] unsigned devices() const override { return 1; }
  [[nodiscard]] const CostModel& cost_model() const override { return scheduler_; }

  void load(const Table& table, const Plan& plan, Progress& /*progress*/) override {
    table_ = table;
    plan_ = plan;
  }

  std::vector<Outcome> run(std::span<const Task> tasks, Progress& progress) override {
    std::vector<Outcome> outcomes;
    for (const Sum& sum : cpu::run_msms(table_, plan_, tasks, {threads_, progress})) {
      outcomes.emplace_back().sum = sum;
    }
    return outcomes;
  }

 private:
  unsigned threads_;
  cpu::Scheduler scheduler_;
  Table table_;
  Plan plan_;
};

}  // namespace

std::unique_ptr<Backend> open_cpu(const Group& group, const BackendOptions& options) {
  return std::make_unique<CpuBackend>(group, options.threads);
}

}  // namespace optimsm
