#pragma once

#include <vector>

#include "curve/point.hpp"
#include "support/buffer.hpp"

namespace optimsm::cpu {

/// Sums affine points into slots at six multiplications each, by sharing one inversion among a
/// batch of additions.
///
/// It merges as the card does. A point that finds its slot empty stays there. One that finds it
/// full takes the held point out, and the pair joins the batch, whose sums arrive by the same rule.
/// No point ever waits for a slot, so the batches fill as fast when all points share one slot.
template <class C>
class Accumulator {
  using Fp = typename C::Coordinate;
  using Factor = typename Fp::Factor;

 public:
  /// How many additions ahead a caller should prefetch.
  static constexpr std::size_t kLookAhead = 8;

  Accumulator(std::size_t slots, Progress& progress)
      : held_(slots), full_(slots / kLimbBits + 1), progress_(progress) {}

  static void prefetch(const Affine<C>& point) {
    constexpr std::size_t kCacheLine = 64;
    const auto bytes = std::as_bytes(std::span(&point, 1));
    for (std::size_t i = 0; i < bytes.size(); i += kCacheLine) __builtin_prefetch(&bytes[i]);
    __builtin_prefetch(&bytes.back());
    asm volatile("");  // GCC drops calls of a function that only prefetches, as having no effect
  }

  void prefetch(std::uint32_t slot) const { prefetch(held_[slot]); }

  /// (x, y) is not infinity.
  void add(std::uint32_t slot, const Fp& x, const Fp& y) {
    arrive(slot, x, y);
    while (pending_ == kBatch) finish_batch();
  }

  /// Finishes every addition, so that each slot holds its whole sum.
  void drain() {
    while (pending_ > 0) finish_batch();
  }

  /// Empties every `step`th slot of [begin, end) and calls visit(slot, point) on those that were
  /// full, in rising order. `step` is 1 or 2, and `visit` may add to the other slots.
  template <class Visit>
  void take(std::uint32_t begin, std::uint32_t end, unsigned step, Visit visit) {
    const Limb pattern = step == 1 ? ~Limb{0} : ~Limb{0} / 3 << begin % 2;
    for (std::uint32_t base = begin - begin % kLimbBits; base < end; base += kLimbBits) {
      for (Limb rest = full_[base / kLimbBits] & pattern; rest != 0; rest &= rest - 1) {
        const std::uint32_t slot = base + std::countr_zero(rest);
        if (slot < begin || slot >= end) continue;
        toggle(slot);
        visit(slot, held_[slot]);
      }
    }
  }

 private:
  /// An inversion costs about ten additions, and a larger batch outgrows the second-level cache.
  static constexpr std::size_t kBatch = 1024;

  struct Pair {
    Affine<C> first;
    Fp second_x;
    Fp run;        // the slope's denominator
    Factor slope;  // until the inversion: its numerator, times the runs of all earlier pairs
    std::uint32_t slot;
  };

  /// Returns whether the slot was full.
  bool toggle(std::uint32_t slot) {
    const Limb bit = Limb{1} << slot % kLimbBits;
    return ((full_[slot / kLimbBits] ^= bit) & bit) == 0;
  }

  void arrive(std::uint32_t slot, const Fp& x, const Fp& y) {
    Affine<C>& held = held_[slot];
    if (!toggle(slot)) {
      held.x = x;
      held.y = y;
      return;
    }
    Pair& pair = pairs_[pending_];
    Fp rise;
    if (x != held.x) [[likely]] {
      pair.run.set_difference(x, held.x);
      rise.set_difference(y, held.y);
    } else {
      pair.run = y + held.y;
      if (pair.run.is_zero()) return;  // opposite points cancel
      const Fp xx = x.square();
      rise = xx.twice() + xx + Fp::from_montgomery(C::kA);
    }
    pair.first = held;
    pair.second_x = x;
    pair.slot = slot;
    pair.slope.set_product(rise, runs_);
    runs_.set_product(runs_, pair.run);
    ++pending_;
  }

  [[gnu::noinline]] void finish_batch() {
    progress_.advance(0);
    const std::span<Pair> batch = pairs_.span().first(std::exchange(pending_, 0));
    Fp product;
    product.set_product(std::exchange(runs_, Fp::one()), Fp::one());
    Factor inverse = product.inverse();
    for (std::size_t i = batch.size(); i-- > 0;) {
      batch[i].slope.set_product(batch[i].slope, inverse);
      inverse.set_product(inverse, batch[i].run);
    }

    // A sum that arrives starts at most one new pair, which overwrites one that is finished.
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (i + kLookAhead < batch.size()) prefetch(batch[i + kLookAhead].slot);
      const Pair& pair = batch[i];
      Fp x;
      Fp y;
      x.set_product(pair.slope, pair.slope);
      x.set_difference(x, pair.first.x);
      x.set_difference(x, pair.second_x);
      y.set_difference(pair.first.x, x);
      y.set_product(y, pair.slope);
      y.set_difference(y, pair.first.y);
      arrive(pair.slot, x, y);
    }
  }

  Buffer<Affine<C>> held_;
  std::vector<Limb> full_;  // a bit a slot
  Buffer<Pair> pairs_{kBatch};
  std::size_t pending_ = 0;
  Factor runs_ = Fp::one();  // the product of the pending pairs' runs
  Progress& progress_;
};

}  // namespace optimsm::cpu
