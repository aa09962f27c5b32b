// What the passes of a transform ask of the arithmetic. Each field and instruction set has its own.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "field/limbs.hpp"

namespace optimsm::poly {

/// The sides of the matrix that a domain's elements are laid out in. No transform is longer.
struct Sides {
  explicit Sides(std::size_t size)
      : rows(std::size_t{1} << std::countr_zero(size) / 2), columns(size / rows) {}

  [[nodiscard]] std::size_t size() const { return rows * columns; }

  std::size_t rows;
  std::size_t columns;  // as many, or twice as many
};

/// Where entry k of a strip lies.
enum class Order : std::uint8_t {
  kNatural,
  kForward,  // at k with its bits reversed, where Kernels::transform() leaves it
  kInverse,  // where that leaves entry -k, which makes the transform an inverse one
};

/// Some sequences of elements side by side, one in each lane, in the form of their Kernels.
///
/// Its values are not reduced. They are *fresh* after anything but transform().
struct Strip {
  Limb* words;
  std::size_t length;
  Order order = Order::kNatural;
};

/// Where the elements of a strip lie in an array. Its entries come in runs of one for each lane.
template <class Word>
struct Places {
  Word* first;
  std::size_t run_step, entry_step, lane_step;  // in elements
};

/// ψ to the power of first + step * lane, where ψ has twice the domain's size for its order. No
/// exponent is further from zero than twice the columns.
struct Powers {
  std::ptrdiff_t first, step;
};

/// The factor for entry k is start * ratio^k, over the domain's size if it `divides`.
struct Twiddles {
  Powers start, ratio;
  bool divides;
};

class Kernels {
 public:
  struct Layout {
    std::string_view code;  // as in OPTIMSM_VECTOR_CODE
    Sides sides;
    std::size_t lanes;
    std::size_t element_limbs;
    std::size_t entry_words;  // of a strip, for all the lanes
  };

  explicit Kernels(const Layout& chosen) : layout(chosen) {}
  virtual ~Kernels() = default;

  /// Reads elements that are below r, or as store_twiddled() wrote them.
  virtual void load(Strip out, Places<const Limb> places) const = 0;

  /// Writes elements that are below r.
  virtual void store(Places<Limb> places, Strip in) const = 0;

  /// Writes the strips times the twiddles, each `step` limbs after the one before.
  virtual void store_twiddled(Places<Limb> places, std::size_t step, std::span<const Strip> in,
                              const Twiddles& twiddles) const = 0;

  /// Evaluates fresh coefficients at the roots of unity of the strip's length.
  virtual void transform(Strip strip) const = 0;

  /// Multiplies entry k by the k-th power of the root of unity of twice the strip's length, raised
  /// to `power`, which is -1, 0 or 1. `out` may be `in` if that is in the natural order.
  virtual void twist(Strip out, Strip in, int power) const = 0;

  // These two take strips in the same order, and `out` may be either.
  virtual void multiply(Strip out, Strip a, Strip b) const = 0;
  virtual void subtract(Strip out, Strip a, Strip b) const = 0;

  const Layout layout;
};

}  // namespace optimsm::poly
