#pragma once

#include "field/field2.hpp"

namespace optimsm {

/// Elements of `F`, which is a Field2, in the lanes `L` of its prime field.
template <class F, class L>
struct QuadraticLanes : Quadratic<L> {
  using Element = F;
  using Factor = QuadraticLanes;
  using Quadratic<L>::c0;
  using Quadratic<L>::c1;

  template <class Places>
  void load(const Places& places) {
    c0.load(Parts<Places>{places, &F::c0});
    c1.load(Parts<Places>{places, &F::c1});
  }

  template <class Places>
  void store(const Places& places) const {
    c0.store(Parts<Places>{places, &F::c0});
    c1.store(Parts<Places>{places, &F::c1});
  }

  void set_reduced(const QuadraticLanes& a, const auto&... less) {
    c0.set_reduced(a.c0, less.c0...);
    c1.set_reduced(a.c1, less.c1...);
  }

 private:
  template <class Places>
  struct Parts {
    const Places& wholes;
    typename F::Base F::* part;

    auto* operator[](std::size_t lane) const { return &(wholes[lane]->*part); }
  };
};

}  // namespace optimsm
