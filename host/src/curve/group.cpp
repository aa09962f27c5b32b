#include "curve/group.hpp"

#include <string>

#include "curve/registry.hpp"
#include "curves.hpp"
#include "support/errors.hpp"
#include "support/joined.hpp"

namespace optimsm {

bool same_point(const Group& group, const Sum& left, const Sum& right) {
  const auto affine = [&](const Sum& sum) {
    Secret<std::array<Limb, 2 * kMaxLimbs>> point;
    group.to_affine(sum, point);
    return point;
  };
  return affine(left) == affine(right);
}

std::span<const Group* const> all_groups() {
  static const auto groups =
      std::apply([](auto... c) { return std::array{&group_of<decltype(c)>()...}; }, Groups{});
  return groups;
}

const Group& find_group(std::string_view name) {
  for (const Group* group : all_groups()) {
    if (group->info().name == name) return *group;
  }
  const auto name_of = [](const Group* group) { return group->info().name; };
  throw InputError("unknown curve '" + std::string(name) + "'; the curves are " +
                   joined(all_groups(), ", ", name_of));
}

const Group* group_with_id(unsigned id) {
  for (const Group* group : all_groups()) {
    if (group->info().id == id) return group;
  }
  return nullptr;
}

const Group* group_on(const Curve& curve, unsigned degree) {
  for (const Group* group : all_groups()) {
    if (&group->curve() == &curve && group->info().degree == degree) return group;
  }
  return nullptr;
}

}  // namespace optimsm
