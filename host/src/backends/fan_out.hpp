#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "backends/registry.hpp"
#include "support/turn.hpp"

namespace optimsm {

struct Outcome {
  Sum sum;
  std::vector<CardCounters> cards;    // one a device, if the backend counts cycles
  double clock_mhz = 0;               // likewise
  std::vector<std::string> warnings;  // such as a failed device whose share was redone
};

/// How a key's devices stand.
struct DeviceHealth {
  unsigned working = 0;
  std::vector<std::string> failures;  // each other device's name, and why it is not used
};

/// One key on several devices, which other keys may use too. When a device fails, the key is
/// planned and loaded again on the others, and they redo the batch. They then take any plan that
/// fits, however slow, and if none does, the NoRoom names the devices that failed.
///
/// One thread at a time may call it. With no device left, a call throws DeviceError.
class FanOut {
 public:
  FanOut(const OpenBackend& opened, const Group& group, unsigned threads);
  FanOut(const FanOut&) = delete;
  FanOut& operator=(const FanOut&) = delete;
  ~FanOut();

  /// The limits of the device with the least free memory.
  [[nodiscard]] CostModel::Limits limits(Progress& progress);

  /// The cheapest plan for these devices and the memory that they have free now. Throws NoRoom if
  /// that is too little.
  [[nodiscard]] Plan plan(const PlanRequest& request, Progress& progress);

  /// The smallest memory for which the request has a plan on these devices.
  [[nodiscard]] std::uint64_t least_memory(PlanRequest request, Progress& progress);

  /// Plans and loads in one turn, so that no other key takes the memory in between. The plan has
  /// the table's shape, unless that is only the bases or a device has failed.
  Plan load(const Table& table, const PlanRequest& request, Progress& progress);

  /// One outcome a task. It stays usable after Cancelled.
  std::vector<Outcome> run(std::span<const Task> tasks, Progress& progress);

  /// The outcome of an MSM that needs no device.
  [[nodiscard]] const Outcome& idle() const { return idle_; }

  /// Frees the key's memory until the next run, and gives the devices that had a share of it.
  std::vector<std::shared_ptr<Device>> withdraw();

  /// Which devices work, and why the others do not. Any thread may ask, also during a call. It does
  /// not wait for a device.
  [[nodiscard]] DeviceHealth health() const;

 private:
  struct Member {
    std::shared_ptr<Device> device;
    std::size_t index;  // among all that were opened
    std::unique_ptr<Resident> resident;
  };

  /// A device's cost model, and the device's name.
  struct Survey {
    std::unique_ptr<CostModel> model;
    std::string device;
  };

  /// Calls step() with all the devices to itself, until none has failed during it.
  void with_every_turn(Progress& progress, const std::function<void()>& step);

  /// The cost model of the device with the least free memory. The survey has no model if a device
  /// has failed.
  Survey survey();

  [[nodiscard]] Plan choose(PlanRequest request, const Survey& least) const;
  [[nodiscard]] NoRoom no_room(const std::string& reason) const;
  Plan place(Progress& progress);

  /// Plans the key and loads its shares. The caller holds every device's turn. Its result has no
  /// meaning if a device fails meanwhile.
  Plan place_once(Progress& progress);

  void load_shares(const Plan& plan, Progress& progress);
  [[nodiscard]] bool all_work() const;
  void dismiss_failed();
  static void unload(Member& member);
  [[nodiscard]] Workers workers(Progress& progress) const;

  const Traits& traits_;
  const Group& group_;
  unsigned threads_;
  mutable std::mutex dismissal_;  // held to change the next two, or to read them out of turn
  std::vector<Member> members_;   // those that work, in the order of the plan's places
  std::vector<std::string> failures_;
  std::size_t failures_reported_;  // whoever opened the devices reports those from before
  Outcome idle_;
  Table table_;
  PlanRequest request_;
  bool placed_ = false;  // every member holds its share of one plan
};

}  // namespace optimsm
