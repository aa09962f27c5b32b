// optimsm._native: the C++ library as the package needs it. _native.pyi gives the signatures.

#include "binding.hpp"
#include "engine/encodings.hpp"
#include "engine/engine.hpp"

namespace optimsm::python {
namespace {

/// Paths in messages need not be UTF-8.
py::str decoded(const std::string& text) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeFSDefault(text.c_str()));
}

void translate(std::exception_ptr thrown) {
  const auto type = [](const char* name) {
    return py::module_::import("optimsm.errors").attr(name);
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const RejectedValue& error) {
    const auto [index, fault] = error.rejection;
    const py::object rejected = type("RejectedValue");
    py::set_error(rejected, rejected(error.what(), index, describe(fault)));
  } catch (const InputError& error) {
    py::set_error(type("InputError"), decoded(error.what()));
  } catch (const DeviceError& error) {
    py::set_error(type("DeviceError"), decoded(error.what()));
  }
}

}  // namespace

}  // namespace optimsm::python

PYBIND11_MODULE(_native, module) {
  using namespace optimsm;
  pybind11::register_local_exception_translator(python::translate);
  module.attr("MAX_POINTS") = kMaxPoints;
  module.attr("MAX_DEVICES") = kMaxDevices;
  module.def("default_threads", default_threads);
  python::bind_bases(module);
  python::bind_formats(module);
  python::bind_tables(module);
  python::bind_cards(module);
  python::bind_engine(module);
  python::bind_groth16(module);
}
