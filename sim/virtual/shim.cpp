// The layer of XRT that would talk to the kernel driver, here in front of virtual cards. It is
// preloaded, and everything above it is the real libxrt_coreutil.
//
// XRT 2.13's emulation archive supplies the classes that call these functions. The functions that
// they name and that no host of ours reaches stay undefined.
#include <experimental/xrt_system.h>
#include <xrt.h>
#include <xrt/xrt_device.h>

#include <cstdio>
#include <cstdlib>
#include <limits>
#include <map>
#include <memory>
#include <mutex>

#include "virtual_card.hpp"

// These are in XRT's libraries and not in its headers.
namespace xrt_core {
class device {
 public:
  void register_axlf(const axlf* xclbin);
};
std::shared_ptr<device> get_userpf_device(void* handle, unsigned index);
namespace query {
enum class key_type;
}
}  // namespace xrt_core

// The archive asks its emulator whether the card has optional DMA engines. None means that it has
// not.
namespace xclhwemhal2 {
struct HwEmShim {
  static HwEmShim* handleCheck(void* handle);
};
HwEmShim* HwEmShim::handleCheck(void* /*handle*/) { return nullptr; }
}  // namespace xclhwemhal2

namespace {

using optimsm::sim::refuse;
using optimsm::sim::VirtualCard;

/// XRT takes this unit to keep an xclbin loaded.
constexpr unsigned kNoUnit = std::numeric_limits<unsigned>::max();

/// The host's side of a buffer. The card's side is a copy, so a missing sync shows.
struct Buffer {
  std::vector<std::byte> owned;
  std::span<std::byte> host;
  unsigned flags = 0;
  std::uint64_t address = 0;

  [[nodiscard]] bool is_command() const { return (flags & XCL_BO_FLAGS_EXECBUF) != 0; }
};

/// One xrt::device.
struct Handle {
  explicit Handle(VirtualCard& opened) : card(opened) {}

  xclBufferHandle allocate(void* host, std::size_t bytes, unsigned flags) {
    Buffer made{std::vector<std::byte>(host != nullptr ? 0 : bytes), {}, flags};
    made.host = host != nullptr ? std::span(static_cast<std::byte*>(host), bytes) : made.owned;
    if (!made.is_command()) made.address = card.allocate(flags & XRT_BO_FLAGS_MEMIDX_MASK, bytes);
    const std::scoped_lock lock(mutex);
    buffers.emplace(++last_buffer, std::move(made));
    return last_buffer;
  }

  Buffer& buffer(xclBufferHandle id) {
    const std::scoped_lock lock(mutex);
    return buffers.at(id);
  }

  template <class Packet>
  Packet* packet(xclBufferHandle id) {
    return reinterpret_cast<Packet*>(buffer(id).host.data());
  }

  VirtualCard& card;
  std::shared_ptr<xrt_core::device> core;
  std::mutex mutex;
  std::map<xclBufferHandle, Buffer> buffers;
  xclBufferHandle last_buffer = 0;
  std::uint64_t seen_commands = 0;
};

Handle& of(xclDeviceHandle handle) { return *static_cast<Handle*>(handle); }

/// Never destroyed: like a real card, it may be at work when the process ends.
VirtualCard& card_at(unsigned index) {
  static std::mutex mutex;
  static auto& cards = *new std::map<unsigned, VirtualCard>;
  const std::scoped_lock lock(mutex);
  return cards.try_emplace(index, index).first->second;
}

/// 0, or an error number in errno and, negated, in the result.
int status(const auto& call) {
  try {
    call();
    return 0;
  } catch (const std::system_error& error) {
    errno = error.code().value();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "virtual card: %s\n", error.what());
    errno = EINVAL;
  }
  return -errno;
}

}  // namespace

// XRT's headers declare these functions with other names for their parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

unsigned xclProbe() {
  const char* count = std::getenv("OPTIMSM_VIRTUAL_CARDS");
  return count != nullptr ? std::strtoul(count, nullptr, 10) : 0;
}

// The archive's own count is always zero.
unsigned xrt::system::enumerate_devices() { return xclProbe(); }

// The archive knows only the xclbin that this handle has loaded. A driver knows the card's.
xrt::uuid xrt::device::get_xclbin_uuid() const { return {of(*this).card.uuid().data()}; }

xclDeviceHandle xclOpen(unsigned index, const char* /*log*/, xclVerbosityLevel /*level*/) {
  Handle* handle = nullptr;
  status([&] {
    if (index >= xclProbe()) refuse(ENODEV);
    handle = new Handle(card_at(index));
    handle->core = xrt_core::get_userpf_device(handle, index);
  });
  return handle;
}

void xclClose(xclDeviceHandle handle) { delete &of(handle); }

int xclGetDeviceInfo2(xclDeviceHandle /*handle*/, xclDeviceInfo2* info) {
  *info = {};
  return 0;
}

int xclLoadXclBin(xclDeviceHandle handle, const axlf* xclbin) {
  return status([&] {
    of(handle).card.program(xclbin);
    of(handle).core->register_axlf(xclbin);
  });
}

// Sharing is refused, since two hosts on one card would get each other's points.
int xclOpenContext(xclDeviceHandle handle, const xuid_t /*xclbin*/, unsigned unit, bool shared) {
  if (unit == kNoUnit) return 0;
  return shared ? -EPERM : status([&] { of(handle).card.reserve(unit, handle); });
}

int xclCloseContext(xclDeviceHandle handle, const xuid_t /*xclbin*/, unsigned unit) {
  return unit == kNoUnit ? 0 : status([&] { of(handle).card.release(unit, handle); });
}

xclBufferHandle xclAllocUserPtrBO(xclDeviceHandle handle, void* host, size_t bytes,
                                  unsigned flags) {
  xclBufferHandle id = NULLBO;
  status([&] { id = of(handle).allocate(host, bytes, flags); });
  return id;
}

xclBufferHandle xclAllocBO(xclDeviceHandle handle, size_t bytes, int /*unused*/, unsigned flags) {
  return xclAllocUserPtrBO(handle, nullptr, bytes, flags);
}

void xclFreeBO(xclDeviceHandle handle, xclBufferHandle id) {
  Handle& owner = of(handle);
  if (const Buffer& buffer = owner.buffer(id); !buffer.is_command())
    owner.card.free(buffer.address);
  const std::scoped_lock lock(owner.mutex);
  owner.buffers.erase(id);
}

void* xclMapBO(xclDeviceHandle handle, xclBufferHandle id, bool /*write*/) {
  return of(handle).buffer(id).host.data();
}

int xclUnmapBO(xclDeviceHandle /*handle*/, xclBufferHandle /*id*/, void* /*host*/) { return 0; }

int xclGetBOProperties(xclDeviceHandle handle, xclBufferHandle id, xclBOProperties* properties) {
  const Buffer& buffer = of(handle).buffer(id);
  properties->handle = id;
  properties->flags = buffer.flags;
  properties->size = buffer.host.size();
  properties->paddr = buffer.address;
  return 0;
}

int xclSyncBO(xclDeviceHandle handle, xclBufferHandle id, xclBOSyncDirection direction,
              size_t bytes, size_t offset) {
  return status([&] {
    const Buffer& buffer = of(handle).buffer(id);
    if (offset + bytes > buffer.host.size()) refuse(EINVAL);
    of(handle).card.transfer(buffer.address, offset, buffer.host.subspan(offset, bytes),
                             direction == XCL_BO_SYNC_BO_TO_DEVICE);
  });
}

int xclExecBuf(xclDeviceHandle handle, xclBufferHandle id) {
  return status([&] {
    Handle& owner = of(handle);
    const unsigned opcode = owner.packet<ert_packet>(id)->opcode;
    if (opcode == ERT_START_CU) {
      owner.card.submit(owner.packet<ert_start_kernel_cmd>(id), handle);
    } else if (opcode == ERT_ABORT) {
      auto* command = owner.packet<ert_abort_cmd>(id);
      owner.card.abort(owner.packet<ert_start_kernel_cmd>(command->exec_bo_handle), command);
    } else {
      refuse(EINVAL);
    }
  });
}

int xclExecWait(xclDeviceHandle handle, int milliseconds) {
  const std::chrono::milliseconds limit(milliseconds);
  return of(handle).card.wait(of(handle).seen_commands, limit) ? 1 : 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
