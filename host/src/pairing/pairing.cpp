#include "pairing/pairing.hpp"

#include "curve/with_g2.hpp"
#include "pairing/ate.hpp"

namespace optimsm::pairing {

Lines::Lines(const Curve& curve, const Sum& g2) {
  with_g2(curve, [&]<class C>(C) { coefficients = Ate<C>::lines(g2); });
}

Product::Product(const Curve& curve, const std::vector<Pair>& pairs) : curve_(&curve) {
  with_g2(curve, [&]<class C>(C) { Ate<C>::miller_loop(pairs).store(value_); });
}

Product Product::operator*(const Product& other) const {
  Product product = *this;
  with_g2(*curve_, [&]<class C>(C) {
    (Field12<C>::load(value_) * Field12<C>::load(other.value_)).store(product.value_);
  });
  return product;
}

bool Product::is_one() const {
  bool is_one = false;
  with_g2(*curve_, [&]<class C>(C) {
    is_one = Ate<C>::final_power(Field12<C>::load(value_)) == Field12<C>::one();
  });
  return is_one;
}

}  // namespace optimsm::pairing
