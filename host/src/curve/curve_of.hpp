#pragma once

#include "curve/records.hpp"
#include "curve/registry.hpp"
#include "field/field.hpp"
#include "support/buffer.hpp"

namespace optimsm {

template <class C>
class CurveOf final : public Curve {
  using Fr = Field<typename C::Scalar>;

 public:
  [[nodiscard]] std::string_view name() const override { return C::kName; }
  [[nodiscard]] std::span<const Limb> p() const override { return C::Base::kModulus.value; }
  [[nodiscard]] std::span<const Limb> r() const override { return C::Scalar::kModulus.value; }

  [[nodiscard]] std::optional<Rejection> decode_scalars(std::span<const std::byte> bytes,
                                                        std::size_t stride,
                                                        const ScalarLayout& layout,
                                                        std::span<Limb> scalars) const override {
    const std::size_t count = scalars.size() / Fr::kLimbs;
    require_records(bytes.size(), count, stride, layout.bytes);
    const Buffer<Limb> room(
        std::max<std::size_t>(Fr::kLimbs, divide_up(layout.bytes, sizeof(Limb))),
        Contents::kSecret);
    const std::span wide = room.span();
    for (std::size_t i = 0; i < count; ++i) {
      read_integer(bytes.subspan(i * stride, layout.bytes), layout.big_endian, wide);
      auto scalar = load_limbs<Fr::kLimbs>(wide);
      if (!Fr::in_range(scalar) || !all_zero(wide.subspan(Fr::kLimbs))) {
        if (!layout.reduce) return Rejection{i, Fault::kScalarRange};
        scalar = Fr::reduce(wide).to_integer();
      }
      store_limbs(scalar, scalars, i);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Rejection> check_scalars(
      std::span<const Limb> scalars) const override {
    for (std::size_t i = 0; i < scalars.size() / Fr::kLimbs; ++i) {
      if (!Fr::in_range(load_limbs<Fr::kLimbs>(scalars, i))) {
        return Rejection{i, Fault::kScalarRange};
      }
    }
    return std::nullopt;
  }

  void scalars_from_montgomery(std::span<Limb> scalars) const override {
    for (std::size_t i = 0; i < scalars.size() / Fr::kLimbs; ++i) {
      store_limbs(Fr::from_montgomery(load_limbs<Fr::kLimbs>(scalars, i)).to_integer(), scalars, i);
    }
  }
};

template <class C>
const Curve& curve_of() {
  static const CurveOf<C> curve;
  return curve;
}

}  // namespace optimsm
