#include "backends/backend.hpp"

#include <atomic>

namespace optimsm {

SharedScalars::SharedScalars(std::span<const Limb> scalars) : values(scalars) {
  static std::atomic<std::uint64_t> made{0};
  serial = made++;
}

void Device::use(const std::function<void()>& work) {
  if (failure()) return;
  try {
    work();
  } catch (const NoRoom& error) {
    throw NoRoom(info_.name + ": " + error.what());
  } catch (const DeviceError& error) {
    const std::scoped_lock lock(failure_mutex_);
    failure_ = info_.name + ": " + error.what();
  }
}

std::optional<std::string> Device::failure() const {
  const std::scoped_lock lock(failure_mutex_);
  return failure_;
}

}  // namespace optimsm
