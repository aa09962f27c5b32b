// `card_coordinates GROUP points` turns points in memory form into a card's, with room for one
// more. `card_coordinates GROUP plain` or `weighted` turns that one of an adder's sums into a point
// in memory form, or into nothing. All filter raw bytes.

#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "backends/fpga/coordinates.hpp"

namespace optimsm::fpga {
namespace {

void write(std::span<const std::byte> bytes) {
  std::cout.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

void convert(const Group& group, std::string_view what, std::span<const std::byte> input) {
  if (what == "points") {
    std::vector<Limb> points(input.size() / sizeof(Limb));
    std::ranges::copy(input, std::as_writable_bytes(std::span(points)).begin());
    const std::size_t count = input.size() / group.info().point_bytes();
    std::vector<std::byte> bytes((count + 1) * card_point_bytes(group.info()), std::byte{0xA5});
    to_card_points(group.info(), points, bytes);
    write(bytes);
    return;
  }
  const CardSum which = what == "plain" ? CardSum::kPlain : CardSum::kWeighted;
  if (const std::optional<Sum> sum = from_card_sum(group, input, which)) {
    std::vector<Limb> point(group.info().point_limbs());
    group.to_affine(*sum, point);
    write(std::as_bytes(std::span(point)));
  }
}

}  // namespace
}  // namespace optimsm::fpga

int main(int count, char** words) try {
  if (count != 3) return 2;
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  optimsm::fpga::convert(optimsm::find_group(words[1]), words[2], std::as_bytes(std::span(input)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
