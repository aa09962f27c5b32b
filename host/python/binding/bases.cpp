// Bases and results.

#include "binding.hpp"
#include "engine/encodings.hpp"
#include "table/table.hpp"

namespace optimsm::python {
namespace {

/// Points [begin, end) of the bases, without their precomputed planes.
Bases slice(const Bases& bases, std::uint64_t begin, std::uint64_t end) {
  if (begin > end || end > bases.table.size()) throw py::index_error();
  const std::size_t limbs = bases.table.group().info().point_limbs();
  Points part = bases.table.planes.front();
  part.limbs = part.limbs.subspan(begin * limbs, (end - begin) * limbs);
  return {{Shape{}, {part}}, bases.origin.from(begin)};
}

/// The sum of the points before index `added`, less the others.
py::bytes signed_sum(const Bases& bases, std::uint64_t added) {
  const Group& group = bases.table.group();
  Sum total;
  for (std::uint64_t i = 0; i < bases.table.size(); ++i) {
    const Sum term = bases.table.planes.front().sum(i);
    total = group.add(total, i < added ? term : group.negated(term));
  }
  return to_xy(group, total);
}

void bind_origin(py::module_& module) {
  py::enum_<Role>(module, "Role")
      .value("plain", Role::kPlain)
      .value("lagrange", Role::kLagrange)
      .value("quotient", Role::kQuotient)
      .value("witness", Role::kWitness)
      .value("blob", Role::kBlob);

  py::class_<Origin>(module, "Origin")
      .def(py::init<std::string, std::string, Role, std::uint64_t, std::uint64_t, std::uint64_t>(),
           py::arg("format") = "", py::arg("section") = "", py::arg("role") = Role::kPlain,
           py::arg("size") = 0, py::arg("first") = 0, py::arg("witness_begin") = 0)
      .def_readonly("format", &Origin::format)
      .def_readonly("section", &Origin::section)
      .def_readonly("role", &Origin::role)
      .def_readonly("size", &Origin::size)
      .def_readonly("first", &Origin::first)
      .def_readonly("witness_begin", &Origin::witness_begin)
      .def_property_readonly("witness_end", &Origin::witness_end)
      .def("skipping", &Origin::from)
      .def("__reduce__",
           [](const Origin& origin) {
             const auto& [format, section, role, size, first, witness_begin] = origin;
             return py::make_tuple(
                 py::type::of<Origin>(),
                 py::make_tuple(format, section, role, size, first, witness_begin));
           })
      .def("pair",
           [](const Origin& origin, std::uint64_t points, std::uint64_t offset, std::uint64_t count,
              bool is_witness, bool is_part, const py::str& name, Name advice) {
             const auto path = py::module_::import("os").attr("fsencode")(name).cast<std::string>();
             return origin.pair(points, {offset, count, is_witness, is_part}, path, advice);
           });
}

}  // namespace

py::bytes to_xy(const Group& group, const Sum& sum) {
  const PointLayout layout = point_layout(group.info(), "xy", false);
  const auto output = new_bytes(layout.bytes());
  // A sum's projective coordinates tell more than the point does.
  scrubbed([&] { encode_sum(group, sum, layout, output.second); });
  return output.first;
}

void bind_bases(py::module_& module) {
  bind_origin(module);
  py::class_<Bases>(module, "Bases")
      .def("__len__", [](const Bases& bases) { return bases.table.size(); })
      .def_property_readonly("curve",
                             [](const Bases& bases) { return bases.table.group().info().name; })
      .def_property_readonly("origin", [](const Bases& bases) { return bases.origin; })
      .def_property_readonly("is_checked", &Bases::is_checked)
      .def("with_origin",
           [](const Bases& bases, const Origin& origin) {
             origin.check(bases.table.size());
             return Bases{bases.table, origin};
           })
      .def("signed_sum", signed_sum)
      .def("slice", slice)
      .def("encode", [](const Bases& bases, Name encoding, bool compressed) {
        const Group& group = bases.table.group();
        const PointLayout layout = point_layout(group.info(), encoding, compressed);
        const auto output = new_bytes(bases.table.size() * layout.bytes());
        watched(py::none(), [&](Progress& progress) {
          group.encode_points(bases.table.planes.front().limbs, layout, output.second,
                              layout.bytes(), {1, progress});
        });
        return output.first;
      });

  module.def("progression", [](Name curve, const py::buffer& first, const py::buffer& step,
                               std::size_t count, unsigned threads, Report report) {
    const Group& group = find_group(curve);
    const Bytes start(first);
    const Bytes stride(step);
    const LimbBuffer points(count * group.info().point_limbs());
    watched(report, [&](Progress& progress) {
      group.progression(start.limbs(), stride.limbs(), points.limbs, {threads, progress});
    });
    return Bases::bare({&group, points.limbs, points.owner, true});
  });
  module.def("progression_msm", [](Name curve, const py::buffer& first, const py::buffer& step,
                                   const py::buffer& scalars) {
    const Group& group = find_group(curve);
    return to_xy(group, group.progression_msm(Bytes(first).limbs(), Bytes(step).limbs(),
                                              Bytes(scalars).limbs()));
  });
}

}  // namespace optimsm::python
