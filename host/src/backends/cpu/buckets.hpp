#pragma once

#include <vector>

#include "backends/cpu/kernels.hpp"
#include "curve/accumulator.hpp"
#include "support/secret.hpp"

namespace optimsm::cpu {

template <class C>
class BucketsOf final : public Buckets {
  using Fp = typename C::Coordinate;
  static constexpr unsigned kParts = C::kInfo.parts;
  static constexpr std::size_t kLookAhead = Accumulator<C>::kLookAhead;

 public:
  BucketsOf(unsigned bits, Progress& progress)
      : capacity_(std::max(slots_of(bits), kSharedSlots)), slots_(capacity_, progress) {}
  ~BucketsOf() override { slots_.forget(most_used_); }

  [[nodiscard]] bool has_room(unsigned bits) const override {
    return used_ + slots_of(bits) <= capacity_;
  }

  void open(unsigned bits, std::uint32_t skipped) override {
    sets_.push_back({used_, 1U << bits, skipped});
    used_ += slots_of(bits);
    most_used_ = std::max(most_used_, used_);
  }

  void accumulate(std::span<const Entry> entries) override {
    const std::uint32_t first = sets_.back().slot(1);
    const auto prefetch = [&](std::size_t i) {
      if (i >= entries.size()) return;
      Accumulator<C>::prefetch(point_of(entries[i]));
      slots_.prefetch(first + entries[i].slot);
    };
    for (std::size_t i = 0; i < kLookAhead; ++i) prefetch(i);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      prefetch(i + kLookAhead);
      const Affine<C>& point = point_of(entries[i]);
      if (!point.is_infinity()) slots_.add(first + entries[i].slot, point, entries[i].negative);
    }
  }

  std::vector<Sum> aggregate() override {
    slots_.drain();
    if constexpr (kParts == 2) join_halves();
    const std::uint32_t most = std::ranges::max(sets_, {}, &Set::buckets).buckets;
    for (std::uint32_t power = most; power > 0; power /= 2) fold(power);
    slots_.drain();
    if (sets_.size() >= kManySets) {
      for (std::uint32_t power = most; power > 1; power /= 2) halve(power);
    }

    std::vector<Sum> sums;
    for (const Set& set : sets_) sums.push_back(weigh(set).to_sum());
    sets_.clear();
    used_ = 0;
    return sums;
  }

 private:
  /// From here on, batched additions and their inversions are cheaper than weigh()'s own.
  static constexpr std::size_t kManySets = 16;

  /// Its slot m holds the bucket of weight skipped + m, for m from 1 to `buckets`. The second
  /// halves follow. Slot 0 collects the plain sum of the buckets, if there are any skipped.
  struct Set {
    std::uint32_t base;
    std::uint32_t buckets;
    std::uint32_t skipped;

    [[nodiscard]] std::uint32_t slot(std::uint32_t m) const { return base + m; }
  };

  static std::uint32_t slots_of(unsigned bits) { return (kParts << bits) + 1; }

  static const Affine<C>& point_of(const Entry& entry) {
    return *reinterpret_cast<const Affine<C>*>(entry.point);
  }

  /// Adds the image of each bucket's second half to its first.
  void join_halves() {
    constexpr std::uint32_t kRun = 256;
    SecretVector<Fp*> xs;
    SecretVector<std::pair<std::uint32_t, const Affine<C>*>> images;
    for (const Set& set : sets_) {
      const std::uint32_t run = std::min(kRun, set.buckets);
      for (std::uint32_t m = set.buckets + 1; m <= 2 * set.buckets; m += run) {
        slots_.take(set.slot(m), set.slot(m + run), [&](std::uint32_t slot, Affine<C>& half) {
          xs.push_back(&half.x);
          images.emplace_back(slot - set.buckets, &half);
        });
        fastest_batch<C>(xs.size()).multiply(xs, Fp::from_montgomery(C::kBeta));
        for (const auto& [slot, image] : images) slots_.add(slot, *image);
        xs.clear();
        images.clear();
      }
    }
    slots_.flush();
  }

  /// Moves each slot m between `power` and twice that into the slots `power` and m - power, which
  /// keeps the weighted sum. After folding at every power of two, from the top, only their slots
  /// are full. That is two additions a bucket, as for a running sum, but they are independent.
  ///
  /// A slot below `power` receives one point at most, so one flush completes it for the next fold.
  void fold(std::uint32_t power) {
    for (const Set& set : sets_) {
      if (set.buckets < power) continue;
      if (const Affine<C>* point = slots_.held(set.slot(power)); point && set.skipped > 0) {
        slots_.add(set.slot(0), *point);
      }
      if (set.buckets == power) continue;
      slots_.take(set.slot(power + 1), set.slot(2 * power), [&](auto slot, const Affine<C>& point) {
        slots_.add(set.slot(power), point);
        slots_.add(slot - power, point);
      });
    }
    slots_.flush();
  }

  /// Moves the slot `power` twice into the slot of half the weight.
  void halve(std::uint32_t power) {
    for (const Set& set : sets_) {
      if (set.buckets < power) continue;
      slots_.take(set.slot(power), set.slot(power + 1), [&](auto, const Affine<C>& point) {
        slots_.add(set.slot(power / 2), point);
        slots_.add(set.slot(power / 2), point);
      });
    }
    slots_.drain();
  }

  /// Empties a set that has been folded, by Horner's rule.
  Jacobian<C> weigh(const Set& set) {
    Jacobian<C> total;
    for (std::uint32_t power = set.buckets; power > 0; power /= 2) {
      total.shift(1);
      slots_.take(set.slot(power), set.slot(power + 1),
                  [&](auto, const Affine<C>& point) { total += point; });
    }
    slots_.take(set.slot(0), set.slot(1), [&](auto, const Affine<C>& point) {
      total += Jacobian<C>::from(point).times(Limbs<1>{set.skipped});
    });
    return total;
  }

  std::uint32_t capacity_;
  std::uint32_t used_ = 0;
  std::uint32_t most_used_ = 0;
  SecretVector<Set> sets_;
  Accumulator<C> slots_;
};

}  // namespace optimsm::cpu
