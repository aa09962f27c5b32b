// The header's structs, as the library has them. Each function throws InputError.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "c_api/border.hpp"
#include "engine/encodings.hpp"
#include "engine/engine.hpp"
#include "engine/outputs.hpp"

namespace optimsm::c_api {

inline constexpr const char* kHowToReplace = "name another file, or remove this one first";

EngineOptions to_options(const optimsm_options& wanted);

/// Makes an engine or a prover of what read(validation, workers) gives.
template <class Made, class Read>
optimsm_status start(const optimsm_options* theirs, Made** result, const char* name,
                     optimsm_message* message, const Read& read) {
  return guarded(message, [&] {
    *given(result, name) = nullptr;
    const optimsm_options wanted =
        theirs != nullptr ? copy_in(theirs, "options") : optimsm_options{};
    const EngineOptions options = to_options(wanted);
    const bool trusted = (wanted.flags & OPTIMSM_SKIP_SUBGROUP_CHECK) != 0;
    Progress own;
    Progress& progress = progress_of(wanted.cancel, own);
    auto made = std::make_unique<Made>(
        read(trusted ? Validation::kCurve : Validation::kSubgroup, {options.threads, progress}),
        options, progress);
    Warnings warnings = made->warnings();
    *result = made.release();
    return warnings;
  });
}

Bases to_bases(const optimsm_points& points, Validation validation, Workers workers);

/// One part of a key, which an error names.
Points to_points(const optimsm_points* points, const char* name, Validation validation,
                 Workers workers);

ScalarLayout to_layout(const optimsm_scalars& scalars, const GroupInfo& group);

optimsm_origin from_origin(const Origin& origin);

/// A caller's scalars, borrowed where they are limbs already, and else decoded.
struct Batch {
  /// Checks every count against the bases before it reads any scalar.
  Batch(const Bases& bases, std::span<const optimsm_scalars> items, Workers workers);

  std::vector<Task> tasks;
  std::vector<LimbBuffer> decoded;
};

}  // namespace optimsm::c_api
