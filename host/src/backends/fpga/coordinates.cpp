#include "backends/fpga/coordinates.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <tuple>

#include "curves.hpp"
#include "field/field.hpp"

namespace optimsm::fpga {
namespace {

using CardPoint = Limbs<kCardPointBytes / sizeof(Limb)>;

/// A coordinate is an integer that stands for its residue, so the table's Montgomery form will do.
template <class C>
struct IntegerForm {
  using Fp = Field<typename C::Base>;
  using Integer = Fp::Integer;
  static constexpr std::size_t kStored = CardPoint{}.size() / Fp::kLimbs;

  static CardPoint encode(const Integer& x, const Integer& y) {
    CardPoint point{};
    store_limbs(x, point);
    if constexpr (kStored == 3) {
      store_limbs((Fp::from_montgomery(x) * Fp::from_montgomery(C::kBeta)).limbs, point, 1);
    }
    store_limbs(all_zero(y) ? C::Base::kModulus.value : y, point, kStored - 1);
    return point;
  }

  static Integer decode(const Integer& coordinate) { return coordinate; }
};

// The seeds that suit SeedForm, as in scripts/codegen/seed_form.py.
constexpr unsigned kColumnBits = 16;
constexpr unsigned kSeedShift = 48;

template <class C>
concept HasSeedForm = C::kSeedMagnitude[0] % (Limb{1} << kSeedShift) == Limb{1} << kColumnBits;

/// A coordinate is one signed digit a limb, in the base X of the curve's seed.
template <class C>
class SeedForm {
 public:
  using Fp = Field<typename C::Base>;
  using Integer = Fp::Integer;

  /// The card divides x by 2^kColumnBits as it prepares a point, and its z has that factor too.
  static CardPoint encode(const Integer& x, const Integer& y) {
    CardPoint point;
    store_limbs(digits(x), point, 0);
    store_limbs(digits(scaled_down(y)), point, 1);
    return point;
  }

  static Integer decode(const Integer& coordinate) {
    const Fp seed = Fp::from_integer({kSeed});
    Fp total = Fp::zero();  // as a plain integer, which a Montgomery factor leaves plain
    for (std::size_t i = coordinate.size(); i-- > 0;) {
      const bool negative = static_cast<std::int64_t>(coordinate[i]) < 0;
      const Fp magnitude = Fp::from_montgomery({negative ? -coordinate[i] : coordinate[i]});
      total = total * seed + (negative ? -magnitude : magnitude);
    }
    return total.limbs;
  }

 private:
  static constexpr Limb kSeed = C::kSeedMagnitude[0];
  static_assert(kSeed >> (kLimbBits - 1) == 1, "divide() needs the top bit set");

  /// y / 2^kColumnBits modulo p, by one short step of Montgomery's. It is in (0, p].
  static Integer scaled_down(const Integer& y) {
    constexpr auto& kP = C::Base::kModulus;
    const Limb factor = y[0] * kP.negated_inverse % (Limb{1} << kColumnBits);
    Limbs<Fp::kLimbs + 1> sum{};
    std::ranges::copy(y, sum.begin());
    add(sum, sum, full_product(kP.value, Limbs<1>{factor}));
    Integer scaled;
    for (std::size_t i = 0; i < scaled.size(); ++i) {
      scaled[i] = bits_from(sum, i * kLimbBits + kColumnBits);
    }
    return all_zero(y) ? kP.value : scaled;
  }

  /// Replaces `limb` by the quotient of (rest, limb) and X, and returns the remainder. rest < X.
  /// This is Möller and Granlund's division by a reciprocal.
  static Limb divide(Limb rest, Limb& limb) {
    constexpr Limb kReciprocal = low(~DoubleLimb{0} / kSeed);
    const DoubleLimb guess =
        DoubleLimb{rest} * kReciprocal + (DoubleLimb{rest} << kLimbBits | limb);
    Limb quotient = high(guess) + 1;
    Limb remainder = limb - quotient * kSeed;
    const Limb too_large = -Limb{remainder > low(guess)};  // a branch would be mispredicted
    quotient += too_large;
    remainder += too_large & kSeed;
    if (remainder >= kSeed) [[unlikely]] {
      ++quotient;
      remainder -= kSeed;
    }
    limb = quotient;
    return remainder;
  }

  /// Each has a magnitude of at most X / 2, so the card can negate it. value <= p, about X^6 / 3.
  static Integer digits(Integer value) {
    Limb carry = 0;
#pragma GCC unroll 6
    for (std::size_t power = 0; power < value.size(); ++power) {
      // The limbs from `power` up hold what is left, and the top one is below X. Each quotient
      // moves up a limb, which frees the lowest for the digit.
      Limb rest = value.back();
#pragma GCC unroll 6
      for (std::size_t i = value.size() - 1; i > power; --i) {
        value[i] = value[i - 1];
        rest = divide(rest, value[i]);
      }
      rest += carry;
      carry = rest >= kSeed / 2;
      value[power] = rest - (-carry & kSeed);
    }
    return value;
  }
};

/// Calls `use` with the form of that curve's card.
template <class Use>
void with_form(const GroupInfo& curve, const Use& use) {
  const auto on_group = [&]<class C>(C) {
    if constexpr (std::ranges::count(protocol::kCardCurves, C::kInfo.id,
                                     &protocol::CardCurve::id)) {
      if (C::kInfo.id != curve.id) return;
      use(std::conditional_t<HasSeedForm<C>, SeedForm<C>, IntegerForm<C>>{});
    }
  };
  std::apply([&](auto... each) { (on_group(each), ...); }, Groups{});
}

}  // namespace

void to_card_points(const GroupInfo& curve, std::span<const Limb> points,
                    std::span<std::byte> bytes) {
  with_form(curve, [&]<class Form>(Form) {
    constexpr std::size_t kLimbs = Form::Fp::kLimbs;
    for (std::size_t i = 0; i < points.size() / (2 * kLimbs); ++i) {
      const auto x = load_limbs<kLimbs>(points, 2 * i);
      const auto y = load_limbs<kLimbs>(points, 2 * i + 1);
      const CardPoint point = all_zero(x) && all_zero(y) ? CardPoint{} : Form::encode(x, y);
      std::memcpy(&bytes[i * kCardPointBytes], point.data(), kCardPointBytes);
    }
  });
}

std::optional<Sum> from_card_sum(const Group& group, std::span<const std::byte> bytes) {
  constexpr std::size_t kCoordinates = kCardSumBytes / protocol::kWordBytes;
  std::optional<Sum> sum;
  with_form(group.info(), [&]<class Form>(Form) {
    Limbs<kCoordinates * Form::Fp::kLimbs> xyz;
    for (std::size_t i = 0; i < kCoordinates; ++i) {
      typename Form::Integer coordinate;
      std::memcpy(coordinate.data(), &bytes[i * protocol::kWordBytes], sizeof coordinate);
      store_limbs(Form::decode(coordinate), xyz, i);
    }
    sum = group.from_homogeneous(xyz);
  });
  return sum;
}

}  // namespace optimsm::fpga
