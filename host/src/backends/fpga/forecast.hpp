#pragma once

#include <cstdint>

namespace optimsm {

/// What a plan is modelled to take on its slowest card.
struct CardForecast {
  std::uint64_t cycles = 0;
  double clock_mhz = 0;             // assumed
  double total_seconds = 0;         // of a whole call on a resident key, with the host's part
  double held_seconds = 0;          // the same, if the cards hold the scalars already
  double upload_seconds = 0;        // of the scalars, for each MSM
  double table_upload_seconds = 0;  // once, or for each MSM if the plan has several chunks
  double conversion_seconds = 0;    // of the table, as often, on one of the host's threads
  std::uint64_t host_bytes = 0;     // the whole table, and XRT's copy of every card's buffers
  std::uint64_t bank_bytes = 0;     // of those, the buffers for scalars, which a card's keys share
};

}  // namespace optimsm
