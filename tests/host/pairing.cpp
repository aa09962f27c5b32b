// Puts the pairing on standard input, for test_pairing.py. A line is a curve, and pairs of points
// in memory form as hexadecimal limbs. The answer is whether their product is one, and its limbs.

#include "pairing/pairing.hpp"

#include <bit>
#include <deque>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "curve/with_g2.hpp"
#include "pairing/ate.hpp"

namespace optimsm {
namespace {

void answer(const std::string& line) {
  std::istringstream words(line);
  std::string name;
  words >> name >> std::hex;
  const std::vector<Limb> limbs(std::istream_iterator<Limb>(words), {});
  const Group& g1 = find_group(name);
  const Group& g2 = *group_on(g1.curve(), 2);

  std::deque<pairing::Lines> lines;
  std::vector<pairing::Pair> pairs;
  const std::size_t point = g1.info().point_limbs();
  for (std::span rest = limbs; !rest.empty(); rest = rest.subspan(3 * point)) {
    lines.emplace_back(g1.curve(), g2.from_affine(rest.subspan(point)));
    pairs.push_back({g1.from_affine(rest), lines.back()});
  }
  pairing::Product one_by_one(g1.curve(), {});
  for (const pairing::Pair& pair : pairs)
    one_by_one = one_by_one * pairing::Product(g1.curve(), {pair});
  std::cout << std::hex << one_by_one.is_one();
  with_g2(g1.curve(), [&]<class C>(C) {
    const auto product = pairing::Ate<C>::final_power(pairing::Ate<C>::miller_loop(pairs));
    for (const Limb limb : std::bit_cast<Limbs<6 * C::kInfo.limbs>>(product)) {
      std::cout << ' ' << limb;
    }
  });
  std::cout << '\n';
}

}  // namespace
}  // namespace optimsm

int main() try {
  for (std::string line; std::getline(std::cin, line);) optimsm::answer(line);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
