#include "groth16/circuit.hpp"

#include <numeric>
#include <string>
#include <vector>

#include "curve/with_g2.hpp"
#include "groth16/ntt.hpp"
#include "groth16/terms.hpp"

namespace optimsm::groth16 {
namespace {

template <class P>
class CircuitOf final : public Circuit {
  using Fr = Field<P>;

 public:
  /// One pass over the terms counts those of each row, and another puts them in their places.
  CircuitOf(const iden3::Input& zkey, const iden3::Groth16Key& key, Progress& progress)
      : rows_(key.domain),
        shift_(rows_, progress),
        ends_(2 * rows_),
        variables_(key.terms.count),
        coefficients_(key.terms.count) {
    each_term<Fr>(zkey, key, progress, [&](const Term<Fr>& term) {
      if (!term.coefficient.is_zero()) ++ends_[row_of(term)];
    });
    std::vector<std::uint32_t> places(ends_.size());
    std::exclusive_scan(ends_.begin(), ends_.end(), places.begin(), std::uint32_t{0});
    progress.advance(0);
    std::inclusive_scan(ends_.begin(), ends_.end(), ends_.begin());
    each_term<Fr>(zkey, key, progress, [&](const Term<Fr>& term) {
      if (term.coefficient.is_zero()) return;
      const std::uint32_t place = places[row_of(term)]++;
      if (place == ends_[row_of(term)]) throw InputError("changed while it was being read");
      variables_[place] = term.variable;
      coefficients_[place] = term.coefficient;
    });
  }

  [[nodiscard]] LimbBuffer quotient(std::span<const Limb> witness, Workers workers) const override {
    constexpr std::size_t kGrain = 1024;
    const Buffer<Fr> values(3 * rows_, Contents::kSecret);
    const std::span a = values.span().first(rows_);
    const std::span b = values.span().subspan(rows_, rows_);
    const std::span c = values.span().last(rows_);
    workers.progress.expect(2 * rows_);
    parallel_for(rows_, kGrain, workers, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        const std::size_t i = shift_.place(row);
        a[i] = evaluate(row, witness);
        b[i] = evaluate(rows_ + row, witness);
        c[i].set_product(a[i], b[i]);
      }
    });
    shift_.apply(values.span(), workers);

    // a, b and c are now n times too large. The last factor is stored as a plain integer, so the
    // product comes out of Montgomery form.
    const Fr scale = Fr::from_integer({rows_}).inverse();
    const Fr plain_scale = Fr::from_montgomery(scale.to_integer());
    LimbBuffer h(rows_ * Fr::kLimbs, Contents::kSecret);
    parallel_for(rows_, kGrain, workers, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        store_limbs(((a[i] * b[i] * scale - c[i]) * plain_scale).limbs, h.limbs, shift_.place(i));
      }
    });
    return h;
  }

  [[nodiscard]] std::uint64_t terms() const override { return ends_.back(); }

  void write_terms(const std::function<void(std::span<const std::byte>)>& write) const override {
    constexpr std::size_t kPieceBytes = 1 << 18;
    std::vector<std::byte> piece;
    const auto append = [&](const auto& field) {
      const std::span bytes = std::as_bytes(std::span(field));
      piece.insert(piece.end(), bytes.begin(), bytes.end());
    };
    for (std::size_t row = 0, i = 0; i < terms(); ++i) {
      while (i == ends_[row]) ++row;
      append(std::array{std::uint32_t(row / rows_), std::uint32_t(row % rows_), variables_[i]});
      append(coefficients_[i].limbs);
      if (piece.size() < kPieceBytes && i + 1 < terms()) continue;
      write(piece);
      piece.clear();
    }
  }

 private:
  [[nodiscard]] std::size_t row_of(const Term<Fr>& term) const {
    return term.matrix * rows_ + term.row;
  }

  [[nodiscard]] Fr evaluate(std::size_t row, std::span<const Limb> witness) const {
    Fr total = Fr::zero();
    for (std::size_t i = row == 0 ? 0 : ends_[row - 1]; i < ends_[row]; ++i) {
      const Fr value = Fr::from_montgomery(load_limbs<Fr::kLimbs>(witness, variables_[i]));
      if (!value.is_zero()) total.set_sum(total, coefficients_[i] * value);
    }
    return total;
  }

  std::size_t rows_;
  CosetShift<P> shift_;
  std::vector<std::uint32_t> ends_;  // of each row's terms, with the rows of B after those of A
  Buffer<std::uint32_t> variables_;
  Buffer<Fr> coefficients_;
};

}  // namespace

void check_domain(const iden3::Groth16Key& key) {
  with_g2(key.group->curve(), [&]<class C>(C) {
    constexpr unsigned kLimit = C::Scalar::kTwoAdicity;
    if (std::has_single_bit(key.domain) && key.domain < std::uint64_t{1} << kLimit) return;
    throw InputError("its domain has " + std::to_string(key.domain) +
                     " rows, which is not a power of two below 2^" + std::to_string(kLimit));
  });
}

std::shared_ptr<const Circuit> read_circuit(const iden3::Input& zkey, const iden3::Groth16Key& key,
                                            Progress& progress) {
  std::shared_ptr<const Circuit> circuit;
  with_g2(key.group->curve(), [&]<class C>(C) {
    circuit = std::make_shared<CircuitOf<typename C::Scalar>>(zkey, key, progress);
  });
  return circuit;
}

}  // namespace optimsm::groth16
