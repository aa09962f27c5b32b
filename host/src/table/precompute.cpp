#include "table/table.hpp"

namespace optimsm {

Table precompute(const Points& bases, Shape shape, Workers workers) {
  Table table{shape, {bases}};
  workers.progress.expect((shape.planes - 1) * bases.size());
  while (table.planes.size() < shape.planes) {
    const LimbBuffer plane(bases.limbs.size());
    bases.group->shift(table.planes.back().limbs, plane.limbs, shape.rounds * shape.window,
                       workers);
    table.planes.push_back({bases.group, plane.limbs, plane.owner, bases.is_checked});
  }
  return table;
}

}  // namespace optimsm
