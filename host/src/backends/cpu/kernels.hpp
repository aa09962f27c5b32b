#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "curve/group.hpp"

namespace optimsm::cpu {

/// One digit that is not zero, with the point that it multiplies.
struct Entry {
  const Limb* point;
  std::uint32_t slot;  // part * 2^bits + bucket
  bool negative;
};

/// One thread's sets of buckets, which share their batches of additions. Each part of a split
/// scalar has its own half of a bucket, so that the endomorphism is applied once a bucket instead
/// of once a digit.
class Buckets {
 public:
  /// Sets are aggregated together as far as they fit this many slots.
  static constexpr std::uint32_t kSharedSlots = 1 << 14;

  virtual ~Buckets() = default;

  /// Whether another set of 2^bits buckets fits.
  [[nodiscard]] virtual bool has_room(unsigned bits) const = 0;

  /// Begins a set of 2^bits buckets, of which bucket j has the weight skipped + j + 1.
  virtual void open(unsigned bits, std::uint32_t skipped) = 0;

  /// Adds to the newest set.
  virtual void accumulate(std::span<const Entry> entries) = 0;

  /// Closes every set, and gives their weighted sums in the order of their opening.
  virtual std::vector<Sum> aggregate() = 0;
};

/// The loops that are compiled for each group.
class Kernels {
 public:
  virtual ~Kernels() = default;

  /// Empty buckets, with room for at least one set of 2^bits buckets.
  [[nodiscard]] virtual std::unique_ptr<Buckets> buckets(unsigned bits,
                                                         Progress& progress) const = 0;

  /// horner() of each of several equally long lists, side by side.
  [[nodiscard]] virtual std::vector<Sum> horner(std::span<const std::span<const Sum>> lists,
                                                unsigned bits) const = 0;

  /// The MSM of a few split scalars, whose parts have at most `bits` bits.
  [[nodiscard]] virtual Sum straus(std::span<const Limb> points, std::span<const Limb> parts,
                                   unsigned bits) const = 0;
};

inline constexpr unsigned kStrausWindow = 4;

/// Defined in kernels_of.hpp, and compiled once, in the group's generated translation unit.
template <class C>
const Kernels& kernels_of();

}  // namespace optimsm::cpu
