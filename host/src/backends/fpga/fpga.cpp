#include "backends/fpga/fpga.hpp"

#include <string>
#include <utility>

#include "backends/fpga/card_device.hpp"
#include "backends/fpga/card_model.hpp"
#include "backends/fpga/rack.hpp"
#include "backends/fpga/replay.hpp"
#include "backends/plugin.hpp"
#include "backends/shared_devices.hpp"

namespace optimsm {
namespace {

/// A plugin's cards, for one design.
class CardSupply {
 public:
  CardSupply(const fpga::Design& design, const BackendOptions& options, std::string plugin,
             const std::string& advice)
      : design_(design), plugin_(std::move(plugin)) {
    Plugin(plugin_, advice)
        .function<decltype(optimsm_find_cards)>("optimsm_find_cards")(
            {design_.curve.name, design_.profile.name, options.xclbin}, rack_);
  }

  [[nodiscard]] const fpga::Rack& rack() const { return *rack_; }

  [[nodiscard]] Devices open(const BackendOptions& options) const {
    const std::string image = rack_->image();
    const auto share = [&](unsigned id) {
      return shared_device(plugin_ + ":" + std::to_string(id) + ":" + image,
                           [&] { return start(id); });
    };
    return choose_devices({"card", "XRT finds", rack_->size(), share}, options);
  }

 private:
  [[nodiscard]] std::unique_ptr<Device> start(unsigned id) const {
    std::unique_ptr<fpga::Card> card = rack_->open(id);
    try {
      return std::make_unique<fpga::CardDevice>(id, std::move(card), design_);
    } catch (const DeviceError& error) {
      throw FailedAtStart(error.what());
    }
  }

  fpga::Design design_;
  std::string plugin_;
  std::unique_ptr<fpga::Rack> rack_;
};

CardSupply real_cards(const Group& group, const BackendOptions& options) {
  return {fpga::find_design(group, options.profile), options, "optimsm_xrt",
          "install XRT, then install optimsm again"};
}

}  // namespace

Devices open_fpga(const Group& group, const BackendOptions& options) {
  return real_cards(group, options).open(options);
}

Devices open_sim(const Group& group, const BackendOptions& options, bool exact) {
  const std::string backend = exact ? "sim-exact" : "sim";
  const fpga::Design design = fpga::find_design(group, options.profile);
  const std::string curve = design.curve.name;
  // Simulated cards are alike and without number, so a search for one that works would never end.
  BackendOptions named = options;
  if (named.device_ids.empty()) {
    for (unsigned id = 0; id < options.device_count; ++id) named.device_ids.push_back(id);
  }
  return CardSupply(
             design, options, "optimsm_" + backend + "_" + curve + "_" + options.profile,
             "`make " + backend + " CURVE=" + curve + " PROFILE=" + options.profile + "` builds it")
      .open(named);
}

std::vector<CardStatus> survey_cards(const Group& group, const BackendOptions& options) {
  const CardSupply supply = real_cards(group, options);
  std::vector<CardStatus> cards(supply.rack().size());
  for (unsigned id = 0; id < cards.size(); ++id) cards[id] = supply.rack().examine(id);
  return cards;
}

std::uint64_t card_memory() { return fpga::ResidentTable::kMostBytes; }

std::vector<std::string_view> card_profiles() {
  std::vector<std::string_view> names;
  for (const protocol::Profile& profile : protocol::kProfiles) names.emplace_back(profile.name);
  return names;
}

bool has_card(const Group& group, std::string_view profile) {
  return fpga::has_design(group, profile);
}

std::unique_ptr<CostModel> card_cost_model(const Group& group, std::string_view profile) {
  return std::make_unique<fpga::CardModel>(group.info(), fpga::find_design(group, profile));
}

CardForecast forecast(const Group& group, const Plan& plan, std::string_view profile,
                      unsigned threads) {
  return fpga::CardModel(group.info(), fpga::find_design(group, profile)).forecast(plan, threads);
}

CardForecast forecast(const Group& group, const Plan& plan, std::string_view profile,
                      unsigned threads, std::span<const Limb> scalars, Progress& progress) {
  return fpga::replay(group, fpga::find_design(group, profile), plan, threads, scalars, progress);
}

}  // namespace optimsm
