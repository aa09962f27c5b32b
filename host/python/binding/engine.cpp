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

using OpenEngine = std::unique_ptr<Engine, CloseDevices>;

/// Each keyword sets the attribute of its name.
EngineOptions make_options(const py::kwargs& keywords) {
  EngineOptions options;
  const py::object view = py::cast(&options, py::return_value_policy::reference);
  for (const auto& [name, value] : keywords) py::setattr(view, name, value);
  check_options(options);
  return options;
}

void bind_options(py::module_& module) {
  module.attr("SPLITS") = py::tuple(py::cast(kSplitNames));
  py::class_<EngineOptions>(module, "Options")
      .def(py::init(&make_options))
      .def_readwrite("backend", &EngineOptions::backend)
      .def_readwrite("device_ids", &EngineOptions::device_ids)
      .def_readwrite("device_count", &EngineOptions::device_count)
      .def_readwrite("profile", &EngineOptions::profile)
      .def_readwrite("xclbin", &EngineOptions::xclbin)
      .def_readwrite("threads", &EngineOptions::threads)
      .def_readwrite("memory", &EngineOptions::memory)
      .def_readwrite("window", &EngineOptions::window)
      .def_readwrite("verify", &EngineOptions::verify)
      .def_readwrite("fixed_work", &EngineOptions::fixed_work)
      .def_property("split", nullptr,
                    [](EngineOptions& options, Name name) { options.split = parse_split(name); })
      .def_property("precompute", nullptr, [](EngineOptions& options, std::optional<bool> wish) {
        options.precompute = Precompute::kIfNeeded;
        if (wish) options.precompute = *wish ? Precompute::kAlways : Precompute::kNever;
      });
}

template <auto kTrait>
auto trait(const BackendType& type) {
  return type.traits.*kTrait;
}

void bind_backends(py::module_& module) {
  py::class_<BackendType>(module, "BackendType")
      .def_readonly("name", &BackendType::name)
      .def_readonly("simulated", &BackendType::simulated)
      .def_property_readonly("device", trait<&Traits::device>)
      .def_property_readonly("has_devices", trait<&Traits::has_devices>)
      .def_property_readonly("takes_xclbin", trait<&Traits::takes_xclbin>)
      .def_property_readonly("counts_cycles", trait<&Traits::counts_cycles>)
      .def_property_readonly("needs_table", trait<&Traits::needs_table>)
      .def_property_readonly("host_copies", trait<&Traits::host_copies>);
  module.attr("BACKENDS") = std::vector(backend_types().begin(), backend_types().end());
  module.attr("REFERENCE_BACKEND") = reference_backend().name;

  // The backend that opens, its devices, and the bytes that each has free for a table.
  module.def("probe", [](Name curve, const EngineOptions& options) {
    return watched(py::none(), [&](Progress& progress) {
      const Group& group = find_group(curve);
      const OpenBackend opened =
          open_backend(options.backend, group, options, options.window, progress);
      return std::tuple(opened.type->name, opened.devices.open.size(),
                        FanOut(opened, group, options.threads).limits(progress).memory);
    });
  });
}

void bind_planning(py::module_& module) {
  py::class_<Plan>(module, "Plan")
      .def_readonly("shape", &Plan::shape)
      .def_readonly("iterations", &Plan::iterations)
      .def_property_readonly("split", [](const Plan& plan) { return split_name(plan.split); })
      .def_readonly("devices", &Plan::devices)
      .def_readonly("chunks", &Plan::chunks)
      .def_readonly("table_bytes", &Plan::table_bytes)
      .def_property_readonly("held_bytes", &Plan::held_bytes);

  module.def("plan", [](Name curve, std::uint64_t count, const EngineOptions& options) {
    return watched(py::none(), [&](Progress& progress) {
      return plan_for(find_group(curve), count, options, progress);
    });
  });
}

py::list run(Engine& engine, const Batch& batch, Report report) {
  py::list results;
  for (const Outcome& outcome :
       watched(report, [&](Progress& progress) { return engine.run(batch.tasks, progress); })) {
    results.append(py::make_tuple(to_xy(engine.bases().table.group(), outcome.sum), outcome.cards,
                                  outcome.clock_mhz, outcome.warnings));
  }
  return results;
}

}  // namespace

void bind_engine(py::module_& module) {
  bind_options(module);
  bind_backends(module);
  bind_planning(module);

  py::class_<Batch>(module, "Batch")
      .def(py::init<const std::vector<std::pair<py::buffer, std::uint64_t>>&>())
      .def("check", [](const Batch& batch, Name curve, std::uint64_t points, const Origin& origin) {
        watched(py::none(), [&](Progress& progress) {
          check_tasks(find_group(curve), points, origin, batch.tasks, {1, progress});
        });
      });

  py::class_<Engine, OpenEngine>(module, "Engine")
      .def(py::init([](const Bases& bases, const EngineOptions& options, Report report) {
        return watched(report, [&](Progress& progress) {
          return OpenEngine(new Engine(bases, options, progress));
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
