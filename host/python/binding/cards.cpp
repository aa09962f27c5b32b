// Forecasts, counters and states of cards.

#include "backends/fpga/fpga.hpp"
#include "binding.hpp"
#include "protocol.hpp"

namespace optimsm::python {

void bind_cards(py::module_& module) {
  py::class_<CardForecast>(module, "Forecast")
      .def_readonly("cycles", &CardForecast::cycles)
      .def_readonly("clock_mhz", &CardForecast::clock_mhz)
      .def_readonly("host_bytes", &CardForecast::host_bytes)
      .def_readonly("upload_seconds", &CardForecast::upload_seconds)
      .def_readonly("table_upload_seconds", &CardForecast::table_upload_seconds);

  module.attr("PROFILES") = py::tuple(py::cast(card_profiles()));
  module.attr("LANES") = protocol::kLanes;
  module.def("card_windows", [](Name curve, Name profile) {
    const CostModel::Limits limits = card_cost_model(find_group(curve).info(), profile)->limits();
    return std::pair(limits.min_window, limits.max_window);
  });
  module.def("forecast", [](Name curve, const Plan& plan, Name profile) {
    return forecast(find_group(curve).info(), plan, profile);
  });
}

}  // namespace optimsm::python
