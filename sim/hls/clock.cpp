#include "clock.hpp"

#include <algorithm>
#include <exception>
#include <utility>

namespace optimsm::sim {
namespace {

thread_local Clock* current_clock = nullptr;

struct Unwind : std::exception {};

}  // namespace

// The youngest go first: they use the streams on their parents' stacks.
Clock::~Clock() {
  unwinding_ = true;
  for (; !processes_.empty(); processes_.pop_back()) {
    if (processes_.back().condition && *processes_.back().running) resume(processes_.back());
  }
}

Clock* Clock::current() { return current_clock; }

Clock::Running Clock::spawn(std::function<void()> body) {
  Process& process = processes_.emplace_back();
  process.body = std::move(body);
  process.running = std::make_shared<bool>(true);
  process.stack = std::make_unique_for_overwrite<Stack>();
  getcontext(&process.context);
  process.context.uc_stack.ss_sp = process.stack.get();
  process.context.uc_stack.ss_size = sizeof(Stack);
  process.context.uc_link = &caller_;
  makecontext(&process.context, &enter, 0);
  return process.running;
}

void Clock::tick() {
  for (auto process = processes_.begin(); process != processes_.end();) {
    if (!process->condition || process->condition()) resume(*process);
    process = *process->running ? std::next(process) : processes_.erase(process);
    if (failure_) std::rethrow_exception(failure_);
  }
  ++now_;
}

void Clock::enter() {
  Clock& clock = *current_clock;
  Process& process = *clock.active_;
  try {
    process.body();
  } catch (...) {
    if (!clock.failure_) clock.failure_ = std::current_exception();
  }
  *process.running = false;
}

void Clock::resume(Process& process) {
  active_ = &process;
  current_clock = this;
  swapcontext(&caller_, &process.context);
  current_clock = nullptr;
}

void Clock::block(std::function<bool()> condition) {
  active_->condition = std::move(condition);
  swapcontext(&active_->context, &caller_);
  if (unwinding_) throw Unwind{};
}

void Region::spawn(std::function<void()> body) {
  if (Clock* clock = Clock::current()) {
    processes_.push_back(clock->spawn(std::move(body)));
  } else {
    body();
  }
}

void Region::join() {
  if (Clock* clock = Clock::current()) {
    clock->wait_until([this] {
      return std::ranges::none_of(processes_, [](const auto& running) { return *running; });
    });
  }
}

}  // namespace optimsm::sim
