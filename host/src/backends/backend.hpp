#pragma once

// What a backend provides: devices, each of which can hold several keys and compute on them.
// Sharing an MSM among devices, taking turns and failover are the same for all, and are in
// fan_out.hpp.

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/fpga/counters.hpp"
#include "curve/group.hpp"
#include "plan/shares.hpp"
#include "support/errors.hpp"
#include "table/table.hpp"

namespace optimsm {

/// With neither ids nor a count, an engine takes every free device, or one simulated device.
struct BackendOptions {
  unsigned threads = 1;
  std::vector<unsigned> device_ids;  // exactly these
  std::string profile = "default";
  std::string xclbin;         // a file or a folder; empty: $OPTIMSM_XCLBIN
  unsigned device_count = 0;  // any so many that are free
  bool fixed_work = false;    // the devices do the same arithmetic whatever the scalars are
};

/// Checked scalars that the MSMs of several keys use, and that do not change while this lives.
struct SharedScalars {
  explicit SharedScalars(std::span<const Limb> scalars);

  std::span<const Limb> values;
  std::uint64_t serial;  // that no others in this process have, so a device knows them again
};

/// One MSM: scalar i multiplies base offset + i. The engine has checked the range, and the values
/// too unless the backend does that.
struct Task {
  std::span<const Limb> scalars;
  std::uint64_t offset = 0;
  const SharedScalars* shared = nullptr;  // if the scalars are the last of these

  [[nodiscard]] std::size_t size(const GroupInfo& curve) const {
    return scalars.size() / curve.scalar_limbs;
  }
  [[nodiscard]] Range points(const GroupInfo& curve) const {
    return {offset, offset + size(curve)};
  }
};

/// What one device adds to one MSM.
struct Partial {
  Sum sum;
  CardCounters counters;  // of a backend that counts cycles; the fan-out sets their id
};

/// A device works, but has too little free memory for a key. The keys that it holds are unharmed.
struct NoRoom : DeviceError {
  using DeviceError::DeviceError;
};

/// One device's share of a key, in a region of its memory that the destructor frees. It is
/// destroyed before its device, in the device's turn, and also after a failure.
class Resident {
 public:
  virtual ~Resident() = default;

  /// One partial a task. A task may have none of this share's points. Leaves the device fit for
  /// any key, also when it throws Cancelled.
  virtual std::vector<Partial> compute(std::span<const Task> tasks, Workers workers) = 0;
};

struct DeviceInfo {
  unsigned id = 0;       // as its driver numbers it
  std::string name;      // for messages, such as "card 2 (0000:3b:00.1)"
  double clock_mhz = 0;  // of a backend that counts cycles; assumed, if it simulates them
};

/// One card, one GPU or the CPU. Any thread may call it, in its turn. A DeviceError other than
/// NoRoom retires it for every key. Messages leave out its name, which use() puts before them.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  /// The device's cost model for a group. Its limits have the memory that is free now.
  [[nodiscard]] virtual std::unique_ptr<CostModel> cost_model(const Group& group) = 0;

  /// Loads the device's share of a key. It takes room for plan.resident_tiles() at most, and fills
  /// it unless the share must come a chunk at a time. The share is not empty. A backend that builds
  /// planes may be given only the bases. One that keeps scalars may be given a plan for more points
  /// than the table has, and then puts infinity before the table's.
  [[nodiscard]] virtual std::unique_ptr<Resident> load(const Table& table, const Plan& plan,
                                                       const Share& share, Workers workers) = 0;

  /// The mutex that is held through every call on it or on one of its residents.
  [[nodiscard]] std::timed_mutex& turn() { return turn_; }

  /// Does the work unless the device is retired, and retires it if the work finds it at fault.
  void use(const std::function<void()>& work);

  /// Its name and why it was retired, if it was.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  DeviceInfo info_;
  std::timed_mutex turn_;
  mutable std::mutex failure_mutex_;
  std::optional<std::string> failure_;
};

/// What opening a backend gives: at least one device, of one design.
struct Devices {
  std::vector<std::shared_ptr<Device>> open;
  std::vector<std::string> warnings;  // such as a busy card that was passed over
  std::vector<std::string> failures;  // of those that would have had a share: each name and cause
};

}  // namespace optimsm
