// The functions of optimsm.h that work on engines.

#include "optimsm.h"

#include <memory>

#include "c_api/arguments.hpp"

using namespace optimsm;
using namespace optimsm::c_api;

struct optimsm_engine : Engine {
  using Engine::Engine;
};

namespace {

Warnings compute(Engine& engine, const optimsm_request& request) {
  const Group& group = engine.bases().table.group();
  const std::span items = given(request.batch, request.batch_count, "batch");
  const PointLayout layout =
      point_layout(group.info(), given(request.encoding, "encoding"), request.compressed != 0);
  std::span results =
      given(static_cast<std::byte*>(request.results), request.results_size, "results");
  if (results.size() / layout.bytes() < items.size()) {
    throw InputError("results_size is " + std::to_string(results.size()) + ", and each of the " +
                     std::to_string(items.size()) + " results takes " +
                     std::to_string(layout.bytes()) + " bytes");
  }
  Progress own;
  Progress& progress = progress_of(request.cancel, own);
  const Batch batch(engine.bases(), items, {engine.threads(), progress});
  Warnings warnings;
  for (const Outcome& outcome : engine.run(batch.tasks, progress)) {
    encode_sum(group, outcome.sum, layout, results.first(layout.bytes()));
    results = results.subspan(layout.bytes());
    warnings.insert(warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
  }
  return warnings;
}

}  // namespace

const char* optimsm_version() { return OPTIMSM_VERSION; }

optimsm_status optimsm_engine_new(const optimsm_points* points, const optimsm_options* options,
                                  optimsm_engine** engine, optimsm_message* message) {
  return start(options, engine, "engine", message, [&](Validation validation, Workers workers) {
    return to_bases(copy_in(points, "points"), validation, workers);
  });
}

optimsm_status optimsm_engine_create(const char* curve, const char* encoding, int compressed,
                                     const void* points, size_t points_size,
                                     const optimsm_options* options, optimsm_engine** engine,
                                     optimsm_message* message) {
  return start(options, engine, "engine", message, [&](Validation validation, Workers workers) {
    const GroupInfo& group = find_group(given(curve, "curve")).info();
    const std::size_t bytes =
        point_layout(group, given(encoding, "encoding"), compressed != 0).bytes();
    if (points_size % bytes != 0) {
      throw InputError(std::to_string(points_size) + " bytes are not a whole number of " +
                       std::to_string(bytes) + "-byte points");
    }
    optimsm_points array{};
    array.curve = curve;
    array.encoding = encoding;
    array.compressed = compressed;
    array.data = points;
    array.count = points_size / bytes;
    return to_bases(array, validation, workers);
  });
}

optimsm_status optimsm_engine_load(const char* path, const optimsm_options* options,
                                   optimsm_engine** engine, optimsm_message* message) {
  return start(options, engine, "engine", message, [&](Validation validation, Workers workers) {
    const TableFile file(given(path, "path"));
    return file.load(0, file.size(), true, validation, workers);
  });
}

optimsm_status optimsm_engine_save(optimsm_engine* engine, const char* path,
                                   optimsm_message* message) {
  return guarded(message, [&] {
    check_replaceable(given(path, "path"), {Output::Kind::kTable}, kHowToReplace);
    AtomicFile file(path);
    Progress progress;
    write_table(given(engine, "engine")->table(progress), file, progress);
    return Warnings();
  });
}

void optimsm_engine_free(optimsm_engine* engine) { delete engine; }

// Both names are views of string literals, so they end in a zero byte.

const char* optimsm_engine_curve(const optimsm_engine* engine) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  return engine != nullptr ? engine->bases().table.group().info().name.data() : nullptr;
}

const char* optimsm_engine_backend(const optimsm_engine* engine) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  return engine != nullptr ? engine->backend().name.data() : nullptr;
}

uint64_t optimsm_engine_points(const optimsm_engine* engine) {
  return engine != nullptr ? engine->bases().table.size() : 0;
}

optimsm_status optimsm_engine_origin(const optimsm_engine* engine, optimsm_origin* origin,
                                     optimsm_message* message) {
  return guarded(message, [&] {
    copy_out(from_origin(given(engine, "engine")->bases().origin), origin, "origin");
    return Warnings();
  });
}

optimsm_status optimsm_engine_run(optimsm_engine* engine, const optimsm_request* request,
                                  optimsm_message* message) {
  return guarded(message,
                 [&] { return compute(*given(engine, "engine"), copy_in(request, "request")); });
}

optimsm_status optimsm_msm(optimsm_engine* engine, const optimsm_scalars* batch, size_t batch_count,
                           const char* encoding, int compressed, void* results, size_t results_size,
                           optimsm_message* message) {
  const optimsm_request request{.size = sizeof request,
                                .batch = batch,
                                .batch_count = batch_count,
                                .encoding = encoding,
                                .results = results,
                                .results_size = results_size,
                                .cancel = nullptr,
                                .compressed = compressed,
                                .reserved = 0};
  return optimsm_engine_run(engine, &request, message);
}

optimsm_cancel* optimsm_cancel_new() { return new (std::nothrow) optimsm_cancel; }

void optimsm_cancel_trigger(optimsm_cancel* cancel) {
  if (cancel != nullptr) cancel->cancel();
}

void optimsm_cancel_free(optimsm_cancel* cancel) { delete cancel; }
