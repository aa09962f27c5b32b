#pragma once

#include <ranges>
#include <span>
#include <utility>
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

  /// The lines of the Miller loop of a point Q. T runs through multiples of Q, and each step gives
  /// a line. Since Q has order r, none is vertical.
  static SecretVector<Limb> lines(const Sum& point) {
    Walk walk{Jacobian<C>::from(point), {}};
    if (walk.t.is_infinity()) return {};
    const Affine<C> q = walk.t.to_affine();
    for (const int step : steps()) {
      walk.double_t();
      if (step != 0) walk.add_to_t(step < 0 ? -q : q);
    }
    if constexpr (C::kIsBn) {
      const Jacobian<C> image = psi(Jacobian<C>::from(q));
      walk.add_to_t(image.to_affine());
      walk.add_to_t(-psi(image).to_affine());
    }
    return std::move(walk.lines);
  }

  /// Evaluates each pair's lines at its point of G1.
  static Target miller_loop(std::span<const Pair> pairs) {
    SecretVector<std::pair<Affine<G1>, const Lines*>> finite;
    for (const Pair& pair : pairs) {
      const auto p = Jacobian<G1>::from(pair.g1).to_affine();
      if (!p.is_infinity() && !pair.g2.coefficients.empty()) finite.emplace_back(p, &pair.g2);
    }
    Target f = Target::one();
    std::size_t next = 0;
    const auto take_line = [&] {
      for (const auto& [p, lines] : finite) {
        f = times_line(f, std::bit_cast<Line>(load_limbs<kLineLimbs>(lines->coefficients, next)),
                       p);
      }
      ++next;
    };
    for (const int step : steps()) {
      f = f.square();
      take_line();
      if (step != 0) take_line();
    }
    if constexpr (C::kIsBn) {
      take_line();
      take_line();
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

 private:
  using G1 = typename C::G1;
  using Fp2 = typename C::Coordinate;

  static constexpr Limb kSeed = C::kSeedMagnitude[0];
  static constexpr std::size_t kLineLimbs = 3 * Fp2::kLimbs;

  /// run y - rise x + constant, on the twist.
  struct Line {
    Fp2 run, rise, constant;
  };

  struct Walk {
    Jacobian<C> t;
    SecretVector<Limb> lines;

    void double_t() {
      const Fp2 zz = t.z.square();
      const Fp2 xx = t.x.square();
      const Fp2 rise = xx.twice() + xx;
      note({(t.y * t.z).twice() * zz, rise * zz, rise * t.x - t.y.square().twice()});
      t.shift(1);
    }

    void add_to_t(const Affine<C>& point) {
      const Fp2 zz = t.z.square();
      const Fp2 run = (point.x * zz - t.x) * t.z;
      const Fp2 rise = point.y * zz * t.z - t.y;
      note({run, rise, rise * point.x - run * point.y});
      t += point;
    }

    void note(const Line& line) {
      const auto limbs = std::bit_cast<Limbs<kLineLimbs>>(line);
      lines.insert(lines.end(), limbs.begin(), limbs.end());
    }
  };

  /// What each step adds to T after doubling it: -1, 0 or 1 times Q.
  static std::vector<int> steps() {
    DoubleLimb length = 0;
    for (const Limb limb : C::kMillerLength | std::views::reverse)
      length = length << kLimbBits | limb;
    const std::vector<int> digits = signed_digits(length, 2);
    return {digits.begin() + 1, digits.end()};
  }

  /// On the twist, P is (x / w², y / w³) or (x w², y w³). A factor in F_p^4, such as w³, vanishes
  /// in the final exponentiation.
  static Target times_line(const Target& f, const Line& line, const Affine<G1>& p) {
    const Fp2 y_term = Fp2::from(line.run.c0 * p.y, line.run.c1 * p.y);
    const Fp2 x_term = -Fp2::from(line.rise.c0 * p.x, line.rise.c1 * p.x);
    if constexpr (C::kTwistDivides) {
      return f.template times_sparse<1>({y_term, line.constant}, x_term);
    } else {
      return f.template times_sparse<2>({line.constant, y_term}, x_term);
    }
  }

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
