// The header's structs, as the library has them. Each function throws InputError.

#pragma once

#include <span>
#include <vector>

#include "c_api/border.hpp"
#include "engine/encodings.hpp"
#include "engine/engine.hpp"

namespace optimsm::c_api {

EngineOptions to_options(const optimsm_options& wanted);

Bases to_bases(const optimsm_points& points, Validation validation, Workers workers);

optimsm_origin from_origin(const Origin& origin);

/// A caller's scalars, borrowed where they are limbs already, and else decoded.
struct Batch {
  /// Holds every count to the bases before it reads any scalar.
  Batch(const Bases& bases, std::span<const optimsm_scalars> items, Progress& progress);

  std::vector<Task> tasks;
  std::vector<LimbBuffer> decoded;
  Warnings warnings;
};

}  // namespace optimsm::c_api
