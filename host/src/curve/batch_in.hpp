#pragma once

#include "curve/batch.hpp"
#include "field/invert_all.hpp"
#include "field/power.hpp"
#include "field/quadratic_lanes.hpp"
#include "support/divide_up.hpp"

namespace optimsm {

/// A Batch that works in `Prime`, which holds elements of the prime field: the Lanes of a vector
/// unit, or OneLane.
template <class C, class Prime>
class BatchIn final : public Batch<C> {
  using Fp = typename C::Coordinate;
  using Base = typename Prime::Element;
  static constexpr std::size_t kWidth = Prime::kWidth;
  static constexpr bool kInPrimeField = std::is_same_v<Fp, Base>;
  using L = std::conditional_t<kInPrimeField, Prime, QuadraticLanes<Fp, Prime>>;
  using Factor = typename L::Factor;
  using Denominator = std::conditional_t<kInPrimeField, Factor, Prime>;
  using Scratch = typename Batch<C>::Scratch;
  using Places = std::array<Fp*, kWidth>;

 public:
  explicit constexpr BatchIn(std::string_view name) : name_(name) {}

  [[nodiscard]] std::string_view name() const override { return name_; }

  /// Each lane has its own chain of products, and the chains share the inversion.
  std::span<Scratch> add(std::span<Chord<C>> chords, std::span<Scratch> scratch) const override {
    static_assert(sizeof(Step) <= kWidth * sizeof(Scratch) && alignof(Step) <= alignof(Scratch));
    if (chords.empty()) return {};
    [[maybe_unused]] const typename Prime::Mode mode;
    const std::span steps(reinterpret_cast<Step*>(scratch.data()),
                          divide_up(chords.size(), kWidth));

    // The last step works on a copy, whose spare lanes repeat the last chord.
    const std::span rest = chords.subspan((steps.size() - 1) * kWidth);
    std::array<Chord<C>, kWidth> last;
    last.fill(rest.back());
    std::ranges::copy(rest, last.begin());
    const auto coordinates = [&](std::size_t step, auto point, auto coordinate) {
      Chord<C>& first = step + 1 < steps.size() ? chords[step * kWidth] : last.front();
      return Coordinates{&(first.*point.*coordinate)};
    };

    const Prime one = broadcast<Prime>(Base::one());
    Denominator runs = one;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      auto& [x1, y1, x2, run, slope] = steps[i];
      L y2;
      x1.load(coordinates(i, &Chord<C>::first, &Affine<C>::x));
      y1.load(coordinates(i, &Chord<C>::first, &Affine<C>::y));
      x2.load(coordinates(i, &Chord<C>::second, &Affine<C>::x));
      y2.load(coordinates(i, &Chord<C>::second, &Affine<C>::y));
      slope.set_difference(y2, y1);
      set_run(steps[i]);
      scale(slope, runs);
      runs.set_scaled_product(runs, run);
    }

    // Each slope is scaled once more than the runs that it is divided by, which this makes up for.
    Prime product;
    product.set_scaled_product(runs, one);
    Denominator inverse = inverted(product);

    // The products that prepare the next step fill the waits for this one's carries.
    scale(steps.back().slope, inverse);
    for (std::size_t i = steps.size(); i-- > 0;) {
      const auto& [x1, y1, x2, run, slope] = steps[i];
      Factor term;
      L x, y;
      term.set_square(slope);
      inverse.set_scaled_product(inverse, run);
      x.set_reduced(term, x1, x2);
      term.set_difference(x1, x);
      x.store(coordinates(i, &Chord<C>::second, &Affine<C>::x));
      term.set_product(slope, term);
      if (i > 0) scale(steps[i - 1].slope, inverse);
      y.set_reduced(term, y1);
      y.store(coordinates(i, &Chord<C>::second, &Affine<C>::y));
    }
    std::copy_n(last.begin(), rest.size(), rest.begin());
    return scratch.first(divide_up(steps.size_bytes(), sizeof(Scratch)));
  }

  void shift(std::span<Jacobian<C>* const> points, unsigned doublings) const override {
    [[maybe_unused]] const typename Prime::Mode mode;
    const L a = broadcast(Fp::from_montgomery(C::kA));
    for (std::size_t i = 0; i < points.size(); i += kWidth) {
      const Places xs = places(points, i, [](Jacobian<C>* point) { return &point->x; });
      const Places ys = places(points, i, [](Jacobian<C>* point) { return &point->y; });
      const Places zs = places(points, i, [](Jacobian<C>* point) { return &point->z; });
      L x, y, z;
      x.load(xs);
      y.load(ys);
      z.load(zs);
      for (unsigned done = 0; done < doublings; ++done) double_point<C>(x, y, z, a);
      x.store(xs);
      y.store(ys);
      z.store(zs);
    }
  }

  void subtract_sides(std::span<Affine<C>> points) const override {
    [[maybe_unused]] const typename Prime::Mode mode;
    const L a = broadcast(Fp::from_montgomery(C::kA));
    const L b = broadcast(Fp::from_montgomery(C::kB));
    for (std::size_t i = 0; i < points.size(); i += kWidth) {
      const Places ys = places(points, i, [](Affine<C>& point) { return &point.y; });
      L x, y, cubic;
      x.load(places(points, i, [](Affine<C>& point) { return &point.x; }));
      y.load(ys);
      cubic.set_square(x);
      if constexpr (!all_zero(C::kA)) cubic.set_sum(cubic, a);
      cubic.set_product(cubic, x);
      Factor square;
      square.set_square(y);
      y.set_reduced(square, cubic, b);
      y.store(ys);
    }
  }

  void multiply(std::span<Fp* const> values, Fp factor) const override {
    [[maybe_unused]] const typename Prime::Mode mode;
    const L factors = broadcast(factor);
    for (std::size_t i = 0; i < values.size(); i += kWidth) {
      const Places where = places(values, i, [](Fp* value) { return value; });
      L lanes;
      lanes.load(where);
      lanes.set_product(lanes, factors);
      lanes.store(where);
    }
  }

  void raise(std::span<Fp> values, std::span<const Limb> exponent) const override {
    [[maybe_unused]] const typename Prime::Mode mode;
    const L one = broadcast(Fp::one());
    for (std::size_t i = 0; i < values.size(); i += kWidth) {
      const Places where = places(values, i, [](Fp& value) { return &value; });
      L lanes;
      lanes.load(where);
      raise_to(lanes, exponent, one);
      lanes.store(where);
    }
  }

 private:
  /// The same coordinate of neighbouring chords.
  struct Coordinates {
    static constexpr std::size_t kStride = sizeof(Chord<C>) / sizeof(Fp);
    Fp* first;

    Fp* operator[](std::size_t lane) const { return first + lane * kStride; }
  };

  /// One chord in each lane.
  struct Step {
    L x1, y1, x2;
    Denominator run;
    Factor slope;  // until the inversion: its numerator, times the runs of all earlier steps
  };

  /// In F_p^2 the fraction is expanded by the run's conjugate, so that the chain stays in F_p.
  static void set_run(Step& step) {
    if constexpr (kInPrimeField) {
      step.run.set_difference(step.x2, step.x1);
    } else {
      L conjugate;
      conjugate.c0.set_difference(step.x2.c0, step.x1.c0);
      conjugate.c1.set_difference(step.x1.c1, step.x2.c1);
      step.slope.set_product(step.slope, conjugate);
      step.run.set_dot(conjugate.c0, conjugate.c0, conjugate.c1, conjugate.c1);
    }
  }

  /// One element of each item from `first` on. Lanes beyond the last item repeat it.
  template <class Item, class Element>
  static auto places(std::span<Item> items, std::size_t first, const Element& element) {
    std::array<decltype(element(items[0])), kWidth> result;
    for (std::size_t lane = 0; lane < result.size(); ++lane) {
      result[lane] = element(items[std::min(first + lane, items.size() - 1)]);
    }
    return result;
  }

  static void scale(Factor& value, const Denominator& factor) {
    if constexpr (kInPrimeField) {
      value.set_scaled_product(value, factor);
    } else {
      value.c0.set_scaled_product(value.c0, factor);
      value.c1.set_scaled_product(value.c1, factor);
    }
  }

  template <class Lanes = L>
  static Lanes broadcast(typename Lanes::Element value) {
    std::array<decltype(&value), kWidth> same;
    same.fill(&value);
    Lanes lanes;
    lanes.load(same);
    return lanes;
  }

  static Prime inverted(const Prime& lanes) {
    std::array<Base, kWidth> values, inverses;
    const auto address = [](Base& value) { return &value; };
    lanes.store(places<Base>(values, 0, address));
    invert_all<Base>(values, inverses);
    Prime result;
    result.load(places<Base>(inverses, 0, address));
    return result;
  }

  std::string_view name_;
};

}  // namespace optimsm
