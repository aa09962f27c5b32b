#include "rtl_kernel.hpp"

#include <deque>

#include "Vmsm_kernel.h"
#include "Vmsm_kernel__Dpi.h"

#if VM_TRACE
#include <verilated_vcd_c.h>
#endif

#define STREAM(name) \
  Stream { &top.name##_tvalid, &top.name##_tready, top.name##_tdata.data() }

namespace optimsm::sim {
namespace {

struct Context : VerilatedContext {
  Context() { threads(1); }

  /// The context of the model that this thread is evaluating.
  static Context& current() { return static_cast<Context&>(*Verilated::threadContextp()); }

  std::deque<Fault> upsets;
};

}  // namespace

struct RtlKernel::Model {
  Context context;
  Vmsm_kernel top{&context};

#if VM_TRACE
  VerilatedVcdC waves;

  Model() {
    constexpr int kAllLevels = 99;
    context.traceEverOn(true);
    top.trace(&waves, kAllLevels);
    waves.open("msm.vcd");
  }

  void record_edge() {
    waves.dump(context.time());
    context.timeInc(1);
  }
#else
  void record_edge() {}
#endif
};

RtlKernel::RtlKernel() : model_(std::make_unique<Model>()) {
  Vmsm_kernel& top = model_->top;
  digits = STREAM(digits);
  points = {STREAM(points0), STREAM(points1), STREAM(points2), STREAM(points3),
            STREAM(points4), STREAM(points5), STREAM(points6)};
  reports = STREAM(reports);

  constexpr int kResetCycles = 16;
  for (const bool released : {false, true}) {
    top.ap_rst_n = released ? 1 : 0;
    for (int cycle = 0; cycle < kResetCycles; ++cycle) tick();
  }
}

// Verilator looks a model's context up by thread, and any thread may drive or destroy a card.
RtlKernel::~RtlKernel() {
  Verilated::threadContextp(&model_->context);
  model_->top.final();  // nothing else frees the blocks that were Verilated on their own
}

void RtlKernel::tick() {
  Verilated::threadContextp(&model_->context);
  for (const std::uint8_t level : {0, 1}) {
    model_->top.ap_clk = level;
    model_->top.eval();
    model_->record_edge();
  }
}

void RtlKernel::upset(const Fault& fault) {
  model_->context.assertOn(false);  // they hold only while no bit flips, and would end the process
  model_->context.upsets.push_back(fault);
}

}  // namespace optimsm::sim

svBit next_upset(unsigned* kind, unsigned* bit_number) {
  using optimsm::sim::kFirstUpset;
  auto& upsets = optimsm::sim::Context::current().upsets;
  if (upsets.empty()) return 0;
  *kind = static_cast<unsigned>(upsets.front().kind) - static_cast<unsigned>(kFirstUpset);
  *bit_number = upsets.front().bit;
  upsets.pop_front();
  return 1;
}
