#pragma once

#include <utility>
#include <vector>

#include "backends/cpu/accumulator.hpp"
#include "backends/cpu/kernels.hpp"

namespace optimsm::cpu {

template <class C>
class BucketsOf final : public Buckets {
  using Fp = typename C::Coordinate;
  static constexpr unsigned kParts = C::kInfo.parts;
  static constexpr std::size_t kLookAhead = Accumulator<C>::kLookAhead;

 public:
  BucketsOf(unsigned bits, Progress& progress)
      : first_row_(kParts << bits),
        first_column_(first_row_ + (1U << bits / 2)),
        slots_(first_column_ + (1U << column_bits(bits)), progress) {}

  void accumulate(std::span<const Entry> entries) override {
    const auto prefetch = [&](std::size_t i) {
      if (i >= entries.size()) return;
      Accumulator<C>::prefetch(point_of(entries[i]));
      slots_.prefetch(entries[i].slot);
    };
    for (std::size_t i = 0; i < kLookAhead; ++i) prefetch(i);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      prefetch(i + kLookAhead);
      const Affine<C>& point = point_of(entries[i]);
      if (point.is_infinity()) continue;
      const Fp negated = -point.y;
      const std::array<const Fp*, 2> y{&point.y, &negated};  // a branch would be mispredicted
      slots_.add(entries[i].slot, point.x, *y[entries[i].negative]);
    }
  }

  /// Sees the buckets as a matrix, in which a bucket's weight is its row's plus its column's.
  /// Summing the rows and the columns takes two batched additions for each bucket that is not
  /// empty, and leaves only about 2 sqrt(2^bits) points to be weighted one after another.
  Sum aggregate(unsigned bits, std::uint32_t skipped) override {
    slots_.drain();
    if constexpr (kParts == 2) {
      slots_.take(1, kParts << bits, kParts, [&](std::uint32_t slot, const Affine<C>& half) {
        const Affine<C> image = half.image();
        slots_.add(slot - 1, image.x, image.y);
      });
      slots_.drain();
    }

    const unsigned shift = column_bits(bits);
    const std::uint32_t columns = 1U << shift;
    slots_.take(0, kParts << bits, kParts, [&](std::uint32_t slot, const Affine<C>& point) {
      const std::uint32_t bucket = slot / kParts;
      if (skipped + bucket >= columns) slots_.add(first_row_ + (bucket >> shift), point.x, point.y);
      slots_.add(first_column_ + bucket % columns, point.x, point.y);
    });
    slots_.drain();

    Jacobian<C> total = weighted_sum(first_row_, first_column_, skipped >> shift);
    total.shift(shift);
    total += weighted_sum(first_column_, first_column_ + columns, 1);
    return total.to_sum();
  }

 private:
  /// Up to 16 buckets are one row, as rows would cost more inversions than they save additions.
  static unsigned column_bits(unsigned bits) {
    return std::max((bits + 1) / 2, std::min(bits, 4U));
  }

  static const Affine<C>& point_of(const Entry& entry) {
    return *reinterpret_cast<const Affine<C>*>(entry.point);
  }

  /// Empties the slots [begin, end), whose weights rise by one from `first_weight`. A running sum
  /// from the top crosses each gap of empty slots by one short multiplication.
  Jacobian<C> weighted_sum(std::uint32_t begin, std::uint32_t end, Limb first_weight) {
    std::vector<std::pair<Limb, const Affine<C>*>> terms;
    slots_.take(begin, end, 1, [&](std::uint32_t slot, const Affine<C>& point) {
      terms.emplace_back(first_weight + slot - begin, &point);
    });
    Jacobian<C> running;
    Jacobian<C> total;
    for (std::size_t i = terms.size(); i-- > 0;) {
      running += *terms[i].second;
      total += running.times(Limbs<1>{terms[i].first - (i > 0 ? terms[i - 1].first : 0)});
    }
    return total;
  }

  std::uint32_t first_row_;  // the slots hold the buckets, then the rows, then the columns
  std::uint32_t first_column_;
  Accumulator<C> slots_;
};

}  // namespace optimsm::cpu
