// Decoding of points and scalars, and the headers of snarkjs's files.

#include <bit>

#include "binding.hpp"
#include "engine/encodings.hpp"
#include "formats/iden3.hpp"
#include "groth16/holes.hpp"
#include "table/table.hpp"

namespace optimsm::python {
namespace {

using namespace py::literals;

std::optional<std::size_t> first_infinity(const Bases& bases) {
  for (std::size_t i = 0; i < bases.table.size(); ++i) {
    if (all_zero(bases.table.planes.front().at(i))) return i;
  }
  return std::nullopt;
}

void bind_points(py::module_& module) {
  module.def("can_compress", can_compress);
  module.def("first_infinity", first_infinity);
  module.def("point_bytes", [](Name curve, Name encoding, bool compressed) {
    return point_layout(find_group(curve).info(), encoding, compressed).bytes();
  });
  module.def(
      "decode_points",
      [](Name curve, const py::buffer& buffer, std::size_t stride, Name encoding, bool compressed,
         bool validate, unsigned threads, Report report, bool is_checked) {
        const Group& group = find_group(curve);
        const Bytes input(buffer);
        return watched(report, [&](Progress& progress) {
          Points points = decode_points(
              group, {input.bytes(), stride}, point_layout(group.info(), encoding, compressed),
              to_validation(validate && !is_checked), {threads, progress});
          points.is_checked |= is_checked;
          return Bases::bare(points);
        });
      },
      "curve"_a, "records"_a, "stride"_a, "encoding"_a, "compressed"_a = false, "validate"_a = true,
      "threads"_a = 1, "report"_a = py::none(), "is_checked"_a = false);
}

void bind_scalars(py::module_& module) {
  py::class_<LimbBuffer>(module, "Limbs", py::buffer_protocol())
      .def_buffer([](const LimbBuffer& buffer) {
        return py::buffer_info(reinterpret_cast<const std::uint8_t*>(buffer.limbs.data()),
                               static_cast<py::ssize_t>(buffer.limbs.size_bytes()));
      });
  py::class_<Buffer<std::uint8_t>>(module, "WipedBytes", py::buffer_protocol())
      .def(py::init([](std::size_t size) { return Buffer<std::uint8_t>(size, Contents::kSecret); }))
      .def_buffer([](const Buffer<std::uint8_t>& buffer) {
        return py::buffer_info(buffer.span().data(),
                               static_cast<py::ssize_t>(buffer.span().size()));
      });
  module.def(
      "decode_scalars",
      [](Name curve, const py::buffer& buffer, std::size_t stride, unsigned width, bool big_endian,
         bool reduce, bool montgomery) {
        const Group& group = find_group(curve);
        const Bytes input(buffer);
        const ScalarLayout layout{width, big_endian, reduce, montgomery};
        return watched(py::none(), [&](Progress& progress) {
          return decode_scalars(group, {input.bytes(), stride}, layout, {1, progress});
        });
      },
      "curve"_a, "records"_a, "stride"_a, "width"_a, "big_endian"_a = false, "reduce"_a = false,
      "montgomery"_a = false);
  module.def("is_aligned", [](const py::buffer& buffer) {
    return std::bit_cast<std::uintptr_t>(Bytes(buffer).bytes().data()) % alignof(Limb) == 0;
  });
}

/// `source` is a formats.source.Source, which outlives the result.
iden3::Input input_of(const py::object& source) {
  return {source.attr("size").cast<std::uint64_t>(),
          [&source](std::uint64_t offset, std::span<std::byte> bytes) {
            std::ranges::copy(Bytes(source.attr("read")(offset, bytes.size())).bytes(),
                              bytes.begin());
          }};
}

/// It keeps the GIL, since the source is Python's. Each read of that heeds Ctrl-C.
void refuse_holes(const py::object& source, Name section, std::uint64_t first, const Bases& bases) {
  const iden3::Input zkey = input_of(source);
  Progress unwatched;
  groth16::refuse_holes(zkey, iden3::read_groth16_zkey(zkey),
                        std::array{groth16::Stretch{section, bases.table.planes.front(), first}},
                        unwatched);
}

void bind_iden3(py::module_& module) {
  using namespace iden3;
  py::class_<Array>(module, "Array")
      .def_readonly("offset", &Array::offset)
      .def_readonly("count", &Array::count);
  py::class_<PowersOfTau>(module, "PowersOfTau")
      .def(py::init([](const py::object& source) { return read_ptau(input_of(source)); }))
      .def_property_readonly("curve",
                             [](const PowersOfTau& file) { return file.group->info().name; })
      .def_readonly("powers", &PowersOfTau::powers)
      .def_readonly("bases", &PowersOfTau::bases)
      .def_readonly("powers_g2", &PowersOfTau::powers_g2)
      .def_readonly("bases_g2", &PowersOfTau::bases_g2);
  py::class_<ProvingKey>(module, "ProvingKey")
      .def(py::init([](const py::object& source) { return read_zkey(input_of(source)); }))
      .def_property_readonly("curve",
                             [](const ProvingKey& file) { return file.group->info().name; })
      .def_readonly("public_values", &ProvingKey::public_values)
      .def_readonly("is_provable", &ProvingKey::is_provable)
      .def_readonly("a", &ProvingKey::a)
      .def_readonly("b1", &ProvingKey::b1)
      .def_readonly("b2", &ProvingKey::b2)
      .def_readonly("c", &ProvingKey::c)
      .def_readonly("h", &ProvingKey::h)
      .def_readonly("powers", &ProvingKey::powers);
  py::class_<Witness>(module, "Witness")
      .def(py::init([](const py::object& source) { return read_wtns(input_of(source)); }))
      .def_property_readonly("curve", [](const Witness& file) { return file.curve->name(); })
      .def_readonly("value_bytes", &Witness::value_bytes)
      .def_readonly("values", &Witness::values);
  module.def("refuse_holes", refuse_holes);
}

}  // namespace

void bind_formats(py::module_& module) {
  bind_points(module);
  bind_scalars(module);
  bind_iden3(module);
}

}  // namespace optimsm::python
