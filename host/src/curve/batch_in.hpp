#pragma once

#include "curve/batch.hpp"
#include "field/invert_all.hpp"
#include "field/power.hpp"
#include "support/divide_up.hpp"

namespace optimsm {

/// A Batch that works in the lanes `L`: the Lanes of a vector unit, or OneLane.
template <class C, class L>
class BatchIn final : public Batch<C> {
  using Fp = typename C::Coordinate;
  using Factor = typename L::Factor;
  using Scratch = typename Batch<C>::Scratch;
  using Places = std::array<Fp*, L::kWidth>;

 public:
  explicit constexpr BatchIn(std::string_view name) : name_(name) {}

  [[nodiscard]] std::string_view name() const override { return name_; }

  /// Each lane has its own chain of products, and the chains share the inversion.
  void add(std::span<Chord<C>> chords, std::span<Scratch> scratch) const override {
    static_assert(sizeof(Step) <= L::kWidth * sizeof(Scratch) && alignof(Step) <= alignof(Scratch));
    [[maybe_unused]] const typename L::Mode mode;
    const std::span steps(reinterpret_cast<Step*>(scratch.data()),
                          divide_up(chords.size(), L::kWidth));
    const auto coordinates = [&](std::size_t step, auto point, auto coordinate) {
      return places(chords, step * L::kWidth, [&](auto& c) { return &(c.*point.*coordinate); });
    };

    const L one = broadcast(Fp::one());
    Factor runs = one;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      auto& [x1, y1, x2, run, slope] = steps[i];
      L y2;
      x1.load(coordinates(i, &Chord<C>::first, &Affine<C>::x));
      y1.load(coordinates(i, &Chord<C>::first, &Affine<C>::y));
      x2.load(coordinates(i, &Chord<C>::second, &Affine<C>::x));
      y2.load(coordinates(i, &Chord<C>::second, &Affine<C>::y));
      slope.set_difference(y2, y1);
      run.set_difference(x2, x1);
      slope.set_product(slope, runs);
      runs.set_product(runs, run);
    }

    L product;
    product.set_product(runs, one);
    Factor inverse = inverted(product);

    for (std::size_t i = steps.size(); i-- > 0;) {
      auto& [x1, y1, x2, run, slope] = steps[i];
      L x, y;
      slope.set_product(slope, inverse);
      inverse.set_product(inverse, run);
      x.set_square(slope);
      x.set_difference(x, x1);
      x.set_difference(x, x2);
      run.set_difference(x1, x);
      x.store(coordinates(i, &Chord<C>::second, &Affine<C>::x));
      y.set_product(slope, run);
      y.set_difference(y, y1);
      y.store(coordinates(i, &Chord<C>::second, &Affine<C>::y));
    }
  }

  void shift(std::span<Jacobian<C>* const> points, unsigned doublings) const override {
    [[maybe_unused]] const typename L::Mode mode;
    const L a = broadcast(Fp::from_montgomery(C::kA));
    for (std::size_t i = 0; i < points.size(); i += L::kWidth) {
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

  void multiply(std::span<Fp* const> values, Fp factor) const override {
    [[maybe_unused]] const typename L::Mode mode;
    const L factors = broadcast(factor);
    for (std::size_t i = 0; i < values.size(); i += L::kWidth) {
      const Places where = places(values, i, [](Fp* value) { return value; });
      L lanes;
      lanes.load(where);
      lanes.set_product(lanes, factors);
      lanes.store(where);
    }
  }

  void raise(std::span<Fp> values, std::span<const Limb> exponent) const override {
    [[maybe_unused]] const typename L::Mode mode;
    const L one = broadcast(Fp::one());
    for (std::size_t i = 0; i < values.size(); i += L::kWidth) {
      const Places where = places(values, i, [](Fp& value) { return &value; });
      L lanes;
      lanes.load(where);
      raise_to(lanes, exponent, one);
      lanes.store(where);
    }
  }

 private:
  /// One chord in each lane.
  struct Step {
    L x1, y1, x2;
    Factor run;    // the slope's denominator
    Factor slope;  // until the inversion: its numerator, times the runs of all earlier steps
  };

  /// One element of each item from `first` on. Lanes beyond the last item repeat it.
  template <class Item, class Element>
  static Places places(std::span<Item> items, std::size_t first, const Element& element) {
    Places result;
    for (std::size_t lane = 0; lane < result.size(); ++lane) {
      result[lane] = element(items[std::min(first + lane, items.size() - 1)]);
    }
    return result;
  }

  static L broadcast(Fp value) {
    Places same;
    same.fill(&value);
    L lanes;
    lanes.load(same);
    return lanes;
  }

  static L inverted(const L& lanes) {
    std::array<Fp, L::kWidth> values, inverses;
    const auto address = [](Fp& value) { return &value; };
    lanes.store(places<Fp>(values, 0, address));
    invert_all<Fp>(values, inverses);
    L result;
    result.load(places<Fp>(inverses, 0, address));
    return result;
  }

  std::string_view name_;
};

}  // namespace optimsm
