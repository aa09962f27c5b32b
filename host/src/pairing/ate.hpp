#pragma once

#include <span>
#include <vector>

#include "curve/subgroup.hpp"
#include "pairing/pairing.hpp"
#include "pairing/tower.hpp"

namespace optimsm::pairing {

/// The optimal ate pairing of a BN or BLS12 curve, whose G2 is `C`. scripts/codegen/pairings.py
/// checks the exponents, and that the seed z is positive on the first and negative on the second.
///
/// On a BLS12 curve the loop runs to -z, which gives the inverse of the pairing that runs to z.
template <class C>
class Ate {
 public:
  using Target = Field12<C>;

  /// The pairs share the loop's squarings and the final exponentiation.
  static Target product(std::span<const Pair> pairs) {
    std::vector<Walk> walks;
    for (const Pair& pair : pairs) {
      const auto p = Jacobian<typename C::G1>::from(pair.g1);
      const auto q = Jacobian<C>::from(pair.g2);
      if (!p.is_infinity() && !q.is_infinity()) walks.push_back({p.to_affine(), q.to_affine(), q});
    }
    return final_power(miller_loop(walks));
  }

 private:
  using Fp2 = typename C::Coordinate;

  /// T runs through multiples of Q, and the line of each step is evaluated at P. Since Q has order
  /// r, no step meets a vertical line.
  struct Walk {
    Affine<typename C::G1> p;
    Affine<C> q;
    Jacobian<C> t;

    void double_t(Target& f) {
      const Fp2 zz = t.z.square();
      const Fp2 xx = t.x.square();
      const Fp2 rise = xx.twice() + xx;
      f = times_line(f, (t.y * t.z).twice() * zz, rise * zz, rise * t.x - t.y.square().twice());
      t.shift(1);
    }

    void add_to_t(const Affine<C>& point, Target& f) {
      const Fp2 zz = t.z.square();
      const Fp2 run = (point.x * zz - t.x) * t.z;
      const Fp2 rise = point.y * zz * t.z - t.y;
      f = times_line(f, run, rise, rise * point.x - run * point.y);
      t += point;
    }

    /// The line run y - rise x + constant lies on the twist, where P is (x / w², y / w³) or
    /// (x w², y w³). A factor in F_p^4, such as w³, vanishes in the final exponentiation.
    [[nodiscard]] Target times_line(const Target& f, const Fp2& run, const Fp2& rise,
                                    const Fp2& constant) const {
      const Fp2 y_term = Fp2::from(run.c0 * p.y, run.c1 * p.y);
      const Fp2 x_term = -Fp2::from(rise.c0 * p.x, rise.c1 * p.x);
      if constexpr (C::kTwistDivides) {
        return f.template times_sparse<1>({y_term, constant}, x_term);
      } else {
        return f.template times_sparse<2>({constant, y_term}, x_term);
      }
    }
  };

  static Target miller_loop(std::span<Walk> walks) {
    Target f = Target::one();
    for (unsigned bit = bit_length(C::kMillerLength) - 1; bit-- > 0;) {
      f = f * f;
      for (Walk& walk : walks) {
        walk.double_t(f);
        if ((bits_from(C::kMillerLength, bit) & 1) != 0) walk.add_to_t(walk.q, f);
      }
    }
    if constexpr (C::kIsBn) {
      for (Walk& walk : walks) {
        const Jacobian<C> image = psi(Jacobian<C>::from(walk.q));
        walk.add_to_t(image.to_affine(), f);
        walk.add_to_t(-psi(image).to_affine(), f);
      }
    }
    return f;
  }

  /// (p¹² - 1) / r is (p⁶ - 1)(p² + 1) times the hard part, (p⁴ - p² + 1) / r.
  static Target final_power(Target f) {
    f = f.conjugate() * f.inverse();
    f = f.frobenius().frobenius() * f;
    if constexpr (C::kIsBn) {
      return hard_part_of_bn(f);
    } else {
      return hard_part_of_bls12(f);
    }
  }

  static constexpr Limb kSeed = C::kSeedMagnitude[0];

  /// The exponent is p³ + (6z² + 1) p² + (1 - m) p - (m + 12z² + 6z + 2), with
  /// m = 36z³ + 18z² + 12z.
  static Target hard_part_of_bn(const Target& f) {
    const Target six_z = f.cyclotomic_power(kSeed).cyclotomic_power(6);
    const Target six_zz = six_z.cyclotomic_power(kSeed);
    const Target six_zzz = six_zz.cyclotomic_power(kSeed);
    const Target m =
        six_zzz.cyclotomic_power(6) * six_zz.cyclotomic_power(3) * six_z.cyclotomic_square();
    const Target third_digit = six_zz * f;
    const Target second_digit = m.conjugate() * f;
    const Target first_digit = (m * third_digit.cyclotomic_square() * six_z).conjugate();
    return ((f.frobenius() * third_digit).frobenius() * second_digit).frobenius() * first_digit;
  }

  /// The exponent is (1 - z)² / 3 · (z + p)(z² + p² - 1) + 1.
  static Target hard_part_of_bls12(const Target& f) {
    const auto to_z = [](const Target& base) { return base.cyclotomic_power(kSeed).conjugate(); };
    Target power = f.cyclotomic_power((kSeed + 1) / 3).cyclotomic_power(kSeed + 1);
    power = to_z(power) * power.frobenius();
    return to_z(to_z(power)) * power.frobenius().frobenius() * power.conjugate() * f;
  }
};

}  // namespace optimsm::pairing
