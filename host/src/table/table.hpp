#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "curve/group.hpp"
#include "plan/plan.hpp"
#include "support/buffer.hpp"
#include "table/origin.hpp"

namespace optimsm {

/// Uninitialised limbs that a copy shares.
struct LimbBuffer {
  explicit LimbBuffer(std::size_t size, Contents contents = Contents::kPublic)
      : owner(std::make_shared<Buffer<Limb>>(size, contents)), limbs(owner->span()) {}

  std::shared_ptr<Buffer<Limb>> owner;
  std::span<Limb> limbs;
};

/// Points of the curve, in memory form. `owner` keeps them alive.
struct Points {
  const Group* group = nullptr;
  std::span<const Limb> limbs;
  std::shared_ptr<const void> owner;
  bool is_checked = false;  // they are known to lie in the subgroup

  [[nodiscard]] std::uint64_t size() const { return limbs.size() / group->info().point_limbs(); }

  [[nodiscard]] std::span<const Limb> at(std::uint64_t index) const {
    return limbs.subspan(index * group->info().point_limbs(), group->info().point_limbs());
  }

  [[nodiscard]] Points only(std::uint64_t index) const {
    return {group, at(index), owner, is_checked};
  }

  [[nodiscard]] Sum sum(std::uint64_t index) const { return group->from_affine(at(index)); }
};

/// The bases and their precomputed multiples. A copy shares the planes.
struct Table {
  Shape shape;
  std::vector<Points> planes;  // the first is the bases themselves

  [[nodiscard]] const Group& group() const { return *planes.front().group; }
  [[nodiscard]] std::uint64_t size() const { return planes.front().size(); }
};

/// A table, or bare points that have no shape yet.
struct Bases {
  Table table;
  Origin origin;

  /// Points with no planes, whose origin is unknown.
  static Bases bare(const Points& points) {
    return {{Shape{}, {points}}, {"", "", Role::kPlain, points.size()}};
  }

  [[nodiscard]] bool is_checked() const { return table.planes.front().is_checked; }
  [[nodiscard]] bool precomputed() const { return table.shape != Shape{}; }
};

Table precompute(const Points& bases, Shape shape, Workers workers);

}  // namespace optimsm
