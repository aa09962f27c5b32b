// Tables and their files.

#include "binding.hpp"
#include "engine/file_plan.hpp"
#include "engine/outputs.hpp"
#include "table/table_file.hpp"

namespace optimsm::python {

void bind_tables(py::module_& module) {
  module.attr("TABLE_MAGIC") = py::bytes(kTableMagic);
  module.attr("KEY_MAGIC") = py::bytes(kKeyMagic);

  py::class_<Shape>(module, "Shape")
      .def_readonly("window", &Shape::window)
      .def_readonly("planes", &Shape::planes)
      .def_readonly("rounds", &Shape::rounds);

  py::class_<TableFile>(module, "TableFile")
      .def(py::init<Name>())
      .def("__len__", &TableFile::size)
      .def_property_readonly("curve",
                             [](const TableFile& file) { return file.group().info().name; })
      .def_property_readonly("shape", &TableFile::shape)
      .def_property_readonly("version", &TableFile::version)
      .def_property_readonly("origin", [](const TableFile& file) { return file.origin(); })
      .def_property_readonly("is_checked", &TableFile::is_checked)
      .def_property_readonly(
          "extent",
          [](const TableFile& file) { return std::pair(file.extent().begin, file.extent().end); })
      .def("load",
           [](const TableFile& file, std::uint64_t begin, std::uint64_t end, bool with_planes,
              bool validate, unsigned threads, Report report) {
             return watched(report, [&](Progress& progress) {
               return file.load(begin, end, with_planes, to_validation(validate),
                                {threads, progress});
             });
           })
      .def("verify", [](const TableFile& file, unsigned threads, Report report) {
        watched(report, [&](Progress& progress) { file.verify({threads, progress}); });
      });

  py::enum_<Output::Kind>(module, "Output")
      .value("table", Output::Kind::kTable)
      .value("saved_key", Output::Kind::kSavedKey)
      .value("proof", Output::Kind::kProof)
      .value("other", Output::Kind::kOther)
      .value("recognised", Output::Kind::kRecognised);
  module.def("check_replaceable",
             [](Name path, Output::Kind kind, std::uint64_t public_values, Name advice) {
               check_replaceable(path, {kind, public_values}, advice);
             });

  py::class_<AtomicFile>(module, "AtomicFile")
      .def(py::init<Name>())
      .def("write",
           [](AtomicFile& file, const py::buffer& data) { file.write(Bytes(data).bytes()); })
      .def("prepare", &AtomicFile::prepare)
      .def("commit", &AtomicFile::commit);

  module.def("write_table", [](const Bases& bases, AtomicFile& file, Report report) {
    watched(report, [&](Progress& progress) { write_table(bases, file, progress); });
  });
  module.def("shape_for_file", [](Name curve, std::uint64_t count, const EngineOptions& options) {
    return watched(py::none(), [&](Progress& progress) {
      return plan_for_file(find_group(curve), count, options, progress).shape;
    });
  });
  module.def("precompute", [](const Bases& bases, Shape shape, unsigned threads, Report report) {
    return watched(report, [&](Progress& progress) {
      return Bases{precompute(bases.table.planes.front(), shape, {threads, progress}),
                   bases.origin};
    });
  });
}

}  // namespace optimsm::python
