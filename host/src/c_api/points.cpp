// The functions of optimsm.h that work on single points.

#include "c_api/border.hpp"
#include "engine/encodings.hpp"

using namespace optimsm;
using namespace optimsm::c_api;

namespace {

/// One curve's points in one encoding.
struct Codec {
  Codec(const char* curve, const char* encoding, int compressed)
      : group(find_group(given(curve, "curve"))),
        layout(point_layout(group.info(), given(encoding, "encoding"), compressed != 0)) {}

  Sum read(const void* point, const char* name) const {
    const std::span bytes = given_bytes(point, layout.bytes(), name);
    Progress unwatched;
    try {
      return group.from_affine(
          decode_points(group, {bytes, bytes.size()}, layout, Validation::kSubgroup, {1, unwatched})
              .limbs);
    } catch (const RejectedValue& error) {
      throw InputError(std::string(name) + " " + std::string(describe(error.rejection.fault)));
    }
  }

  void write(const Sum& sum, void* result) const {
    encode_sum(group, sum, layout,
               given(static_cast<std::byte*>(result), layout.bytes(), "result"));
  }

  const Group& group;
  PointLayout layout;
};

}  // namespace

size_t optimsm_point_size(const char* curve, const char* encoding, int compressed) {
  std::size_t size = 0;
  guarded(nullptr, [&] {
    size = Codec(curve, encoding, compressed).layout.bytes();
    return Warnings();
  });
  return size;
}

optimsm_status optimsm_point_add(const char* curve, const char* encoding, int compressed,
                                 const void* left, const void* right, void* result,
                                 optimsm_message* message) {
  return guarded(message, [&] {
    const Codec codec(curve, encoding, compressed);
    const Sum first = codec.read(left, "left");
    codec.write(codec.group.add(first, codec.read(right, "right")), result);
    return Warnings();
  });
}

optimsm_status optimsm_point_subtract(const char* curve, const char* encoding, int compressed,
                                      const void* left, const void* right, void* result,
                                      optimsm_message* message) {
  return guarded(message, [&] {
    const Codec codec(curve, encoding, compressed);
    const Sum first = codec.read(left, "left");
    codec.write(codec.group.add(first, codec.group.negated(codec.read(right, "right"))), result);
    return Warnings();
  });
}

optimsm_status optimsm_point_negate(const char* curve, const char* encoding, int compressed,
                                    const void* point, void* result, optimsm_message* message) {
  return guarded(message, [&] {
    const Codec codec(curve, encoding, compressed);
    codec.write(codec.group.negated(codec.read(point, "point")), result);
    return Warnings();
  });
}
