#include "groth16/key.hpp"

namespace optimsm::groth16 {

void Key::check() const {
  const auto require = [](bool holds, const std::string& otherwise) {
    if (!holds) throw InputError(otherwise);
  };
  const Group& g1 = *a.group;
  const Group* g2 = group_on(g1.curve(), 2);
  require(g2 != nullptr, "optimsm has no G2 of " + std::string(g1.curve().name()));
  require(g1.info().degree == 1 && fixed_g1.group == &g1 && b1.group == &g1 && c.group == &g1 &&
              h.group == &g1 && fixed_g2.group == g2 && b2.group == g2,
          "fixed_g2 and b2 must be in G2, and the other points in G1 of the same curve");
  require(fixed_g1.size() == 3 && fixed_g2.size() == 2,
          "fixed_g1 must have 3 points, and fixed_g2 2");
  require(b1.size() == a.size() && b2.size() == a.size() && c.size() < a.size(),
          "a, b1 and b2 must be equally long, and longer than c");
  // With δ at infinity, a proof would not be blinded at all.
  for (const Points* fixed : {&fixed_g1, &fixed_g2}) {
    for (std::uint64_t i = 0; i < fixed->size(); ++i) {
      require(!all_zero(fixed->at(i)), "alpha, beta or delta is infinity: the key is damaged");
    }
  }
}

}  // namespace optimsm::groth16
