#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "curve/encoding.hpp"
#include "field/limbs.hpp"

namespace optimsm {

/// What the groups of one curve share: the two primes, and the scalars.
///
/// In memory a scalar is a plain integer below r, in as many limbs as r has.
class Curve {
 public:
  virtual ~Curve() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::span<const Limb> p() const = 0;
  [[nodiscard]] virtual std::span<const Limb> r() const = 0;

  /// Fills `scalars` from records of any width that begin `stride` bytes apart.
  [[nodiscard]] virtual std::optional<Rejection> decode_scalars(std::span<const std::byte> bytes,
                                                                std::size_t stride,
                                                                const ScalarLayout& layout,
                                                                std::span<Limb> scalars) const = 0;

  /// Checks scalars that are in memory form already.
  [[nodiscard]] virtual std::optional<Rejection> check_scalars(
      std::span<const Limb> scalars) const = 0;

  /// Divides scalars in memory form by 2^64 for each of their limbs, modulo r.
  virtual void scalars_from_montgomery(std::span<Limb> scalars) const = 0;
};

// The curve with a prime that a file's header gives, little-endian and of any width. Null if there
// is none.

const Curve* curve_with_p(std::span<const std::byte> prime);
const Curve* curve_with_r(std::span<const std::byte> prime);

}  // namespace optimsm
