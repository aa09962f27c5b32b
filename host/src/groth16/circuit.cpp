#include "groth16/circuit.hpp"

#include <cstring>
#include <numeric>
#include <string>

#include "curves.hpp"
#include "groth16/ntt.hpp"

namespace optimsm::groth16 {
namespace {

template <class P>
class CircuitOf final : public Circuit {
  using Fr = Field<P>;

 public:
  CircuitOf(const iden3::Groth16Key& key, std::span<const std::byte> records)
      : rows_(checked_domain(key.domain)),
        shift_(rows_),
        ends_(2 * rows_),
        variables_(key.terms.count),
        coefficients_(key.terms.count),
        used_(2 * std::size_t{key.variables}) {
    for (std::size_t i = 0; i < key.terms.count; ++i) ++ends_[row_of(checked(key, records, i))];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::uint32_t{0});
    for (std::size_t i = 0; i < key.terms.count; ++i) {
      const Term term = Term::at(records, i);
      const std::uint32_t place = ends_[row_of(term)]++;
      variables_[place] = term.variable;
      coefficients_[place] = Fr::from_montgomery(term.coefficient);
      if (!all_zero(term.coefficient)) used_[2 * std::size_t{term.variable} + term.matrix] = true;
    }
  }

  [[nodiscard]] bool uses(unsigned matrix, std::size_t variable) const override {
    return used_[2 * variable + matrix];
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

 private:
  /// snarkjs stores a coefficient times R², so its product with a plain value is in Montgomery
  /// form.
  struct Term {
    std::uint32_t matrix, row, variable;
    typename Fr::Integer coefficient;

    static Term at(std::span<const std::byte> records, std::size_t index) {
      const std::byte* record = &records[index * (iden3::kTermPlaceBytes + sizeof coefficient)];
      Term term{};
      std::memcpy(&term, record, iden3::kTermPlaceBytes);
      std::memcpy(&term.coefficient, record + iden3::kTermPlaceBytes, sizeof coefficient);
      return term;
    }

    [[nodiscard]] bool is_blank() const {
      return (matrix | row | variable) == 0 && all_zero(coefficient);
    }
  };

  static std::size_t checked_domain(std::uint32_t size) {
    if (std::has_single_bit(size) && size < std::uint64_t{1} << P::kTwoAdicity) return size;
    throw InputError("its domain has " + std::to_string(size) +
                     " rows, which is not a power of two below 2^" +
                     std::to_string(P::kTwoAdicity));
  }

  static Term checked(const iden3::Groth16Key& key, std::span<const std::byte> records,
                      std::size_t index) {
    const Term term = Term::at(records, index);
    const auto require = [&](bool holds, const char* otherwise) {
      if (holds) return;
      throw InputError("term " + std::to_string(index) + " of the matrices " + otherwise);
    };
    require(term.matrix < 2, "is in neither A nor B");
    require(term.row < key.domain, "has a row beyond the domain");
    require(term.variable < key.variables, "has a variable beyond the witness");
    require(Fr::in_range(term.coefficient), "has a coefficient that is not below r");
    require(index == 0 || !term.is_blank() || !Term::at(records, index - 1).is_blank(),
            "is all zeros, like the one before it: the file has a hole");
    return term;
  }

  [[nodiscard]] std::size_t row_of(const Term& term) const {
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
  std::vector<bool> used_;
};

}  // namespace

std::shared_ptr<const Circuit> read_circuit(const iden3::Groth16Key& key,
                                            std::span<const std::byte> terms) {
  std::shared_ptr<const Circuit> circuit;
  const auto read = [&]<class C>(C) {
    if constexpr (C::kInfo.degree == 2) {
      if (C::kInfo.id != key.g2->info().id) return;
      circuit = std::make_shared<CircuitOf<typename C::Scalar>>(key, terms);
    }
  };
  std::apply([&](auto... groups) { (read(groups), ...); }, Groups{});
  return circuit;
}

}  // namespace optimsm::groth16
