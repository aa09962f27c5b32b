#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "curve/curve.hpp"
#include "curve/encoding.hpp"
#include "field/limbs.hpp"
#include "support/divide_up.hpp"
#include "support/progress.hpp"
#include "support/secret.hpp"

namespace optimsm {

inline constexpr std::size_t kMaxLimbs = 12;

/// What the layers above need to know of a group.
///
/// In memory a point is x then y, each `limbs` little-endian limbs in Montgomery form, and infinity
/// is all zeros. A coordinate in F_p^2 is c0 then c1. A scalar is `scalar_limbs` limbs of a plain
/// integer below r.
struct GroupInfo {
  std::string_view name;
  unsigned id;
  unsigned limbs;
  unsigned degree;  // of the coordinates' field over F_p
  unsigned scalar_limbs;
  unsigned parts;          // what a scalar splits into: 2 with an endomorphism, else 1
  unsigned recoded_bits;   // what the digits of one part must cover
  unsigned field_bits;     // of p
  bool zcash_is_standard;  // so that arkworks, too, writes points as Zcash does
  bool has_eip2537;

  [[nodiscard]] constexpr std::size_t point_limbs() const { return 2 * std::size_t{limbs}; }
  [[nodiscard]] constexpr std::size_t point_bytes() const { return point_limbs() * sizeof(Limb); }
  [[nodiscard]] constexpr std::size_t scalar_bytes() const { return scalar_limbs * sizeof(Limb); }
  [[nodiscard]] constexpr unsigned part_limbs() const { return divide_up(recoded_bits, kLimbBits); }
  [[nodiscard]] constexpr std::size_t split_limbs() const {
    return std::size_t{parts} * part_limbs();
  }
  [[nodiscard]] constexpr unsigned digits(unsigned window) const {
    return divide_up(recoded_bits, window);
  }
};

/// A partial result in any group, in coordinates that only its Group reads. All zeros is infinity.
/// It wipes itself, since the sum of a few small scalars gives them away.
struct Sum {
  Secret<std::array<Limb, 3 * kMaxLimbs>> limbs;
};

/// One group's arithmetic behind virtual calls, so that nothing above it is a template.
class Group {
 public:
  virtual ~Group() = default;

  [[nodiscard]] virtual const GroupInfo& info() const = 0;
  [[nodiscard]] virtual const Curve& curve() const = 0;

  [[nodiscard]] virtual Sum add(const Sum& left, const Sum& right) const = 0;
  [[nodiscard]] virtual Sum negated(const Sum& sum) const = 0;

  /// 2^doublings times `sum`.
  [[nodiscard]] virtual Sum shifted(const Sum& sum, unsigned doublings) const = 0;

  /// `sum` times an integer of any length.
  [[nodiscard]] virtual Sum times(const Sum& sum, std::span<const Limb> factor) const = 0;

  /// (X : Y : Z) with x = X/Z and y = Y/Z, from three runs of `limbs` limbs that need not be
  /// reduced. Nothing if that is (0 : 0 : 0) or off the curve.
  [[nodiscard]] virtual std::optional<Sum> from_homogeneous(std::span<const Limb> xyz) const = 0;

  [[nodiscard]] virtual bool is_on_curve(const Sum& sum) const = 0;

  /// Whether it lies on the curve and in the subgroup.
  [[nodiscard]] virtual bool contains(const Sum& sum) const = 0;

  /// A point in memory form, as a Sum.
  [[nodiscard]] virtual Sum from_affine(std::span<const Limb> point) const = 0;

  /// Writes `sum` as a point in memory form.
  virtual void to_affine(const Sum& sum, std::span<Limb> point) const = 0;

  /// Writes each scalar as `parts` signed integers of part_limbs() limbs: twice the magnitude, plus
  /// one if it is negative. The second part multiplies the base's image under the endomorphism.
  ///
  /// A scalar above r/2 counts as -(r - k). It is split as scripts/codegen/curves.py says.
  virtual void split(std::span<const Limb> scalars, std::span<Limb> parts) const = 0;

  /// Sets each point of `to` to 2^doublings times its counterpart in `from`.
  virtual void shift(std::span<const Limb> from, std::span<Limb> to, unsigned doublings,
                     Workers workers) const = 0;

  /// Fills `points` from records that begin `stride` bytes apart. Throws InputError if the layout
  /// is too narrow for this curve or `bytes` too short.
  [[nodiscard]] virtual std::optional<Rejection> decode_points(
      std::span<const std::byte> bytes, std::size_t stride, const PointLayout& layout,
      Validation validation, std::span<Limb> points, Workers workers) const = 0;

  /// The first of these points in memory form that is off the curve or has a coordinate that is not
  /// below p.
  [[nodiscard]] virtual std::optional<Rejection> check_curve(
      std::span<const Limb> points) const = 0;

  /// The first of these points of the curve that is outside the subgroup.
  [[nodiscard]] virtual std::optional<Rejection> check_subgroup(std::span<const Limb> points,
                                                                Workers workers) const = 0;

  /// The inverse of decode_points(). Bytes between the records stay as they are.
  virtual void encode_points(std::span<const Limb> points, const PointLayout& layout,
                             std::span<std::byte> bytes, std::size_t stride,
                             Workers workers) const = 0;

  /// Sets point i to (first + i * step) times the generator, for about one addition a point.
  /// Whoever knows the two scalars knows every logarithm, so these bases are for tests alone.
  virtual void progression(std::span<const Limb> first, std::span<const Limb> step,
                           std::span<Limb> points, Workers workers) const = 0;

  /// The MSM of `scalars` over that progression, by one scalar multiplication.
  [[nodiscard]] virtual Sum progression_msm(std::span<const Limb> first, std::span<const Limb> step,
                                            std::span<const Limb> scalars) const = 0;
};

bool same_point(const Group& group, const Sum& left, const Sum& right);

/// Every group, in the order of their declaration.
std::span<const Group* const> all_groups();

/// The group of that name. Throws InputError, which lists the curves, for an unknown name.
const Group& find_group(std::string_view name);

/// The group with that id, or null if there is none.
const Group* group_with_id(unsigned id);

/// The curve's group whose coordinates have that degree over F_p: 1 is G1. Null if it has none.
const Group* group_on(const Curve& curve, unsigned degree);

}  // namespace optimsm
