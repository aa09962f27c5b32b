#pragma once

#include <cstdlib>
#include <vector>

#include "backends/cpu/buckets.hpp"
#include "backends/cpu/kernels.hpp"
#include "curve/booth.hpp"
#include "support/secret.hpp"

namespace optimsm::cpu {

template <class C>
class KernelsOf final : public Kernels {
 public:
  [[nodiscard]] std::unique_ptr<Buckets> buckets(unsigned bits, Progress& progress) const override {
    return std::make_unique<BucketsOf<C>>(bits, progress);
  }

  [[nodiscard]] std::vector<Sum> horner(std::span<const std::span<const Sum>> lists,
                                        unsigned bits) const override {
    SecretVector<Jacobian<C>> totals(lists.size());
    for (std::size_t term = lists.front().size(); term-- > 0;) {
      shift_all<C>(totals, bits);
      for (std::size_t i = 0; i < lists.size(); ++i) totals[i] += Jacobian<C>::from(lists[i][term]);
    }
    // One inversion here spares the caller one for each sum.
    SecretVector<Limb> affine(totals.size() * C::kInfo.point_limbs());
    normalize<C>(totals, affine);
    std::vector<Sum> sums(totals.size());
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = Jacobian<C>::from(Affine<C>::load(affine, i)).to_sum();
    return sums;
  }

  /// All points share one chain of doublings, and each adds a small multiple of itself a digit.
  [[nodiscard]] Sum straus(std::span<const Limb> points, std::span<const Limb> parts,
                           unsigned bits) const override {
    constexpr unsigned kPartLimbs = C::kInfo.part_limbs();
    const std::vector<Limb> multiples = small_multiples(points);
    Jacobian<C> total;
    for (unsigned j = divide_up(bits, kStrausWindow); j-- > 0;) {
      total.shift(kStrausWindow);
      const BoothDigit read_digit(j * kStrausWindow, kStrausWindow, kPartLimbs);
      for (std::size_t i = 0; i < parts.size() / kPartLimbs; ++i) {
        const std::int32_t digit = read_digit(&parts[i * kPartLimbs]);
        if (digit == 0) continue;
        auto term =
            Affine<C>::load(multiples, i / C::kInfo.parts * kMultiples + std::abs(digit) - 1);
        if constexpr (C::kInfo.parts == 2) {
          if (i % 2 == 1) term = term.image();
        }
        total += digit < 0 ? -term : term;
      }
    }
    return total.to_sum();
  }

 private:
  static constexpr std::size_t kMultiples = std::size_t{1} << (kStrausWindow - 1);

  static std::vector<Limb> small_multiples(std::span<const Limb> points) {
    std::vector<Jacobian<C>> multiples(points.size() / C::kInfo.point_limbs() * kMultiples);
    for (std::size_t i = 0; i < multiples.size(); ++i) {
      if (i % kMultiples > 0) multiples[i] = multiples[i - 1];
      multiples[i] += Affine<C>::load(points, i / kMultiples);
    }
    std::vector<Limb> affine(points.size() * kMultiples);
    normalize<C>(multiples, affine);
    return affine;
  }
};

template <class C>
const Kernels& kernels_of() {
  static const KernelsOf<C> kernels;
  return kernels;
}

}  // namespace optimsm::cpu
