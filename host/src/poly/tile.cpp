#include "poly/tile.hpp"

namespace optimsm::poly {

template <class Word>
Places<Word> Tile::part_of(std::span<Word> polynomial) const {
  return {&polynomial[column_ * kernels_.layout.element_limbs], tiling_.lanes * tiling_.columns,
          tiling_.columns, 1};
}

void Tile::load(std::size_t out, std::span<const Limb> polynomial) {
  kernels_.load(strips_[out], part_of(polynomial));
}

void Tile::store(std::span<Limb> polynomial, std::size_t in) const {
  kernels_.store(part_of(polynomial), strips_[in]);
}

void Tile::generate(std::size_t out, const Source& source) {
  constexpr std::size_t kPieceLimbs = 1024;
  const std::size_t lanes = tiling_.lanes;
  const std::size_t row_limbs = lanes * kernels_.layout.element_limbs;
  const std::size_t rows = std::min(tiling_.rows, std::bit_floor(kPieceLimbs / row_limbs));
  Limbs<kPieceLimbs> piece;  // on a stack that run_jobs() scrubs
  for (std::size_t row = 0; row < tiling_.rows; row += rows) {
    source(column_ * tiling_.rows + row * lanes, std::span(piece).first(rows * row_limbs));
    kernels_.load({strips_[out].words + row * kernels_.layout.entry_words, rows},
                  {piece.data(), lanes * lanes, lanes, 1});
  }
}

}  // namespace optimsm::poly
