// Decoding and encoding of points and scalars.

#include <bit>

#include "binding.hpp"
#include "engine/encodings.hpp"
#include "table/table.hpp"

namespace optimsm::python {
namespace {

void bind_points(py::module_& module) {
  module.def("point_bytes", [](Name curve, Name encoding, bool compressed) {
    return point_layout(find_group(curve).info(), encoding, compressed).bytes();
  });
  module.def("decode_points", [](Name curve, const py::buffer& buffer, std::size_t stride,
                                 Name encoding, bool compressed, bool validate, bool indivisible,
                                 unsigned threads, Report report) {
    const Group& group = find_group(curve);
    const Bytes input(buffer);
    return watched(report, [&](Progress& progress) {
      return Bases::bare(
          decode_points(group, {input.bytes(), stride},
                        point_layout(group.info(), encoding, compressed),
                        validate ? Validation::kSubgroup : Validation::kCurve, {threads, progress}),
          indivisible);
    });
  });
}

void bind_scalars(py::module_& module) {
  py::class_<LimbBuffer>(module, "Limbs", py::buffer_protocol())
      .def_buffer([](const LimbBuffer& buffer) {
        return py::buffer_info(reinterpret_cast<const std::uint8_t*>(buffer.limbs.data()),
                               static_cast<py::ssize_t>(buffer.limbs.size_bytes()));
      });
  module.def("decode_scalars", [](Name curve, const py::buffer& buffer, std::size_t stride,
                                  unsigned width, bool big_endian, bool reduce) {
    const Group& group = find_group(curve);
    const Bytes input(buffer);
    return watched(py::none(), [&](Progress& progress) {
      return decode_scalars(group, {input.bytes(), stride}, {width, big_endian, reduce}, progress);
    });
  });
  module.def("is_aligned", [](const py::buffer& buffer) {
    return std::bit_cast<std::uintptr_t>(Bytes(buffer).bytes().data()) % alignof(Limb) == 0;
  });
}

}  // namespace

void bind_formats(py::module_& module) {
  bind_points(module);
  bind_scalars(module);
}

}  // namespace optimsm::python
