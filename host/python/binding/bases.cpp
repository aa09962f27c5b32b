// Bases and results.

#include "binding.hpp"
#include "engine/encodings.hpp"
#include "table/table.hpp"

namespace optimsm::python {
namespace {

Bases slice(const Bases& bases, std::uint64_t begin, std::uint64_t end, bool with_planes) {
  if (begin > end || end > bases.table.size()) throw py::index_error();
  Bases part = with_planes ? bases : Bases::bare(bases.table.planes.front(), bases.indivisible);
  part.indivisible &= end - begin == bases.table.size();
  const std::size_t limbs = bases.table.group().info().point_limbs();
  for (Points& plane : part.table.planes) {
    plane.limbs = plane.limbs.subspan(begin * limbs, (end - begin) * limbs);
  }
  return part;
}

}  // namespace

py::bytes to_xy(const Group& group, const Sum& sum) {
  const PointLayout layout = point_layout(group.info(), "xy", false);
  const auto [object, bytes] = new_bytes(layout.bytes());
  encode_sum(group, sum, layout, bytes);
  return object;
}

void bind_bases(py::module_& module) {
  py::class_<Bases>(module, "Bases")
      .def("__len__", [](const Bases& bases) { return bases.table.size(); })
      .def_property_readonly("curve",
                             [](const Bases& bases) { return bases.table.group().info().name; })
      .def_readonly("indivisible", &Bases::indivisible)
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
    return Bases::bare({&group, points.limbs, points.owner});
  });
  module.def("progression_msm", [](Name curve, const py::buffer& first, const py::buffer& step,
                                   const py::buffer& scalars) {
    const Group& group = find_group(curve);
    return to_xy(group, group.progression_msm(Bytes(first).limbs(), Bytes(step).limbs(),
                                              Bytes(scalars).limbs()));
  });
}

}  // namespace optimsm::python
