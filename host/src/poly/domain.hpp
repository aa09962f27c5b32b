// Transforms of polynomials over a prime field. docs/polynomials.md has the method.

#pragma once

#include <functional>
#include <memory>
#include <span>

#include "poly/tile.hpp"
#include "support/progress.hpp"

namespace optimsm::poly {

/// How a polynomial of degree below n is given. ψ has order 2n, and ω is its square.
enum class Form : std::uint8_t {
  kCoefficients,
  kValues,       // element i is the value at ω^i
  kCosetValues,  // at ψ ω^i
};

/// The n-th roots of unity of a field, which domain_of() makes. Threads may share one.
///
/// An element is the limbs of a plain integer below r. All are treated as secrets.
class Domain {
 public:
  using Visit = std::function<void(Tile&)>;

  explicit Domain(std::unique_ptr<const Kernels> kernels) : kernels_(std::move(kernels)) {}

  [[nodiscard]] std::size_t size() const { return kernels_->layout.sides.size(); }
  [[nodiscard]] std::string_view code() const { return kernels_->layout.code; }

  /// Changes the form of polynomials that lie end to end.
  void transform(Form from, Form to, std::span<Limb> polynomials, Workers workers) const;

  /// Changes the form of `count` polynomials that are never whole in the caller's memory. read()
  /// fills each tile of them, and write() takes each tile of the results. Threads call them at
  /// once.
  void transform(Form from, Form to, std::size_t count, const Visit& read, const Visit& write,
                 Workers workers) const;

  /// The order in which the tiles of that form hold the elements.
  [[nodiscard]] Tiling tiling(Form form) const;

 private:
  std::unique_ptr<const Kernels> kernels_;
};

}  // namespace optimsm::poly
