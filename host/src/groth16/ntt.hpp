#pragma once

#include <array>
#include <bit>
#include <span>

#include "field/field.hpp"
#include "support/buffer.hpp"
#include "support/parallel.hpp"

namespace optimsm::groth16 {

/// Takes polynomials of degree below n from their values at the powers of ω to their values at the
/// odd powers of ψ, where ψ² = ω has order n. ψ is a power of the least non-residue modulo `P`,
/// which is the root that snarkjs takes.
///
/// Both transforms walk one tree of factors. Node k is x^m - t[k]², and its children 2k and 2k + 1
/// are x^(m/2) - t[k] and x^(m/2) + t[k], where t[k] is ψ to the power of k with its bits reversed.
/// Node 0 is x^n - 1 and node 1 is x^n + 1, so climbing to the one and descending from the other
/// changes the coset with no pass of its own.
template <class P>
class CosetShift {
 public:
  using Fr = Field<P>;

  /// `size` is n, a power of two below 2^P::kTwoAdicity.
  CosetShift(std::size_t size, Progress& progress)
      : size_(size),
        down_(twiddles(root(size), size, progress)),
        up_(twiddles(root(size).inverse().square(), std::max<std::size_t>(size / 2, 1), progress)) {
  }

  /// Where the value at ω^i lies before apply(), and that at ψ ω^i after it.
  [[nodiscard]] std::size_t place(std::size_t i) const {
    std::size_t reversed = 0;
    for (std::size_t bit = 1; bit < size_; bit *= 2, i /= 2) reversed = 2 * reversed + i % 2;
    return reversed;
  }

  /// Shifts each run of n values, and multiplies it by n.
  void apply(std::span<Fr> values, Workers workers) const {
    const std::size_t block = std::min(size_, kBlock);
    const auto each_block = [&](const auto& body) {
      run_jobs(values.size() / block, workers.threads, [&](std::size_t job) {
        body(job * block);
        workers.progress.advance(0);
      });
    };
    const auto small_levels = [&]<bool kDown>(std::size_t first) {
      for (std::size_t span = 2; span <= block; span *= 2) {
        butterflies<kDown>(values, kDown ? block / span : span / 2, first / 2, block / 2);
      }
    };
    each_block([&](std::size_t first) { small_levels.template operator()<false>(first); });
    for (std::size_t half = block; half < size_; half *= 2) {
      each_block([&](auto first) { butterflies<false>(values, half, first / 2, block / 2); });
    }
    for (std::size_t half = size_ / 2; half >= block; half /= 2) {
      each_block([&](auto first) { butterflies<true>(values, half, first / 2, block / 2); });
    }
    each_block([&](std::size_t first) { small_levels.template operator()<true>(first); });
  }

 private:
  /// The levels within so many values run together, while those stay in the cache.
  static constexpr std::size_t kBlock = 2048;

  static Fr root(std::size_t size) {
    Fr power = Fr::from_montgomery(P::kRootOfUnity);
    for (auto order = std::uint64_t{1} << P::kTwoAdicity; order > 2 * size; order /= 2) {
      power = power.square();
    }
    return power;
  }

  static Buffer<Fr> twiddles(const Fr& root, std::size_t size, Progress& progress) {
    Buffer<Fr> table(size);
    table[0] = Fr::one();
    for (std::size_t done = 1; done < size; done *= 2) {
      const Fr step = root.power(Limbs<1>{size / done / 2});
      for (std::size_t k = 0; k < done; ++k) {
        table[done + k].set_product(table[k], step);
        if (k % kBlock == 0) progress.advance(0);
      }
    }
    return table;
  }

  /// `count` butterflies from number `first` on, of the level whose nodes hold 2 half values.
  template <bool kDown>
  void butterflies(std::span<Fr> values, std::size_t half, std::size_t first,
                   std::size_t count) const {
    const int level = std::countr_zero(half);
    const std::size_t nodes = size_ / half / 2;
    for (std::size_t i = first; i < first + count; ++i) {
      const std::size_t node = i >> level & (nodes - 1);
      Fr& low = values[i + (i >> level << level)];
      Fr& high = (&low)[half];
      Fr term;
      if constexpr (kDown) {
        term.set_product(high, down_[nodes + node]);
        high.set_difference(low, term);
        low.set_sum(low, term);
      } else {
        term.set_difference(low, high);
        low.set_sum(low, high);
        high.set_product(term, up_[node]);
      }
    }
  }

  std::size_t size_;
  Buffer<Fr> down_, up_;  // t, and the inverses of its first half
};

}  // namespace optimsm::groth16
