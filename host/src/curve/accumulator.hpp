#pragma once

#include <algorithm>
#include <utility>

#include "curve/fastest_batch.hpp"
#include "support/buffer.hpp"
#include "support/progress.hpp"
#include "support/secret.hpp"

namespace optimsm {

/// Sums affine points into slots, by additions in batches.
///
/// It merges as the card does. A point that finds its slot empty stays there. One that finds it
/// full takes the held point out, and the pair joins the batch, whose sums arrive by the same rule.
/// No point ever waits for a slot, so the batches fill as fast when all points share one slot.
template <class C>
class Accumulator {
  using Fp = typename C::Coordinate;

 public:
  /// How many additions ahead a caller should prefetch.
  static constexpr std::size_t kLookAhead = 16;

  Accumulator(std::size_t slots, Progress& progress)
      : held_(slots), full_(slots / kLimbBits + 1), progress_(progress) {}

  /// Wipes the first `slots` slots and the batches' memory. Which points met tells of the digits,
  /// so a sum by secret digits ends with this. Pages that were never touched are left so, for
  /// speed.
  void forget(std::uint32_t slots) noexcept {
    // Two points that cancel stay behind the batch's last chord.
    const std::size_t chords = std::min(std::max(longest_batch_, pending_) + 1, kBatch);
    wipe(held_.span().first(slots));
    wipe(chords_.span().first(chords));
    wipe(slots_.span().first(chords));
    wipe(scratch_.span().first(used_scratch_));
  }

  static void prefetch(const Affine<C>& point) {
    constexpr std::size_t kCacheLine = 64;
    const auto bytes = std::as_bytes(std::span(&point, 1));
    for (std::size_t i = 0; i < bytes.size(); i += kCacheLine) __builtin_prefetch(&bytes[i]);
    __builtin_prefetch(&bytes.back());
    asm volatile("");  // GCC drops calls of a function that only prefetches, as having no effect
  }

  void prefetch(std::uint32_t slot) const { prefetch(held_[slot]); }

  /// Adds `point`, which is not infinity, or its negative.
  [[gnu::always_inline]] void add(std::uint32_t slot, const Affine<C>& point,
                                  bool negative = false) {
    arrive(slot, point, [&](Affine<C>& place) { place.set_signed(point, negative); });
    while (pending_ == kBatch) flush();
  }

  /// Finishes the additions that have begun. Their sums may begin others.
  [[gnu::noinline]] void flush() {
    if (pending_ == 0) return;
    progress_.advance(0);
    longest_batch_ = std::max(longest_batch_, pending_);
    const std::span<Chord<C>> batch = chords_.span().first(std::exchange(pending_, 0));
    const std::span written = fastest_batch<C>(batch.size()).add(batch, scratch_.span());
    used_scratch_ = std::max(used_scratch_, written.size());
    for (const auto& [index, run, rise] : tangents_) {
      Affine<C>& sum = batch[index].second;
      sum.x.set_sum(sum.x, run);
      sum.y.set_difference(sum.y, rise);
    }
    tangents_.clear();

    // A sum that arrives starts at most one new addition, which overwrites one that is finished.
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (i + kLookAhead < batch.size()) prefetch(slots_[i + kLookAhead]);
      const Affine<C>& sum = batch[i].second;
      arrive(slots_[i], sum, [&](Affine<C>& place) { place = sum; });
    }
  }

  /// Finishes every addition, so that each slot holds its whole sum.
  void drain() {
    while (pending_ > 0) flush();
  }

  /// The point that a slot holds, or null if it is empty.
  [[nodiscard]] const Affine<C>* held(std::uint32_t slot) const {
    return (full_[slot / kLimbBits] >> slot % kLimbBits & 1) != 0 ? &held_[slot] : nullptr;
  }

  /// Empties the slots [begin, end) and calls visit(slot, point) on those that were full, in rising
  /// order. `visit` may add to other slots. The point stays valid until its own slot is used again.
  template <class Visit>
  void take(std::uint32_t begin, std::uint32_t end, Visit visit) {
    for (std::uint32_t first = begin; first < end; first += kLimbBits - first % kLimbBits) {
      for (Limb rest = full_[first / kLimbBits] >> first % kLimbBits; rest != 0; rest &= rest - 1) {
        const std::uint32_t slot = first + std::countr_zero(rest);
        if (slot >= end) return;
        toggle(slot);
        visit(slot, held_[slot]);
      }
    }
  }

 private:
  /// An inversion costs up to thirty additions, and a larger batch outgrows the second-level cache.
  static constexpr std::size_t kBatch = 1024 / C::kInfo.degree;

  /// A doubling goes through the batch as the chord from its point (x, y) to (x + run, y + rise),
  /// which lies on the tangent. The result is then short by (run, -rise).
  struct Tangent {
    std::size_t index;
    Fp run, rise;
  };

  /// Flips a slot's full bit, and returns whether the slot was full.
  bool toggle(std::uint32_t slot) {
    const Limb bit = Limb{1} << slot % kLimbBits;
    return ((full_[slot / kLimbBits] ^= bit) & bit) == 0;
  }

  /// put(place) writes the point, or its negative.
  [[gnu::always_inline]] void arrive(std::uint32_t slot, const Affine<C>& point, const auto& put) {
    Affine<C>& held = held_[slot];
    if (!toggle(slot)) {
      put(held);
      return;
    }
    Chord<C>& chord = chords_[pending_];
    chord.first = held;
    put(chord.second);
    if (point.x != held.x || make_tangent(chord)) [[likely]]
      slots_[pending_++] = slot;
  }

  /// Turns two points with the same x into a chord along their tangent. False if they cancel.
  [[gnu::noinline]] bool make_tangent(Chord<C>& chord) {
    const auto& [x, y] = chord.first;
    const Fp run = y + chord.second.y;
    if (run.is_zero()) return false;
    const Fp xx = x.square();
    const Fp rise = xx.twice() + xx + Fp::from_montgomery(C::kA);
    chord.second = {x + run, y + rise};
    tangents_.push_back({pending_, run, rise});
    return true;
  }

  Buffer<Affine<C>> held_;
  SecretVector<Limb> full_;  // a bit a slot
  Buffer<Chord<C>> chords_{kBatch};
  Buffer<std::uint32_t> slots_{kBatch};  // where the chords' sums go
  std::size_t pending_ = 0;
  std::size_t longest_batch_ = 0;
  SecretVector<Tangent> tangents_;
  Buffer<typename Batch<C>::Scratch> scratch_{kBatch + Batch<C>::kSpareScratch};
  std::size_t used_scratch_ = 0;
  Progress& progress_;
};

}  // namespace optimsm
