#pragma once

#include <span>
#include <string_view>

#include "curve/point.hpp"

namespace optimsm {

/// Two points whose x differ.
template <class C>
struct Chord {
  Affine<C> first, second;
};

/// Arithmetic on many independent values, which vector code does side by side. Every
/// implementation gives the same bits.
template <class C>
class Batch {
 public:
  using Fp = typename C::Coordinate;

  /// Room for what add() keeps of one chord across the inversion.
  struct alignas(64) Scratch {
    std::array<std::byte, 12 * sizeof(Fp)> bytes;
  };

  /// add() needs a Scratch for each chord, and this many more.
  static constexpr std::size_t kSpareScratch = 8;

  [[nodiscard]] virtual std::string_view name() const = 0;

  /// Replaces each chord's second point by the sum of the two. In G1 that takes six products
  /// each, and one inversion in all. Returns the part of `scratch` that it has written.
  virtual std::span<Scratch> add(std::span<Chord<C>> chords, std::span<Scratch> scratch) const = 0;

  /// Multiplies each point by 2^doublings.
  virtual void shift(std::span<Jacobian<C>* const> points, unsigned doublings) const = 0;

  /// Replaces each y by the left side of the curve's equation less its right side.
  virtual void subtract_sides(std::span<Affine<C>> points) const = 0;

  virtual void multiply(std::span<Fp* const> values, Fp factor) const = 0;
  virtual void raise(std::span<Fp> values, std::span<const Limb> exponent) const = 0;

 protected:
  ~Batch() = default;
};

/// Compiled once for each of C::InstructionSets, in that set's generated translation unit.
template <class C, class InstructionSet>
const Batch<C>& vector_batch();

}  // namespace optimsm
