#include "groth16/circuit.hpp"

#include <string>
#include <vector>

#include "curve/with_g2.hpp"
#include "groth16/matrices.hpp"
#include "groth16/quotient.hpp"
#include "poly/domain_of.hpp"

namespace optimsm::groth16 {
namespace {

template <class P>
class CircuitOf final : public Circuit {
 public:
  CircuitOf(const iden3::Input& zkey, const iden3::Groth16Key& key, Progress& progress)
      : domain_(poly::domain_of<P>(key.domain)),
        matrices_(zkey, key, domain_.tiling(poly::Form::kValues), progress) {}

  [[nodiscard]] LimbBuffer quotient(std::span<const Limb> witness, Workers workers) const override {
    const auto rows = [&](std::size_t matrix, std::size_t rank, std::span<Limb> values) {
      matrices_.evaluate(matrix, rank, witness, values);
    };
    return numerator_on_coset(domain_, P::kLimbs, rows, workers);
  }

  void write_terms(const std::function<void(std::span<const std::byte>)>& write) const override {
    constexpr std::size_t kPieceBytes = 1 << 18;
    std::vector<std::byte> piece;
    matrices_.each([&](const Term<Field<P>>& term) {
      if (piece.size() >= kPieceBytes) {
        write(piece);
        piece.clear();
      }
      term.append_to(piece);
    });
    if (!piece.empty()) write(piece);
  }

  void mark_columns(std::span<Matrices> columns) const override { matrices_.mark_columns(columns); }

 private:
  poly::Domain domain_;
  SparseMatrices<P> matrices_;
};

}  // namespace

void check_domain(const iden3::Groth16Key& key) {
  with_g2(key.group->curve(), [&]<class C>(C) {
    if (poly::has_domain<typename C::Scalar>(key.domain)) return;
    throw InputError("its domain has " + std::to_string(key.domain) +
                     " rows, which is not a power of two below 2^" +
                     std::to_string(C::Scalar::kTwoAdicity));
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
