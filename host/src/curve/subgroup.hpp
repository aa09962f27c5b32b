#pragma once

#include <optional>
#include <vector>

#include "curve/fastest_batch.hpp"
#include "curve/first_rejection.hpp"
#include "curve/random_sums.hpp"

namespace optimsm {

/// The Frobenius map, carried over to the twist. It multiplies G2 by p.
template <class C>
Jacobian<C> psi(const Jacobian<C>& point) {
  using Fp = typename C::Coordinate;
  return {point.x.conjugate() * Fp::from_montgomery(C::kPsiX),
          point.y.conjugate() * Fp::from_montgomery(C::kPsiY), point.z.conjugate()};
}

/// Whether a point P of the curve is in the subgroup, given `multiple` = |z|^k P for the seed z and
/// k = C::kSeedPower. scripts/codegen/subgroups.py checks the premises of each test.
///
/// On a BLS curve r = λ² + λ + 1, with λ = z^k - 1. The endomorphism φ satisfies φ² + φ + 1 = 0 on
/// the whole curve, so φ(P) = λP implies rP = 0. As r² does not divide the number of points, that
/// puts P in G1, on all of which φ is λ. The test is z^k P - P - φ(P) = 0, and -P - φ(P) is φ²(P).
///
/// In G2 the test is ψ(P) = zP on BLS12-381, whose z is negative. On a BN curve it is
/// P + (1 + ψ + ψ² - 2ψ³) zP = 0.
template <class C>
bool belongs(const Affine<C>& point, Jacobian<C> multiple) {
  if constexpr (C::kInfo.degree == 1) {
    multiple += point.image().image();
  } else if constexpr (C::kIsBn) {
    Jacobian<C> total{multiple.x, -multiple.y, multiple.z};
    total.shift(1);
    for (int step = 0; step < 3; ++step) total = psi(total) += multiple;
    multiple = total += point;
  } else {
    multiple += psi(Jacobian<C>::from(point));
  }
  return multiple.is_infinity();
}

/// The first of these points of the curve whose order is neither r nor 1, by testing each.
template <class C>
std::optional<std::size_t> test_each(std::span<const Affine<C>> points) {
  std::vector<Jacobian<C>> multiples;
  for (const Affine<C>& point : points) multiples.push_back(Jacobian<C>::from(point));
  for (unsigned power = 0; power < C::kSeedPower; ++power) {
    const std::vector<Jacobian<C>> bases = multiples;
    for (unsigned bit = bit_length(C::kSeedMagnitude) - 1; bit-- > 0;) {
      shift_all<C>(multiples, 1);
      if ((bits_from(C::kSeedMagnitude, bit) & 1) == 0) continue;
      for (std::size_t i = 0; i < bases.size(); ++i) multiples[i] += bases[i];
    }
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!belongs(points[i], multiples[i])) return i;
  }
  return std::nullopt;
}

/// The same, by testing a few random sums of the points, and halving a run whose sums fail.
///
/// At most kLongestRun points take at most 4 calls of random_sums() to become few, and 12 halvings.
/// So the answer rests on at most 52 calls, and is wrong with a probability under 2^-66.
template <class C>
class BulkTest {
 public:
  static constexpr std::size_t kLongestRun = 1 << 18;

  static std::optional<std::size_t> first_outsider(std::span<const Affine<C>> points,
                                                   Progress& progress) {
    if (points.size() <= kFew) return test_each<C>(points);
    if (all_belong(points, progress)) return std::nullopt;
    std::span<const Affine<C>> suspects = points;
    while (suspects.size() > kFew) {
      const auto half = suspects.first(suspects.size() / 2);
      suspects = all_belong(half, progress) ? suspects.subspan(half.size()) : half;
    }
    if (const auto index = test_each<C>(suspects)) return suspects.data() - points.data() + *index;
    return test_each<C>(points);  // a sum that failed is proof, so the halving has missed one
  }

 private:
  static constexpr std::size_t kFew = 112;

  static bool all_belong(std::span<const Affine<C>> points, Progress& progress) {
    if (points.size() <= kFew) return !test_each<C>(points);
    return all_belong(random_sums<C>(points, progress), progress);
  }
};

/// The lowest index of a point that is on the curve but outside the subgroup. Many points are
/// checked together, which misses such a point with a probability under 2^-64. Advances the
/// progress by one unit a point if the group has a cofactor.
template <class C>
std::optional<std::uint64_t> first_outsider(std::span<const Limb> limbs, Workers workers) {
  if constexpr (C::kPrimeOrder) {
    return std::nullopt;
  } else {
    constexpr std::size_t kShortestRun = 64;
    const std::span points(reinterpret_cast<const Affine<C>*>(limbs.data()),
                           limbs.size() / C::kInfo.point_limbs());
    // The longer a run, the less a point costs, so each thread gets as few as may be.
    const std::size_t threads = std::max(workers.threads, 1U);
    const std::size_t runs =
        threads * (points.size() / (threads * BulkTest<C>::kLongestRun + 1) + 1);
    const std::size_t run = std::max<std::size_t>(divide_up(points.size(), runs), kShortestRun);
    const auto bad =
        first_rejection(points.size(), run, workers.threads, [&](auto begin, auto end) {
          const auto index =
              BulkTest<C>::first_outsider(points.subspan(begin, end - begin), workers.progress);
          workers.progress.advance(end - begin);
          return index ? std::optional(Rejection{*index, Fault::kOutsideSubgroup}) : std::nullopt;
        });
    return bad ? std::optional(bad->index) : std::nullopt;
  }
}

}  // namespace optimsm
