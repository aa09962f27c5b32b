#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "backends/backend.hpp"
#include "backends/fpga/card_status.hpp"
#include "backends/fpga/forecast.hpp"

namespace optimsm {

/// Alveo cards, through XRT. Throws DeviceError with the reason if there is none to use.
Devices open_fpga(const Group& group, const BackendOptions& options);

/// Simulated cards. Unless `exact`, their field multipliers are fast twins of equal latency.
Devices open_sim(const Group& group, const BackendOptions& options, bool exact);

/// Every card that XRT finds. It programs none. Throws DeviceError if there is none.
std::vector<CardStatus> survey_cards(const Group& group, const BackendOptions& options);

/// The bytes that a card has for tables.
std::uint64_t card_memory();

std::vector<std::string_view> card_profiles();

/// Whether the card of that profile computes in the group.
bool has_card(const Group& group, std::string_view profile);

/// The cost model of an empty card of that profile, which needs no card at hand.
std::unique_ptr<CostModel> card_cost_model(const Group& group, std::string_view profile);

/// A plan's cycles and times on uniform scalars, for a call that may use so many of the host's
/// threads.
CardForecast forecast(const Group& group, const Plan& plan, std::string_view profile,
                      unsigned threads);

/// The same for these scalars.
CardForecast forecast(const Group& group, const Plan& plan, std::string_view profile,
                      unsigned threads, std::span<const Limb> scalars, Progress& progress);

}  // namespace optimsm
