#include "board.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <tuple>

#include "kernels.hpp"
#include "rtl_kernel.hpp"
#include "support/errors.hpp"

namespace optimsm::sim {
namespace {

static_assert(sizeof(Word) == protocol::kWordBytes, "a Word is copied as its bytes");

/// Several times the longest aggregation, during which no word moves.
constexpr std::uint64_t kDeadlockCycles = 1'000'000;

/// The kernel's call, with as many 32-bit arguments as its signature has.
template <class... Arguments>
std::function<void()> kernel_call(void (*kernel)(hls::burst_maxi<Word>, hls::stream<Word>&,
                                                 Arguments...),
                                  std::span<std::byte> buffer, hls::stream<Word>& stream,
                                  std::span<const std::uint32_t> given) {
  std::array<std::uint32_t, sizeof...(Arguments)> values{};
  if (given.size() != values.size()) {
    throw DeviceError("a kernel takes " + std::to_string(values.size()) + " arguments, not " +
                      std::to_string(given.size()));
  }
  std::ranges::copy(given, values.begin());
  return [kernel, buffer, &stream, values] {
    std::apply([&](auto... each) { kernel(hls::burst_maxi<Word>(buffer), stream, each...); },
               values);
  };
}

/// Whether a word moves in this cycle.
bool feed(hls::stream<Word>& from, const RtlKernel::Stream& to, std::uint64_t now) {
  *to.valid = from.can_pop(now) ? 1 : 0;
  if (*to.valid == 0) return false;
  std::memcpy(to.data, static_cast<const void*>(&from.front()), sizeof(Word));
  if (*to.ready == 0) return false;
  from.pop(now);
  return true;
}

bool drain(const RtlKernel::Stream& from, hls::stream<Word>& to, std::uint64_t now) {
  *from.ready = to.can_push(now) ? 1 : 0;
  if (*from.valid == 0 || *from.ready == 0) return false;
  Word word;
  std::memcpy(static_cast<void*>(&word), from.data, sizeof(Word));
  to.push(word, now);
  return true;
}

}  // namespace

struct Board::Parts {
  RtlKernel rtl;
  std::array<hls::stream<Word>, fpga::kPorts> streams;
  std::array<Clock::Running, fpga::kPorts> kernels;
  Clock clock;  // after the streams, which its processes use until it is gone
  std::uint64_t still_cycles = 0;

  void tick() {
    const std::uint64_t now = clock.now();
    bool moved = feed(streams[fpga::kScalarPort], rtl.digits, now);
    for (fpga::Port lane = 0; lane < protocol::kLanes; ++lane) {
      moved |= feed(streams[lane], rtl.points[lane], now);
    }
    moved |= drain(rtl.reports, streams[fpga::kResultPort], now);
    rtl.tick();
    clock.tick();
    still_cycles = moved ? 0 : still_cycles + 1;
    if (still_cycles == kDeadlockCycles) throw std::logic_error("its kernels are deadlocked");
  }
};

Board::Board() : parts_(std::make_unique<Parts>()) {}
Board::~Board() = default;

void Board::launch(fpga::Port port, std::span<std::byte> buffer,
                   std::span<const std::uint32_t> arguments) {
  hls::stream<Word>& stream = parts_->streams.at(port);
  parts_->kernels[port] = parts_->clock.spawn(
      port == fpga::kScalarPort   ? kernel_call(scalar_reader, buffer, stream, arguments)
      : port == fpga::kResultPort ? kernel_call(result_writer, buffer, stream, arguments)
                                  : kernel_call(point_reader, buffer, stream, arguments));
}

void Board::upset(const Fault& fault) { parts_->rtl.upset(fault); }

bool Board::running(fpga::Port port) const {
  const Clock::Running& kernel = parts_->kernels.at(port);
  return kernel && *kernel;
}

bool Board::run(std::uint64_t cycles) {
  const auto idle = [this] {
    return std::ranges::none_of(parts_->kernels, [](const auto& each) { return each && *each; });
  };
  try {
    for (; cycles > 0 && !idle(); --cycles) parts_->tick();
  } catch (const std::logic_error& error) {
    throw DeviceError(error.what());
  }
  return idle();
}

}  // namespace optimsm::sim
