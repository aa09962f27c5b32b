// The terms of a zkey's matrices A and B, as the file lists them.

#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "field/field.hpp"
#include "formats/iden3.hpp"
#include "support/buffer.hpp"
#include "support/progress.hpp"

namespace optimsm::groth16 {

template <class Fr>
struct Term {
  std::uint32_t matrix;  // 0 for A, and 1 for B
  std::uint32_t row, variable;
  /// snarkjs stores it times R², so its product with a plain value is in Montgomery form.
  Fr coefficient;

  [[nodiscard]] bool is_blank() const {
    return (matrix | row | variable) == 0 && coefficient.is_zero();
  }

  void append_to(std::vector<std::byte>& records) const {
    const std::array place{matrix, row, variable};
    for (const auto bytes : {std::as_bytes(std::span<const std::uint32_t>(place)),
                             std::as_bytes(std::span<const Limb>(coefficient.limbs))}) {
      records.insert(records.end(), bytes.begin(), bytes.end());
    }
  }
};

/// Calls visit(term) on each of the zkey's terms, which it reads a piece at a time. Several may
/// have the same place, and then they add up. Throws InputError at one that is damaged.
template <class Fr, class Visit>
void each_term(const iden3::Input& zkey, const iden3::Groth16Key& key, Progress& progress,
               const Visit& visit) {
  constexpr std::size_t kStride = iden3::kTermPlaceBytes + sizeof(Fr);
  constexpr std::uint64_t kPiece = 8192;
  const Buffer<std::byte> records(kPiece * kStride);
  bool follows_blank = false;
  for (std::uint64_t first = 0; first < key.terms.count; first += kPiece) {
    progress.advance(0);
    const std::size_t count = std::min(kPiece, key.terms.count - first);
    zkey.read(key.terms.offset + first * kStride, records.span().first(count * kStride));
    for (std::size_t i = 0; i < count; ++i) {
      Term<Fr> term{};
      std::memcpy(static_cast<void*>(&term), &records[i * kStride], iden3::kTermPlaceBytes);
      std::memcpy(&term.coefficient.limbs, &records[i * kStride + iden3::kTermPlaceBytes],
                  sizeof(Fr));
      const auto require = [&](bool holds, const char* otherwise) {
        if (holds) return;
        throw InputError("term " + std::to_string(first + i) + " of the matrices " + otherwise);
      };
      require(term.matrix < 2, "is in neither A nor B");
      require(term.row < key.domain, "has a row beyond the domain");
      require(term.variable < key.variables, "has a variable beyond the witness");
      require(Fr::in_range(term.coefficient.limbs), "has a coefficient that is not below r");
      require(!follows_blank || !term.is_blank(),
              "is all zeros, like the one before it: the file has a hole");
      follows_blank = term.is_blank();
      visit(term);
    }
  }
}

}  // namespace optimsm::groth16
