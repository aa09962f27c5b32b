// A simulated card that tells a test of everything that its driver does.

#pragma once

#include <algorithm>
#include <functional>

#include "backends/fpga/card_device.hpp"
#include "backends/fpga/rack.hpp"
#include "backends/plugin.hpp"

namespace optimsm::fpga {

/// Each hook is called before the card's own function, and may be changed between two calls.
struct Watcher {
  std::function<void(Port)> on_access = [](Port) {};  // to the host's copy of a buffer
  std::function<void(Port, std::span<const std::byte> whole, std::size_t bytes)> on_upload =
      [](Port, std::span<const std::byte>, std::size_t) {};
  std::function<void(Port)> on_free = [](Port) {};
  std::function<void(protocol::Job&)> on_start = [](protocol::Job&) {};
  std::function<void()> on_wait = [] {};
  unsigned under_way = 0;  // jobs
};

class WatchedBuffer final : public CardBuffer {
 public:
  WatchedBuffer(std::shared_ptr<CardBuffer> buffer, Port port, const Watcher& watcher)
      : buffer_(std::move(buffer)), port_(port), watcher_(watcher) {}

  ~WatchedBuffer() override { watcher_.on_free(port_); }

  [[nodiscard]] const std::shared_ptr<CardBuffer>& inner() const { return buffer_; }

  [[nodiscard]] std::span<std::byte> host() override {
    watcher_.on_access(port_);
    return buffer_->host();
  }

  void upload(std::size_t offset, std::size_t bytes) override {
    watcher_.on_upload(port_, buffer_->host(), bytes);
    buffer_->upload(offset, bytes);
  }

  void download(std::size_t offset, std::size_t bytes) override {
    buffer_->download(offset, bytes);
  }

 private:
  std::shared_ptr<CardBuffer> buffer_;
  Port port_;
  const Watcher& watcher_;
};

class WatchedCard final : public Card {
 public:
  WatchedCard(std::unique_ptr<Card> card, Watcher& watcher)
      : card_(std::move(card)), watcher_(watcher) {}

  [[nodiscard]] const CardInfo& info() const override { return card_->info(); }

  std::shared_ptr<CardBuffer> allocate(Port port, std::size_t bytes) override {
    return std::make_shared<WatchedBuffer>(card_->allocate(port, bytes), port, watcher_);
  }

  void start(const protocol::Job& job, const JobBuffers& buffers) override {
    JobBuffers inner;
    std::ranges::transform(buffers, inner.begin(), [](const std::shared_ptr<CardBuffer>& buffer) {
      return static_cast<WatchedBuffer&>(*buffer).inner();
    });
    protocol::Job changed = job;
    watcher_.on_start(changed);
    card_->start(changed, inner);
    ++watcher_.under_way;
  }

  bool wait(std::chrono::milliseconds patience) override {
    watcher_.on_wait();
    const bool ended = card_->wait(patience);
    if (ended) --watcher_.under_way;
    return ended;
  }

 private:
  std::unique_ptr<Card> card_;
  Watcher& watcher_;
};

inline constexpr const char* kWatchedPlugin = "optimsm_sim_bn254_default";

inline Design watched_design() { return find_design(find_group("bn254"), "default"); }

/// BN254's default card. The watcher must outlive it.
inline std::unique_ptr<Card> watched_card(Watcher& watcher, unsigned id) {
  std::unique_ptr<Rack> rack;
  Plugin(kWatchedPlugin, "`make build` builds it")
      .function<decltype(optimsm_find_cards)>("optimsm_find_cards")({"bn254", "default", {}}, rack);
  return std::make_unique<WatchedCard>(rack->open(id), watcher);
}

inline CardDevice watched_device(Watcher& watcher) {
  return {0, watched_card(watcher, 0), watched_design()};
}

/// Plans for the bases and for `request.points` before them, builds their table and loads it.
inline std::unique_ptr<Resident> load_key(CardDevice& device, const Points& bases,
                                          PlanRequest request, Workers workers) {
  request.points += bases.size();
  const Plan plan = choose_plan(bases.group->info(), request, *device.cost_model(*bases.group));
  return device.load(precompute(bases, plan.shape, workers), plan, share(plan, 0), workers);
}

}  // namespace optimsm::fpga
