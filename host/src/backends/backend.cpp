#include "backends/backend.hpp"

namespace optimsm {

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
