#pragma once

#include "curve/point.hpp"
#include "curve/records.hpp"
#include "curve/subgroup.hpp"

namespace optimsm {

/// Converts points of the curve `C` between memory form and one layout.
template <class C>
class PointCodec {
  using Fp = Field<typename C::Base>;

 public:
  explicit PointCodec(const PointLayout& layout) : layout_(layout) {
    require_room(layout, C::kInfo);
    const Limbs<1> scale_bits{layout.montgomery ? Limb{8} * layout.coordinate_bytes : 0};
    to_stored_ = Fp::from_montgomery({1}) * Fp::one().twice().power(scale_bits);
    from_stored_ = to_stored_.inverse();
  }

  /// Checks all but the subgroup.
  std::optional<Fault> decode(std::span<const std::byte> bytes, Affine<C>& point) const {
    const PointRecord record = read_record(bytes, layout_, Fp::kLimbs);
    if (record.fault) return record.fault;
    point = Affine<C>::infinity();
    if (record.infinity) return std::nullopt;

    const auto x = load_limbs<Fp::kLimbs>(record.x);
    const auto y = load_limbs<Fp::kLimbs>(record.y);
    if (!Fp::in_range(x) || !Fp::in_range(y)) return Fault::kCoordinateRange;
    point.x = Fp::from_montgomery(x) * from_stored_;
    if (!layout_.compressed) {
      point.y = Fp::from_montgomery(y) * from_stored_;
      return point.satisfies_equation() ? std::nullopt : std::optional(Fault::kOffCurve);
    }
    const std::optional<Fp> root = Affine<C>::y_squared(point.x).square_root();
    if (!root) return Fault::kOffCurve;
    point.y = sign(*root) == record.sign ? *root : -*root;
    return std::nullopt;
  }

  void encode(const Affine<C>& point, std::span<std::byte> bytes) const {
    PointRecord record;
    store_limbs((point.x * to_stored_).limbs, record.x);
    store_limbs((point.y * to_stored_).limbs, record.y);
    record.infinity = point.is_infinity();
    record.sign = sign(point.y);
    write_record(record, layout_, bytes);
  }

 private:
  [[nodiscard]] bool sign(const Fp& y) const {
    return layout_.flags == PointFlags::kParity ? (y.to_integer()[0] & 1) != 0 : y.is_large();
  }

  PointLayout layout_;
  Fp to_stored_{};  // a product with this has the stored integer as its limbs
  Fp from_stored_{};
};

template <class C>
std::optional<Fault> subgroup_fault(const Affine<C>& point, Validation validation) {
  if (validation == Validation::kSubgroup && !in_subgroup(point)) return Fault::kOutsideSubgroup;
  return std::nullopt;
}

}  // namespace optimsm
