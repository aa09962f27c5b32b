#include "groth16/key_plan.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "engine/open_for_planning.hpp"
#include "groth16/key_file.hpp"
#include "groth16/tables.hpp"

namespace optimsm::groth16 {

KeyPlan plan_key(const std::string& path, const EngineOptions& options, Progress& progress) {
  std::optional<KeyFile> saved;
  const iden3::Groth16Key header = blaming(path, [&] {
    const auto file = std::make_shared<const InputFile>(path);
    if (file->starts_with(kKeyMagic)) return saved.emplace(file).header();
    iden3::Groth16Key zkey = iden3::read_groth16_zkey(iden3::Input::of(*file));
    check_domain(zkey);
    return zkey;
  });
  const Group* g1 = header.group;
  const SetSizes sizes{{{g1, header.h.count},
                        {header.g2, header.b2.count},
                        {g1, header.a.count},
                        {g1, header.b1.count},
                        {g1, header.c.count}}};

  KeyPlan planned;
  planned.terms = header.terms.count;
  const auto plan = [&](Set set, const EngineOptions& own, const OpenBackend& opened) {
    const Group& group = *sizes[set].group;
    PlanRequest request = make_request(sizes[set].points, opened.type->traits, own);
    const Shape shape = saved ? useful_shape(*saved->table(set), opened, own, progress) : Shape{};
    if (shape != Shape{}) request.shape = shape;
    KeyPlan::OfSet& its = planned.sets.at(std::ranges::find(kSections, set) - kSections.begin());
    its = {kSetNames[set], group.info().name, opened.type->name, sizes[set].points,
           FanOut(opened, group, own.threads).plan(request, progress)};
    return its.plan.held_bytes();
  };
  planned.warnings =
      divide_memory(sizes, options, open_for_planning(*g1, options, progress), plan, progress);
  return planned;
}

}  // namespace optimsm::groth16
