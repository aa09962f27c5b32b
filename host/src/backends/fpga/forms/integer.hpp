#pragma once

#include <cstddef>
#include <span>

#include "backends/fpga/forms/bits.hpp"
#include "field/field.hpp"

namespace optimsm::fpga {

/// A coordinate is an integer that stands for its residue, so the table's Montgomery form will do.
template <class Card>
struct IntegerForm {
  using Base = Card::Group::Base;
  using Fp = Field<Base>;
  using Entry = Limbs<2 * Fp::kLimbs>;

  static constexpr double kPointSeconds = 11e-9;

  /// The card looks only at y, which is never zero in another point.
  static constexpr Entry kInfinity{};

  static void encode(std::span<const Limb> point, std::span<std::byte> entry) {
    const auto y = load_limbs<Fp::kLimbs>(point, 1);
    put_limbs(load_limbs<Fp::kLimbs>(point, 0), entry, 0);
    put_limbs(all_zero(y) ? Base::kModulus.value : y, entry, 1);
  }

  static Fp decode(std::span<const Limb> word) { return Fp::reduce(word.first(Fp::kLimbs)); }
};

}  // namespace optimsm::fpga
