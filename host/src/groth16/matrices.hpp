#pragma once

#include <numeric>
#include <vector>

#include "groth16/row_sum.hpp"
#include "groth16/terms.hpp"
#include "poly/tile.hpp"

namespace optimsm::groth16 {

/// The sparse matrices A and B, with their rows in the order in which a domain's tiles hold them.
template <class P>
class SparseMatrices {
  using Fr = Field<P>;

 public:
  SparseMatrices(const iden3::Input& zkey, const iden3::Groth16Key& key, poly::Tiling tiling,
                 Progress& progress)
      : rows_(key.domain),
        tiling_(tiling),
        starts_(2 * rows_ + 1),
        entries_(key.terms.count),
        coefficients_(key.terms.count) {
    struct Listed {
      std::uint32_t row;
      Entry entry;
    };
    const Buffer<Listed> listed(key.terms.count);
    std::size_t count = 0;
    Interner interner(coefficients_.span());
    each_term<Fr>(zkey, key, progress, [&](const Term<Fr>& term) {
      if (term.coefficient.is_zero()) return;
      const auto row = static_cast<std::uint32_t>(term.matrix * rows_ + tiling_.rank(term.row));
      listed[count++] = {row, {term.variable, interner.number(term.coefficient)}};
      ++starts_[row];
    });
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    while (count-- > 0) {
      if (count % kPiece == 0) progress.advance(0);
      entries_[--starts_[listed[count].row]] = listed[count].entry;
    }
  }

  [[nodiscard]] std::uint64_t terms() const { return starts_.back(); }

  /// Fills `values` with the products of the witness and some rows, from that rank on.
  void evaluate(std::size_t matrix, std::size_t rank, std::span<const Limb> witness,
                std::span<Limb> values) const {
    constexpr std::size_t kAhead = 32;
    const RowSums<P> sums(coefficients_.span(), witness);
    const std::span entries = entries_.span().first(terms());
    const std::span starts = std::span(starts_).subspan(matrix * rows_ + rank);
    for (std::size_t row = 0; row < values.size() / Fr::kLimbs; ++row) {
      // The next rows of a tile are far apart in the circuit, and so are their variables.
      if (starts[row] + kAhead < entries.size()) sums.prefetch(entries[starts[row] + kAhead]);
      sums.sum(reinterpret_cast<Fr&>(values[row * Fr::kLimbs]),
               entries.subspan(starts[row], starts[row + 1] - starts[row]));
    }
  }

  /// Calls visit(term) on each term that is not zero, with its row and coefficient as in the zkey.
  template <class Visit>
  void each(const Visit& visit) const {
    for (std::size_t row = 0; row < 2 * rows_; ++row) {
      for (std::size_t i = starts_[row]; i < starts_[row + 1]; ++i) {
        visit(Term<Fr>{static_cast<std::uint32_t>(row / rows_),
                       static_cast<std::uint32_t>(tiling_.index(row % rows_)), entries_[i].variable,
                       coefficients_[entries_[i].coefficient].stored()});
      }
    }
  }

  /// Sets bit m for each variable that matrix m has a term of.
  void mark_columns(std::span<std::uint8_t> columns) const {
    for (std::size_t i = 0; i < terms(); ++i) {
      columns[entries_[i].variable] |= i < starts_[rows_] ? 1 : 2;
    }
  }

 private:
  static constexpr std::size_t kPiece = 1 << 16;

  /// Numbers the coefficients. A circuit repeats a few, so it remembers the latest of each hash.
  class Interner {
   public:
    explicit Interner(std::span<Coefficient<P>> table) : table_(table) {}

    /// The coefficient's index in the table, to which it is added if need be. `stored` is not zero.
    std::uint32_t number(const Fr& stored) {
      Known& known = known_[stored.limbs[0] % kSlots];
      // A predicate keeps this from calling memcmp(), which would take a quarter of the reading.
      if (!std::ranges::equal(known.stored.limbs, stored.limbs, std::equal_to())) {
        known = {stored, count_};
        table_[count_++] = Coefficient<P>::of(stored);
      }
      return known.number;
    }

   private:
    static constexpr std::size_t kSlots = 4093;

    struct Known {
      Fr stored;
      std::uint32_t number;
    };

    std::span<Coefficient<P>> table_;
    std::uint32_t count_ = 0;
    std::vector<Known> known_{kSlots};
  };

  std::size_t rows_;
  poly::Tiling tiling_;
  std::vector<std::uint32_t> starts_;  // of each row's entries, with the rows of B after those of A
  Buffer<Entry> entries_;
  Buffer<Coefficient<P>> coefficients_;  // whose pages beyond the last one are never touched
};

}  // namespace optimsm::groth16
