// Plans for keys, and forecasts, counters and states of cards.

#include "backends/fpga/fpga.hpp"
#include "binding.hpp"
#include "engine/options.hpp"
#include "groth16/key_plan.hpp"
#include "protocol.hpp"

namespace optimsm::python {
namespace {

void bind_counters(py::module_& module) {
  py::class_<AdderCounters>(module, "AdderCounters")
      .def_readonly("accumulating", &AdderCounters::accumulating)
      .def_readonly("stalled", &AdderCounters::stalled)
      .def_readonly("waiting", &AdderCounters::waiting)
      .def_readonly("aggregating", &AdderCounters::aggregating)
      .def_readonly("draining", &AdderCounters::draining)
      .def_readonly("additions", &AdderCounters::additions)
      .def_readonly("aggregation_additions", &AdderCounters::aggregation_additions);
  py::class_<CardCounters>(module, "CardCounters")
      .def_readonly("id", &CardCounters::id)
      .def_readonly("cycles", &CardCounters::cycles)
      .def_readonly("adders", &CardCounters::adders);
}

void bind_survey(py::module_& module) {
  py::enum_<CardState>(module, "CardState")
      .value("free", CardState::kFree)
      .value("unknown", CardState::kUnknown)
      .value("busy", CardState::kBusy)
      .value("no_xclbin", CardState::kNoXclbin)
      .value("needs_a_reset", CardState::kNeedsReset)
      .value("failed", CardState::kFailed);
  py::class_<CardStatus>(module, "CardStatus")
      .def_readonly("id", &CardStatus::id)
      .def_readonly("address", &CardStatus::address)
      .def_readonly("state", &CardStatus::state)
      .def_property_readonly("cause", [](const CardStatus& card) { return py::bytes(card.cause); });

  module.attr("CARD_MEMORY") = card_memory();
  module.def("survey_cards", [](Name curve, const EngineOptions& options) {
    return watched(py::none(), [&](Progress&) { return survey_cards(find_group(curve), options); });
  });
}

void bind_key_plan(py::module_& module) {
  using groth16::KeyPlan;
  py::class_<KeyPlan::OfSet>(module, "SetPlan")
      .def_readonly("name", &KeyPlan::OfSet::name)
      .def_readonly("group", &KeyPlan::OfSet::group)
      .def_readonly("backend", &KeyPlan::OfSet::backend)
      .def_readonly("points", &KeyPlan::OfSet::points)
      .def_readonly("plan", &KeyPlan::OfSet::plan);
  py::class_<KeyPlan>(module, "KeyPlan")
      .def_readonly("terms", &KeyPlan::terms)
      .def_readonly("sets", &KeyPlan::sets)
      .def_readonly("warnings", &KeyPlan::warnings);
  module.def("plan_key", [](Name path, const EngineOptions& options) {
    return watched(py::none(),
                   [&](Progress& progress) { return groth16::plan_key(path, options, progress); });
  });
}

}  // namespace

void bind_cards(py::module_& module) {
  bind_counters(module);
  bind_survey(module);
  bind_key_plan(module);
  py::class_<CardForecast>(module, "Forecast")
      .def_readonly("cycles", &CardForecast::cycles)
      .def_readonly("clock_mhz", &CardForecast::clock_mhz)
      .def_readonly("host_bytes", &CardForecast::host_bytes)
      .def_readonly("total_seconds", &CardForecast::total_seconds)
      .def_readonly("bank_bytes", &CardForecast::bank_bytes)
      .def_readonly("held_seconds", &CardForecast::held_seconds)
      .def_readonly("upload_seconds", &CardForecast::upload_seconds)
      .def_readonly("table_upload_seconds", &CardForecast::table_upload_seconds)
      .def_readonly("conversion_seconds", &CardForecast::conversion_seconds);

  module.attr("PROFILES") = py::tuple(py::cast(card_profiles()));
  module.attr("LANES") = protocol::kLanes;
  module.def("card_windows",
             [](Name curve, Name profile) -> std::optional<std::pair<unsigned, unsigned>> {
               const Group& group = find_group(curve);
               if (!has_card(group, profile)) return std::nullopt;
               const CostModel::Limits limits = card_cost_model(group, profile)->limits();
               return std::pair(limits.min_window, limits.widest_for_new_table());
             });
  module.def("forecast", [](Name curve, const Plan& plan, Name profile, unsigned threads) {
    return forecast(find_group(curve), plan, profile, threads);
  });
  module.def("forecast_for", [](Name curve, const Plan& plan, Name profile, unsigned threads,
                                const py::buffer& scalars) {
    const Bytes input(scalars);
    return watched(py::none(), [&](Progress& progress) {
      return forecast(find_group(curve), plan, profile, threads, input.limbs(), progress);
    });
  });
}

}  // namespace optimsm::python
