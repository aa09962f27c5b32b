// The plugin behind the backend `fpga`.
#include <dlfcn.h>

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "backends/fpga/plugin/xrt_card.hpp"
#include "backends/fpga/rack.hpp"
#include "backends/plugin.hpp"
#include "support/errors.hpp"

namespace optimsm::fpga {
namespace {

using std::chrono::milliseconds;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The longest job, all of whose scalars are equal under profile paper, takes under a second.
milliseconds job_timeout() {
  const std::string_view text = variable("OPTIMSM_CARD_TIMEOUT");
  if (text.empty()) return std::chrono::seconds(10);
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  const bool in_range = seconds > 0 && seconds <= 1e6;  // NaN is not
  if (error != std::errc() || end != text.end() || !in_range) {
    throw InputError("OPTIMSM_CARD_TIMEOUT must be a number of seconds above 0 and up to 1000000");
  }
  return std::chrono::ceil<milliseconds>(std::chrono::duration<double>(seconds));
}

std::filesystem::path xclbin_place(const CardRequest& request) {
  if (!request.xclbin.empty()) return request.xclbin;
  if (const std::string_view named = variable("OPTIMSM_XCLBIN"); !named.empty()) return named;
  // `make hw` leaves a link beside this plugin.
  Dl_info plugin{};
  dladdr(reinterpret_cast<void*>(&xclbin_place), &plugin);
  return std::filesystem::path(plugin.dli_fname).parent_path();
}

class XrtRack final : public Rack {
 public:
  XrtRack(const CardRequest& request, unsigned size)
      : size_(size), place_(xclbin_place(request)), timeout_(job_timeout()) {
    const Design design = find_design(find_group(request.curve), request.profile);
    try {
      xclbin_ = choose_xclbin(place_, design);
    } catch (const DeviceError& error) {
      why_no_xclbin_ = error.what();
    }
  }

  [[nodiscard]] unsigned size() const override { return size_; }

  [[nodiscard]] std::string image() const override {
    const Uuid& uuid = xclbin().uuid;
    return {uuid.begin(), uuid.end()};
  }

  [[nodiscard]] std::unique_ptr<Card> open(unsigned id) const override {
    return open_xrt_card(id, xclbin(), timeout_);
  }

  // Loading the xclbin that a card holds changes nothing, and shows whether the driver would hand
  // the card over.
  [[nodiscard]] CardStatus examine(unsigned id) const override {
    std::string address;
    try {
      const Glance glance = glance_at_xrt_card(id);
      address = glance.address;
      const std::optional<XclbinFile> held = find_xclbin(place_, glance.xclbin);
      if (held) open_xrt_card(id, *held, timeout_);

      if (!xclbin_) return {id, address, CardState::kNoXclbin, why_no_xclbin_};
      if (held)
        return {id, address, CardState::kFree, "it holds " + held->path.filename().string()};
      if (glance.xclbin == Uuid{}) return {id, address, CardState::kFree, "it is not programmed"};
      return {id, address, CardState::kUnknown, "it holds some other xclbin, which may be in use"};
    } catch (const Refusal& refusal) {
      return {id, address, refusal.state, refusal.what()};
    } catch (const DeviceError& error) {
      return {id, address, CardState::kFailed, error.what()};
    }
  }

 private:
  [[nodiscard]] const XclbinFile& xclbin() const {
    if (!xclbin_) throw DeviceError(why_no_xclbin_);
    return *xclbin_;
  }

  unsigned size_;
  std::filesystem::path place_;
  milliseconds timeout_;
  std::optional<XclbinFile> xclbin_;
  std::string why_no_xclbin_;
};

}  // namespace
}  // namespace optimsm::fpga

unsigned optimsm_plugin_version() { return optimsm::kPluginVersion; }

void optimsm_find_cards(const optimsm::fpga::CardRequest& request,
                        std::unique_ptr<optimsm::fpga::Rack>& rack) {
  const unsigned size = optimsm::fpga::count_xrt_cards();
  if (size == 0) throw optimsm::NoDevice("XRT finds no card");
  rack = std::make_unique<optimsm::fpga::XrtRack>(request, size);
}
