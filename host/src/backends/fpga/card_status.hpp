#pragma once

#include <cstdint>
#include <string>

namespace optimsm {

enum class CardState : std::uint8_t {
  kFree,
  kUnknown,  // it holds someone else's xclbin, and only programming it would show if that is in use
  kBusy,
  kNoXclbin,
  kNeedsReset,
  kFailed,
};

/// Whether an engine could have a card.
struct CardStatus {
  unsigned id = 0;
  std::string address;  // on the PCI bus; empty if it has none
  CardState state = CardState::kFree;
  std::string cause;
};

}  // namespace optimsm
