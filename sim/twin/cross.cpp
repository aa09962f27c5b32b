// The twin of rtl/cross: the adder of eleven products, in either group.

#include "cross.hpp"

namespace twin {
namespace {

G1 joined(const G1& m) { return m; }
G2 joined(const G2& m) { return {m.at[1] + m.at[0], m.at[2] - m.at[0], m.at[2] + m.at[1]}; }

template <int kParts>
Tuple<Unreduced, kParts> operator*(const Tuple<Element, kParts>& a,
                                   const Tuple<Element, kParts>& b) {
  Tuple<Unreduced, kParts> products;
  for (int i = 0; i < kParts; ++i) products.at[i] = multiply(a.at[i], b.at[i]);
  return joined(products);
}

template <int kParts>
Tuple<Element, kParts> reduced(const Tuple<Unreduced, kParts>& value) {
  Tuple<Element, kParts> parts;
  for (int i = 0; i < kParts; ++i) parts.at[i] = reduce(value.at[i]);
  return parts;
}

template <int kParts>
struct Point {
  Tuple<Element, kParts> x, y, z;

  static Point read(const std::array<const uint32_t*, kParts>& parts) {
    Point point;
    for (int i = 0; i < kParts; ++i) {
      const Axes axes = unpack(parts[i]);
      point.x.at[i] = axes[0];
      point.y.at[i] = axes[1];
      point.z.at[i] = axes[2];
    }
    return point;
  }

  void write(const std::array<uint32_t*, kParts>& parts) const {
    for (int i = 0; i < kParts; ++i) pack({x.at[i], y.at[i], z.at[i]}, parts[i]);
  }
};

// See each form's ec_mix.sv, and rtl/cross/ec_cross_product.sv.
template <int kParts>
Point<kParts> add(const Point<kParts>& a, const Point<kParts>& b) {
  const auto xx = a.x * b.x;
  const auto yy = a.y * b.y;
  const auto zz = a.z * b.z;
  const auto zz_beta = times_beta(zz);
  const auto plus = reduced(yy + zz_beta);
  const auto minus = reduced(yy - zz_beta);
  const auto s = reduced((a.x + a.y) * (b.x + b.y) - xx + zz_beta);
  const auto t = reduced(yy - zz_beta + times_alpha(xx));
  const auto xz_beta = reduced(times_beta((a.z + a.x) * (b.z + b.x) - zz - xx));
  const auto yz = reduced((a.y + a.z) * (b.y + b.z) - yy - zz);

  const auto xy_minus = (s - plus) * minus;
  const auto shared = s * t - xy_minus;
  return {reduced(xy_minus - xz_beta * yz), reduced(shared - (s - xz_beta) * (t - minus)),
          reduced(shared - plus * (t - yz))};
}

}  // namespace

extern "C" void twin_add(const uint32_t* a, const uint32_t* b, uint32_t* sum) {
  add(Point<1>::read({a}), Point<1>::read({b})).write({sum});
}

extern "C" void twin_add_g2(const uint32_t* a0, const uint32_t* a1, const uint32_t* a2,
                            const uint32_t* b0, const uint32_t* b1, const uint32_t* b2,
                            uint32_t* sum0, uint32_t* sum1, uint32_t* sum2) {
  add(Point<3>::read({a0, a1, a2}), Point<3>::read({b0, b1, b2})).write({sum0, sum1, sum2});
}

}  // namespace twin
