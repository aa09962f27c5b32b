#pragma once

#include <memory>
#include <string>

#include "backends/fpga/card.hpp"
#include "backends/fpga/card_status.hpp"

namespace optimsm::fpga {

struct CardRequest {
  std::string curve;
  std::string profile;
  std::string xclbin;  // a file or a folder; empty: $OPTIMSM_XCLBIN
};

/// The cards that a plugin offers for one request, numbered from 0. Any thread may call it.
class Rack {
 public:
  virtual ~Rack() = default;

  [[nodiscard]] virtual unsigned size() const = 0;

  /// Names what open() puts on a card. Engines share a card if this is the same. Throws DeviceError
  /// if there is no such xclbin.
  [[nodiscard]] virtual std::string image() const = 0;

  /// Programs a card, and keeps every other process off it. Throws DeviceError.
  [[nodiscard]] virtual std::unique_ptr<Card> open(unsigned id) const = 0;

  /// Whether an engine could have the card, which is left as it is.
  [[nodiscard]] virtual CardStatus examine(unsigned id) const = 0;
};

}  // namespace optimsm::fpga

/// What a plugin of cards exports. It throws NoDevice if the machine has none.
extern "C" [[gnu::visibility("default")]] void optimsm_find_cards(
    const optimsm::fpga::CardRequest& request, std::unique_ptr<optimsm::fpga::Rack>& rack);
