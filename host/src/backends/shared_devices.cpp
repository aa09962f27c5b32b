#include "backends/shared_devices.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "support/joined.hpp"
#include "support/parallel.hpp"
#include "support/per_process.hpp"

namespace optimsm {
namespace {

/// A device opens and closes under the mutex, so it is never opened while it is still closing.
struct Slot {
  std::mutex mutex;
  std::shared_ptr<Device> device;
};

struct Slots {
  std::mutex mutex;
  std::map<std::string, Slot> by_key;
};

Slot& find_slot(const std::string& key) {
  auto& slots = per_process<Slots>();
  const std::scoped_lock lock(slots.mutex);
  return slots.by_key[key];
}

/// One user's hold on a device.
class Hold {
 public:
  Hold(Slot& slot, const std::function<std::unique_ptr<Device>()>& open) : slot_(slot) {
    const std::scoped_lock lock(slot_.mutex);
    if (!slot_.device || slot_.device->failure()) slot_.device = open();
    device_ = slot_.device;
  }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;

  ~Hold() {
    const std::scoped_lock lock(slot_.mutex);
    device_.reset();
    if (slot_.device.use_count() == 1) slot_.device.reset();
  }

  [[nodiscard]] Device* device() const { return device_.get(); }

 private:
  Slot& slot_;
  std::shared_ptr<Device> device_;
};

struct Attempt {
  std::shared_ptr<Device> device;
  std::string refusal;  // if there is none
  bool failed_at_start = false;
};

std::string name_of(const DeviceSupply& supply, unsigned id) {
  return std::string(supply.noun) + " " + std::to_string(id);
}

void try_each(const DeviceSupply& supply, const std::vector<unsigned>& ids,
              std::vector<Attempt>& attempts) {
  const std::size_t first = attempts.size();
  attempts.resize(first + ids.size());
  run_at_once(ids.size(), [&](std::size_t i) {
    Attempt& attempt = attempts[first + i];
    try {
      attempt.device = supply.open(ids[i]);
    } catch (const DeviceError& error) {
      attempt.refusal = name_of(supply, ids[i]) + ": " + error.what();
      attempt.failed_at_start = dynamic_cast<const FailedAtStart*>(&error) != nullptr;
    }
  });
}

/// Tries the devices in order, and no more of them than it takes.
std::vector<Attempt> try_until(const DeviceSupply& supply, unsigned wanted) {
  std::vector<Attempt> attempts;
  for (;;) {
    const std::size_t refused = std::ranges::count(attempts, nullptr, &Attempt::device);
    const std::size_t end = std::min<std::size_t>(wanted + refused, supply.present);
    std::vector<unsigned> ids;
    for (auto id = static_cast<unsigned>(attempts.size()); id < end; ++id) ids.push_back(id);
    if (ids.empty()) return attempts;
    try_each(supply, ids, attempts);
  }
}

void require_present(const DeviceSupply& supply, unsigned id) {
  if (id < supply.present) return;
  throw DeviceError("there is no " + name_of(supply, id) + ": " + std::string(supply.finder) + " " +
                    std::to_string(supply.present) + ", numbered from 0");
}

}  // namespace

std::shared_ptr<Device> shared_device(const std::string& key,
                                      const std::function<std::unique_ptr<Device>()>& open) {
  const auto hold = std::make_shared<Hold>(find_slot(key), open);
  return {hold, hold->device()};
}

Devices choose_devices(const DeviceSupply& supply, const BackendOptions& options) {
  if (supply.present == 0) {
    throw NoDevice(std::string(supply.finder) + " no " + std::string(supply.noun));
  }
  std::size_t required = options.device_ids.size();
  std::vector<Attempt> attempts;
  if (required != 0) {
    for (const unsigned id : options.device_ids) require_present(supply, id);
    try_each(supply, options.device_ids, attempts);
  } else {
    required = options.device_count;
    if (required > supply.present) require_present(supply, supply.present);
    attempts = try_until(supply, required != 0 ? options.device_count : supply.present);
  }

  Devices devices;
  std::vector<std::string> refusals;
  std::size_t granted = 0;
  for (Attempt& attempt : attempts) {
    if (attempt.device || attempt.failed_at_start) ++granted;
    if (attempt.device) {
      devices.open.push_back(std::move(attempt.device));
      continue;
    }
    refusals.push_back(attempt.refusal);
    // Whoever asks for a count has no use for news of a busy device beyond it.
    if (attempt.failed_at_start || required == 0) {
      devices.warnings.push_back(stood_in_for(attempt.refusal, supply.noun));
      devices.failures.push_back(attempt.refusal);
    }
  }
  if (devices.open.empty()) throw none_left(refusals, supply.noun);
  if (granted < required) {
    throw DeviceError(joined(refusals, "; ") + "; that leaves " +
                      std::to_string(devices.open.size()) + " of the " + std::to_string(required) +
                      " " + std::string(supply.noun) + "s that were asked for");
  }
  return devices;
}

std::string stood_in_for(const std::string& failure, std::string_view noun) {
  return failure + "; the other " + std::string(noun) + "s took over its share";
}

DeviceError none_left(const std::vector<std::string>& failures, std::string_view noun) {
  const std::string lead = failures.size() == 1 ? "" : "no " + std::string(noun) + " is left: ";
  return DeviceError{lead + joined(failures, "; ")};
}

}  // namespace optimsm
