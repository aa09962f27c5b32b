// What the files of optimsm._native share.

#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "curve/group.hpp"
#include "watched.hpp"

namespace optimsm::python {

namespace py = pybind11;
using Name = const std::string&;
using Report = const py::object&;

/// The bytes of a contiguous Python buffer, which cannot be resized or freed while this lives.
class Bytes {
 public:
  explicit Bytes(const py::buffer& buffer) : view_(buffer.request()) {}

  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {static_cast<const std::byte*>(view_.ptr),
            static_cast<std::size_t>(view_.size * view_.itemsize)};
  }

  /// The buffer must be aligned for limbs.
  [[nodiscard]] std::span<const Limb> limbs() const {
    return {static_cast<const Limb*>(view_.ptr), bytes().size() / sizeof(Limb)};
  }

 private:
  py::buffer_info view_;
};

inline Validation to_validation(bool checks_subgroup) {
  return checks_subgroup ? Validation::kSubgroup : Validation::kCurve;
}

/// A bytes object, with its storage for filling before Python sees it.
inline std::pair<py::bytes, std::span<std::byte>> new_bytes(std::size_t size) {
  const py::bytes object(nullptr, size);
  return {object, {reinterpret_cast<std::byte*>(PyBytes_AS_STRING(object.ptr())), size}};
}

/// A result as the package holds it: x then y, big-endian.
py::bytes to_xy(const Group& group, const Sum& sum);

void bind_bases(py::module_& module);
void bind_formats(py::module_& module);
void bind_tables(py::module_& module);
void bind_cards(py::module_& module);
void bind_engine(py::module_& module);
void bind_groth16(py::module_& module);

}  // namespace optimsm::python
