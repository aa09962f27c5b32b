#include "groth16/holes.hpp"

#include <string>
#include <unordered_map>
#include <vector>

#include "curve/with_g2.hpp"
#include "groth16/key.hpp"
#include "groth16/terms.hpp"

namespace optimsm::groth16 {
namespace {

/// The matrices whose columns a section's points are made from. For h that is none.
Matrices matrices_of(std::string_view section) {
  constexpr Matrices kMatrixA = 1;
  constexpr Matrices kMatrixB = 2;
  if (section == "b1" || section == "b2") return kMatrixB;
  if (section == "c") return kMatrixA | kMatrixB;
  return section == "a" ? kMatrixA : 0;
}

/// Calls visit(stretch, index in its section, variable) for each point that is infinity.
template <class Visit>
void each_infinity(const iden3::Groth16Key& key, std::span<const Stretch> stretches,
                   Progress& progress, const Visit& visit) {
  constexpr std::uint64_t kRun = 1 << 16;
  for (const Stretch& stretch : stretches) {
    const std::uint64_t skipped = stretch.section == "c" ? key.public_values + 1 : 0;
    const std::size_t limbs = stretch.points.group->info().point_limbs();
    std::uint64_t index = stretch.first;
    for (std::span rest = stretch.points.limbs; !rest.empty(); rest = rest.subspan(limbs)) {
      if (index % kRun == 0) progress.advance(0);
      if (rest[0] == 0 && all_zero(rest.first(limbs))) visit(stretch, index, skipped + index);
      ++index;
    }
  }
}

/// A row's weight in a column's sum. It is far from any polynomial in the row, so that no circuit's
/// column sums to zero by its pattern.
Limb weight_of(std::uint32_t row) {
  constexpr Limb kOdd = 0x9e3779b97f4a7c15;
  constexpr unsigned kHalf = kLimbBits / 2;
  const Limb mixed = (Limb{row} + 1) * kOdd;
  return (mixed ^ mixed >> kHalf) * kOdd;
}

/// Of the columns that are `asked` for each variable, those that are not zero. Terms may cancel, so
/// a column is judged by a weighted sum of them.
template <class Fr>
std::vector<Matrices> used_columns(const iden3::Input& zkey, const iden3::Groth16Key& key,
                                   std::span<const Matrices> asked, Progress& progress) {
  std::unordered_map<std::uint64_t, Fr> sums;
  each_term<Fr>(zkey, key, progress, [&](const Term<Fr>& term) {
    if ((asked[term.variable] >> term.matrix & 1U) == 0) return;
    const std::uint64_t column = 2 * std::uint64_t{term.variable} + term.matrix;
    Fr& sum = sums.try_emplace(column, Fr::zero()).first->second;
    sum = sum + term.coefficient * Fr::from_montgomery({weight_of(term.row)});
  });
  std::vector<Matrices> used(asked.size());
  for (const auto& [column, sum] : sums) {
    if (!sum.is_zero()) used[column / 2] |= 1U << column % 2;
  }
  return used;
}

}  // namespace

void refuse_holes(const iden3::Input& zkey, const iden3::Groth16Key& key,
                  std::span<const Stretch> stretches, Progress& progress, const Circuit* circuit) {
  const std::span alpha = std::span(key.fixed_g1).first(key.group->info().point_bytes());
  if (lacks_contribution(*key.group, alpha)) return;

  std::vector<Matrices> columns(key.variables);
  each_infinity(key, stretches, progress, [&](const Stretch& stretch, auto, auto variable) {
    if (const Matrices matrices = matrices_of(stretch.section)) columns[variable] |= matrices;
  });
  if (circuit != nullptr) {
    std::vector<Matrices> with_terms(columns.size());
    circuit->mark_columns(with_terms);
    std::ranges::transform(columns, with_terms, columns.begin(), std::bit_and());
  }
  if (std::ranges::any_of(columns, std::identity())) {
    with_g2(key.group->curve(), [&]<class C>(C) {
      columns = used_columns<Field<typename C::Scalar>>(zkey, key, columns, progress);
    });
  }
  each_infinity(key, stretches, progress, [&](const Stretch& stretch, auto index, auto variable) {
    const Matrices matrices = matrices_of(stretch.section);
    if (matrices != 0 && (columns[variable] & matrices) == 0) return;
    throw InputError("section " + std::string(stretch.section) + ": point " +
                     std::to_string(index) +
                     " is infinity, although the circuit uses it: the file is damaged, or has a "
                     "hole of zeros from a download that did not finish");
  });
}

}  // namespace optimsm::groth16
