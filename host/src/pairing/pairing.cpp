#include "pairing/pairing.hpp"

#include "curve/with_g2.hpp"
#include "pairing/ate.hpp"

namespace optimsm::pairing {

bool product_is_one(const Curve& curve, std::span<const Pair> pairs) {
  bool is_one = false;
  with_g2(curve, [&]<class C>(C) { is_one = Ate<C>::product(pairs) == Field12<C>::one(); });
  return is_one;
}

}  // namespace optimsm::pairing
