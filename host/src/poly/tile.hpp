#pragma once

#include <functional>
#include <span>

#include "poly/kernels.hpp"

namespace optimsm::poly {

/// The elements as a matrix, row after row, and cut into tiles of some whole columns. An element's
/// *rank* counts tile after tile, and row after row in each. All three are powers of two.
struct Tiling {
  std::size_t rows, columns, lanes;

  [[nodiscard]] std::size_t rank(std::size_t index) const {
    const std::size_t lane = index & (lanes - 1);
    const std::size_t row = index >> std::countr_zero(columns);
    return ((index & (columns - 1)) - lane) * rows + row * lanes + lane;
  }

  [[nodiscard]] std::size_t index(std::size_t rank) const {
    return rank / lanes % rows * columns + rank / lanes / rows * lanes + rank % lanes;
  }
};

/// The same few elements of each polynomial of a batch, while they are in the cache. The arguments
/// name the polynomials by their numbers.
class Tile {
 public:
  /// Fills its limbs with the elements from that rank on.
  using Source = std::function<void(std::size_t rank, std::span<Limb> elements)>;

  Tile(const Kernels& kernels, Tiling tiling, std::size_t number, std::span<const Strip> strips)
      : kernels_(kernels), tiling_(tiling), column_(number * tiling.lanes), strips_(strips) {}

  /// Takes the tile's part of a whole polynomial. Only a tile that is being filled can.
  void load(std::size_t out, std::span<const Limb> polynomial);

  /// The same from a source, which may keep what it needs in the order of the ranks.
  void generate(std::size_t out, const Source& source);

  /// Gives the tile's part of a whole polynomial.
  void store(std::span<Limb> polynomial, std::size_t in) const;

  // Element by element.
  void multiply(std::size_t out, std::size_t a, std::size_t b) {
    kernels_.multiply(strips_[out], strips_[a], strips_[b]);
  }
  void subtract(std::size_t out, std::size_t a, std::size_t b) {
    kernels_.subtract(strips_[out], strips_[a], strips_[b]);
  }

 private:
  template <class Word>
  [[nodiscard]] Places<Word> part_of(std::span<Word> polynomial) const;

  const Kernels& kernels_;
  Tiling tiling_;
  std::size_t column_;
  std::span<const Strip> strips_;
};

}  // namespace optimsm::poly
