// Options, plans, backends and engines.

#include "engine/engine.hpp"

#include "binding.hpp"

namespace optimsm::python {
namespace {

/// Tasks that borrow Python's buffers.
struct Batch {
  explicit Batch(const std::vector<std::pair<py::buffer, std::uint64_t>>& items) {
    for (const auto& [scalars, offset] : items) {
      tasks.push_back({buffers.emplace_back(scalars).limbs(), offset});
    }
  }

  std::vector<Bytes> buffers;
  std::vector<Task> tasks;
};

EngineOptions make_options(Name backend, const std::vector<unsigned>& device_ids, Name profile,
                           Name xclbin, unsigned threads, std::optional<std::uint64_t> memory,
                           std::optional<unsigned> window, Name split,
                           std::optional<bool> precompute) {
  EngineOptions options{{threads, device_ids, profile, xclbin},
                        backend,
                        memory,
                        window,
                        parse_split(split),
                        Precompute::kForCards};
  if (precompute) options.precompute = *precompute ? Precompute::kAlways : Precompute::kNever;
  check_options(options);
  return options;
}

void bind_planning(py::module_& module) {
  py::class_<EngineOptions>(module, "Options").def(py::init(&make_options));

  py::class_<Plan>(module, "Plan")
      .def_readonly("shape", &Plan::shape)
      .def_readonly("iterations", &Plan::iterations)
      .def_property_readonly("split", [](const Plan& plan) { return split_name(plan.split); })
      .def_readonly("devices", &Plan::devices)
      .def_readonly("chunks", &Plan::chunks)
      .def_readonly("table_bytes", &Plan::table_bytes);

  module.def("plan", [](Name curve, std::uint64_t count, const EngineOptions& options) {
    return plan_for(find_group(curve), count, options);
  });
}

py::list run(Engine& engine, const Batch& batch, Report report) {
  py::list results;
  for (const Outcome& outcome :
       watched(report, [&](Progress& progress) { return engine.run(batch.tasks, progress); })) {
    py::list cards;
    for (const CardCounters& card : outcome.cards) {
      cards.append(py::make_tuple(card.cycles, card.additions, card.stalls));
    }
    results.append(py::make_tuple(to_xy(engine.bases().table.group(), outcome.sum), cards,
                                  outcome.clock_mhz, outcome.warnings));
  }
  return results;
}

}  // namespace

void bind_engine(py::module_& module) {
  bind_planning(module);
  py::enum_<DeviceKind>(module, "DeviceKind")
      .value("card", DeviceKind::kCard)
      .value("gpu", DeviceKind::kGpu)
      .value("cpu", DeviceKind::kCpu);
  py::class_<BackendType>(module, "BackendType")
      .def_readonly("name", &BackendType::name)
      .def_readonly("kind", &BackendType::kind)
      .def_readonly("simulated", &BackendType::simulated);
  module.attr("BACKENDS") = std::vector(backend_types().begin(), backend_types().end());

  // The backend that opens, its devices, and the bytes that each has for a table.
  module.def("probe", [](Name curve, const EngineOptions& options) {
    return watched(py::none(), [&](Progress&) {
      const OpenBackend opened =
          open_backend(options.backend, find_group(curve), options, options.window);
      return std::tuple(opened.type->name, opened.backend->devices(),
                        opened.backend->cost_model().limits().memory);
    });
  });

  py::class_<Batch>(module, "Batch")
      .def(py::init<const std::vector<std::pair<py::buffer, std::uint64_t>>&>())
      .def("check", [](const Batch& batch, Name curve, std::uint64_t points, const Origin& origin) {
        watched(py::none(), [&](Progress& progress) {
          check_tasks(find_group(curve), points, origin, batch.tasks, {1, progress});
        });
      });

  py::class_<Engine>(module, "Engine")
      .def(py::init([](const Bases& bases, const EngineOptions& options, Report report) {
        return watched(report, [&](Progress& progress) {
          return std::make_unique<Engine>(bases, options, progress);
        });
      }))
      .def("table",
           [](const Engine& engine, Report report) {
             return watched(report, [&](Progress& progress) { return engine.table(progress); });
           })
      .def_property_readonly("plan", &Engine::plan, py::return_value_policy::copy)
      .def_property_readonly("backend", [](const Engine& engine) { return engine.backend().name; })
      .def_property_readonly("warnings", &Engine::warnings)
      .def("run", run);
}

}  // namespace optimsm::python
