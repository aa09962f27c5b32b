#include "optimsm.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <new>

#include "engine/encodings.hpp"
#include "engine/engine.hpp"

struct optimsm_engine : optimsm::Engine {
  using Engine::Engine;
};

namespace optimsm {
namespace {

constexpr std::uint32_t kMaxScalarBytes = 1024;

using Warnings = std::vector<std::string>;

optimsm_status answer(optimsm_message* message, optimsm_status status, const char* text) {
  if (message != nullptr) std::snprintf(message->text, sizeof message->text, "%s", text);
  return status;
}

/// Turns the warnings that body() returns, or what it throws, into a status and a message.
template <class Body>
optimsm_status guarded(optimsm_message* message, const Body& body) noexcept {
  try {
    std::string text;
    for (const std::string& warning : body()) text += (text.empty() ? "" : "; ") + warning;
    return answer(message, OPTIMSM_OK, text.c_str());
  } catch (const InputError& error) {
    return answer(message, OPTIMSM_INPUT_ERROR, error.what());
  } catch (const DeviceError& error) {
    return answer(message, OPTIMSM_DEVICE_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return answer(message, OPTIMSM_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return answer(message, OPTIMSM_INTERNAL_ERROR, error.what());
  } catch (...) {
    return answer(message, OPTIMSM_INTERNAL_ERROR, "an unknown exception");
  }
}

template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string(name) + " is NULL");
  return pointer;
}

/// An empty array may be NULL.
template <class T>
std::span<T> given(T* data, std::size_t size, const char* name) {
  return {size == 0 ? data : given(data, name), size};
}

void check_flags(std::uint32_t flags, std::uint32_t known) {
  if ((flags & ~known) != 0) throw InputError("unknown flags " + std::to_string(flags & ~known));
}

/// A caller that was built against a later header has a longer struct, whose rest must be unset.
void check_size(const optimsm_options& options) {
  constexpr std::size_t kLongest = 1024;
  const auto* bytes = reinterpret_cast<const char*>(&options);
  if (options.size < sizeof options || options.size > kLongest ||
      std::any_of(bytes + sizeof options, bytes + options.size, std::identity())) {
    throw InputError("options.size must be sizeof(optimsm_options), with no newer option set");
  }
}

EngineOptions engine_options(const optimsm_options* wanted) {
  EngineOptions options;
  options.threads = default_threads();
  if (wanted == nullptr) return options;
  check_size(*wanted);
  check_flags(wanted->flags, OPTIMSM_SKIP_SUBGROUP_CHECK | OPTIMSM_NO_PRECOMPUTE);
  if (wanted->backend != nullptr) options.backend = wanted->backend;
  if (wanted->profile != nullptr) options.profile = wanted->profile;
  if (wanted->xclbin != nullptr) options.xclbin = wanted->xclbin;
  if (wanted->split != nullptr) options.split = parse_split(wanted->split);
  if (wanted->threads != 0) options.threads = wanted->threads;
  if (wanted->window != 0) options.window = wanted->window;
  if (wanted->memory != 0) options.memory = wanted->memory;
  if ((wanted->flags & OPTIMSM_NO_PRECOMPUTE) != 0) options.precompute = Precompute::kNever;
  if (wanted->device_ids != nullptr && wanted->devices == 0) {
    throw InputError("device_ids is given, but devices is 0");
  }
  for (std::uint32_t i = 0; i < std::min(wanted->devices, kMaxDevices + 1); ++i) {
    options.device_ids.push_back(wanted->device_ids != nullptr ? wanted->device_ids[i] : i);
  }
  check_options(options);
  return options;
}

/// Makes an engine of the bases that read(workers) gives.
template <class Read>
optimsm_status start(const optimsm_options* wanted, optimsm_engine** engine,
                     optimsm_message* message, const Read& read) {
  return guarded(message, [&] {
    *given(engine, "engine") = nullptr;
    const EngineOptions options = engine_options(wanted);
    Progress progress;
    auto made =
        std::make_unique<optimsm_engine>(read({options.threads, progress}), options, progress);
    Warnings warnings = made->warnings();
    *engine = made.release();
    return warnings;
  });
}

/// Borrows scalars that are limbs already, and decodes any others into `storage`.
Task make_task(const Group& group, const optimsm_scalars& scalars, std::vector<LimbBuffer>& storage,
               Progress& progress) {
  check_flags(scalars.flags, OPTIMSM_BIG_ENDIAN | OPTIMSM_REDUCE);
  if (scalars.width < 1 || scalars.width > kMaxScalarBytes) {
    throw InputError("a scalar's width must be from 1 to 1024 bytes");
  }
  if (scalars.count > kMaxPoints) throw InputError("there are more than 2^32 scalars");
  const std::span bytes = given(static_cast<const std::byte*>(scalars.data),
                                scalars.count * scalars.width, "the scalars' data");
  if (scalars.flags == 0 && scalars.width == group.info().scalar_bytes() &&
      std::bit_cast<std::uintptr_t>(scalars.data) % alignof(Limb) == 0) {
    return {{static_cast<const Limb*>(scalars.data), bytes.size() / sizeof(Limb)}, scalars.offset};
  }
  const ScalarLayout layout{scalars.width, (scalars.flags & OPTIMSM_BIG_ENDIAN) != 0,
                            (scalars.flags & OPTIMSM_REDUCE) != 0};
  storage.push_back(decode_scalars(group, {bytes, scalars.width}, layout, progress));
  return {storage.back().limbs, scalars.offset};
}

Warnings compute(Engine& engine, std::span<const optimsm_scalars> batch, const char* encoding,
                 bool compressed, std::span<std::byte> results) {
  const Group& group = engine.bases().table.group();
  const PointLayout layout = point_layout(group.info(), encoding, compressed);
  if (results.size() / layout.bytes() < batch.size()) {
    throw InputError("results_size is " + std::to_string(results.size()) + ", and each of the " +
                     std::to_string(batch.size()) + " results takes " +
                     std::to_string(layout.bytes()) + " bytes");
  }
  Progress progress;
  std::vector<LimbBuffer> storage;
  std::vector<Task> tasks;
  each_of_batch(batch.size(), [&](std::size_t i) {
    tasks.push_back(make_task(group, batch[i], storage, progress));
  });
  Warnings warnings;
  for (const Outcome& outcome : engine.run(tasks, progress)) {
    encode_sum(group, outcome.sum, layout, results.first(layout.bytes()));
    results = results.subspan(layout.bytes());
    warnings.insert(warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
  }
  return warnings;
}

}  // namespace
}  // namespace optimsm

using namespace optimsm;

const char* optimsm_version() { return OPTIMSM_VERSION; }

size_t optimsm_point_size(const char* curve, const char* encoding, int compressed) {
  std::size_t size = 0;
  guarded(nullptr, [&] {
    const CurveInfo& info = find_group(given(curve, "curve")).info();
    size = point_layout(info, given(encoding, "encoding"), compressed != 0).bytes();
    return Warnings();
  });
  return size;
}

optimsm_status optimsm_engine_create(const char* curve, const char* encoding, int compressed,
                                     const void* points, size_t points_size,
                                     const optimsm_options* options, optimsm_engine** engine,
                                     optimsm_message* message) {
  return start(options, engine, message, [&](Workers workers) {
    const Group& group = find_group(given(curve, "curve"));
    const PointLayout layout =
        point_layout(group.info(), given(encoding, "encoding"), compressed != 0);
    if (points_size % layout.bytes() != 0) {
      throw InputError(std::to_string(points_size) + " bytes are not a whole number of " +
                       std::to_string(layout.bytes()) + "-byte points");
    }
    const bool trusted = options != nullptr && (options->flags & OPTIMSM_SKIP_SUBGROUP_CHECK) != 0;
    const std::span bytes = given(static_cast<const std::byte*>(points), points_size, "points");
    return Bases::bare(decode_points(group, {bytes, layout.bytes()}, layout,
                                     trusted ? Validation::kCurve : Validation::kSubgroup,
                                     workers));
  });
}

optimsm_status optimsm_engine_load(const char* path, const optimsm_options* options,
                                   optimsm_engine** engine, optimsm_message* message) {
  return start(options, engine, message, [&](Workers workers) {
    const TableFile file(given(path, "path"));
    return file.load(0, file.size(), true, workers);
  });
}

optimsm_status optimsm_engine_save(optimsm_engine* engine, const char* path,
                                   optimsm_message* message) {
  return guarded(message, [&] {
    AtomicFile file(given(path, "path"));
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

optimsm_status optimsm_msm(optimsm_engine* engine, const optimsm_scalars* batch, size_t batch_count,
                           const char* encoding, int compressed, void* results, size_t results_size,
                           optimsm_message* message) {
  return guarded(message, [&] {
    return compute(*given(engine, "engine"), given(batch, batch_count, "batch"),
                   given(encoding, "encoding"), compressed != 0,
                   given(static_cast<std::byte*>(results), results_size, "results"));
  });
}
