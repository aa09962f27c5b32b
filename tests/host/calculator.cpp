// Puts the library's arithmetic on standard input, for test_arithmetic.py to check with Python's
// integers. A line is a curve, an operation and hexadecimal operands. It is answered by one line.

#include <cfenv>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "curve/booth.hpp"
#include "curve/square_roots.hpp"
#include "curves.hpp"
#include "field/field.hpp"

namespace optimsm {
namespace {

using Integer = Limbs<2 * kMaxLimbs>;
using Operands = std::vector<Integer>;
constexpr std::size_t kLimbDigits = 16;

Integer parse(const std::string& hex) {
  Integer value{};
  const std::string padded = std::string(value.size() * kLimbDigits - hex.size(), '0') + hex;
  for (std::size_t i = 0; i < value.size(); ++i) {
    value[value.size() - 1 - i] = std::stoull(padded.substr(i * kLimbDigits, kLimbDigits), {}, 16);
  }
  return value;
}

void print(std::span<const Limb> value) {
  for (std::size_t i = value.size(); i-- > 0;) std::cout << std::setw(kLimbDigits) << value[i];
  std::cout << ' ';
}

template <class T>
std::vector<T*> addresses(std::vector<T>& items) {
  std::vector<T*> result(items.size());
  std::ranges::transform(items, result.begin(), [](T& item) { return &item; });
  return result;
}

template <class P>
void field_operation(std::string_view name, const Operands& operands) {
  using F = Field<P>;
  const auto a = load_limbs<F::kLimbs>(operands.front());
  const auto b = load_limbs<F::kLimbs>(operands.back());
  if (name == "montgomery") {
    typename F::Integer product;
    multiply_portable(product, a, b, P::kModulus);
    print(product);
    multiply_montgomery(product, a, b, P::kModulus);
    print(product);
  } else if (name == "ring") {
    const F x = F::from_montgomery(a);
    const F y = F::from_montgomery(b);
    for (const F& result : {x + y, x - y, -x, x * y}) print(result.limbs);
  } else if (name == "divide") {
    print(divide(a, b, P::kModulus));
  } else if (name == "reduce") {
    print(F::reduce(operands.front()).to_integer());
  }
}

/// The first operand is the number of doublings, the factor or the exponent. The others, and the
/// results, are coordinates as they lie in memory.
template <class C>
void batch_operation(const Batch<C>& batch, std::string_view name, const Operands& operands) {
  using Fp = typename C::Coordinate;
  const auto element = [](const Integer& value) {
    return Fp::from_montgomery(load_limbs<Fp::kLimbs>(value));
  };
  std::vector<Fp> values(operands.size() - 1);
  std::ranges::transform(std::span(operands).subspan(1), values.begin(), element);

  if (name == "add") {
    std::vector<Chord<C>> chords;
    for (auto v = values.begin(); v != values.end(); v += 4)
      chords.push_back({{v[0], v[1]}, {v[2], v[3]}});
    std::vector<typename Batch<C>::Scratch> scratch(chords.size() + Batch<C>::kSpareScratch);
    batch.add(chords, scratch);
    values.clear();
    for (const auto& [first, sum] : chords) values.insert(values.end(), {sum.x, sum.y});
  } else if (name == "shift") {
    std::vector<Jacobian<C>> points;
    for (auto v = values.begin(); v != values.end(); v += 3) points.push_back({v[0], v[1], v[2]});
    batch.shift(addresses(points), static_cast<unsigned>(operands[0][0]));
    values.clear();
    for (const auto& [x, y, z] : points) values.insert(values.end(), {x, y, z});
  } else if (name == "sides") {
    std::vector<Affine<C>> points;
    for (auto v = values.begin(); v != values.end(); v += 2) points.push_back({v[0], v[1]});
    batch.subtract_sides(points);
    values.clear();
    for (const Affine<C>& point : points) values.push_back(point.y);
  } else if (name == "multiply") {
    batch.multiply(addresses(values), element(operands[0]));
  } else if (name == "raise") {
    batch.raise(values, operands[0]);
  }
  for (const Fp& value : values) print(std::bit_cast<Limbs<Fp::kLimbs>>(value));
}

template <class C>
void templated_operation(std::string_view name, const Operands& operands) {
  using Fp = Field<typename C::Base>;
  if (name.starts_with("p.")) field_operation<typename C::Base>(name.substr(2), operands);
  if (name.starts_with("r.")) field_operation<typename C::Scalar>(name.substr(2), operands);
  if (name == "root") {
    const auto root = square_roots<C>(std::vector{Fp::reduce(operands[0])})[0];
    if (root) print(root->to_integer());
  }
  for (const Batch<C>* batch : usable_batches<C>()) {
    if (name == "codes") std::cout << batch->name() << ' ';
    const std::string prefix = std::string(batch->name()) + ".";
    if (name.starts_with(prefix)) batch_operation(*batch, name.substr(prefix.size()), operands);
  }
}

/// Points come as X, Y, Z, and go as x, y in Montgomery form. One that is refused gives nothing.
void group_operation(const Group& group, std::string_view name, const Operands& operands) {
  const GroupInfo& curve = group.info();
  if (name == "recode") {
    const auto window = static_cast<unsigned>(operands[1][0]);
    std::vector<Limb> parts(curve.split_limbs());
    group.split(std::span(operands[0]).first(curve.scalar_limbs), parts);
    for (std::size_t part = 0; part < parts.size(); part += curve.part_limbs()) {
      for (unsigned j = 0; j < curve.digits(window); ++j) {
        const std::int32_t digit = BoothDigit(j * window, window, curve.part_limbs())(&parts[part]);
        std::cout << (digit < 0 ? "-" : "") << std::abs(digit) << ' ';
      }
    }
  } else if (name == "shifted-sum") {
    Sum total;
    for (std::size_t first = 1; first < operands.size(); first += 3) {
      std::vector<Limb> xyz;
      for (const Integer& coordinate : std::span(operands).subspan(first, 3)) {
        xyz.insert(xyz.end(), coordinate.begin(), coordinate.begin() + curve.limbs);
      }
      const std::optional<Sum> term = group.from_homogeneous(xyz);
      if (!term) return;
      total = group.add(total, *term);
    }
    std::vector<Limb> point(curve.point_limbs());
    group.to_affine(group.shifted(total, static_cast<unsigned>(operands[0][0])), point);
    print(std::span(point).first(curve.limbs));
    print(std::span(point).last(curve.limbs));
  }
}

auto floating_point_state() {
  std::fenv_t state{};
  std::fegetenv(&state);
  return std::bit_cast<std::array<std::byte, sizeof(state)>>(state);
}

void answer(const std::string& line) {
  std::istringstream words(line);
  std::string curve;
  std::string name;
  words >> curve >> name;
  Operands operands;
  for (std::string word; words >> word;) operands.push_back(parse(word));

  group_operation(find_group(curve), name, operands);
  const auto on_curve = [&]<class C>(C) {
    if (C::kInfo.name == curve) templated_operation<C>(name, operands);
  };
  std::apply([&](auto... each) { (on_curve(each), ...); }, Groups{});
  std::cout << '\n';
}

}  // namespace
}  // namespace optimsm

int main() try {
  std::cout << std::hex << std::setfill('0');
  // Some vector code computes in doubles, which must neither heed this mode nor change it.
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INEXACT);
  for (std::string line; std::getline(std::cin, line);) {
    const auto before = optimsm::floating_point_state();
    optimsm::answer(line);
    if (optimsm::floating_point_state() != before) throw std::logic_error("the mode has changed");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
