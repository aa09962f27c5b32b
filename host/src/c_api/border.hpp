// How pointers, structs and errors cross between C and the library.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "optimsm.h"
#include "support/errors.hpp"
#include "support/fixed_text.hpp"
#include "support/progress.hpp"
#include "support/scrub.hpp"

struct optimsm_cancel : optimsm::Progress {};

namespace optimsm::c_api {

using Warnings = std::vector<std::string>;

/// A proof was read, and is invalid.
struct InvalidProof : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Turns the warnings that body() returns, or what it throws, into a status and a message. The
/// caller gets its stack back scrubbed.
template <class Body>
optimsm_status guarded(optimsm_message* message, const Body& body) noexcept {
  const auto answer = [&](optimsm_status status, std::string_view text) {
    if (message != nullptr) write_text(text, message->text);
    return status;
  };
  try {
    std::string text;
    for (const std::string& warning : scrubbed(body)) text += (text.empty() ? "" : "; ") + warning;
    return answer(OPTIMSM_OK, text);
  } catch (const InputError& error) {
    return answer(OPTIMSM_INPUT_ERROR, error.what());
  } catch (const DeviceError& error) {
    return answer(OPTIMSM_DEVICE_ERROR, error.what());
  } catch (const InvalidProof& error) {
    return answer(OPTIMSM_INVALID_PROOF, error.what());
  } catch (const Cancelled& error) {
    return answer(OPTIMSM_CANCELLED, error.what());
  } catch (const std::bad_alloc&) {
    return answer(OPTIMSM_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return answer(OPTIMSM_INTERNAL_ERROR, error.what());
  } catch (...) {
    return answer(OPTIMSM_INTERNAL_ERROR, "an unknown exception");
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

inline std::span<const std::byte> given_bytes(const void* data, std::size_t size,
                                              const char* name) {
  return given(static_cast<const std::byte*>(data), size, name);
}

/// Throws InputError if the caller's buffer, whose size has that name, cannot hold the contents.
inline void require_room(const char* name, std::size_t room, const char* contents,
                         std::size_t needed) {
  if (room >= needed) return;
  throw InputError(std::string(name) + " is " + std::to_string(room) + ", and " + contents +
                   " takes " + std::to_string(needed) + " bytes");
}

inline void check_flags(std::uint32_t flags, std::uint32_t known) {
  if ((flags & ~known) != 0) throw InputError("unknown flags " + std::to_string(flags & ~known));
}

/// The caller's `size`, which comes from this header or from a later one. A struct must have no
/// padding, since callers need not zero that and a later field could lie there.
template <class Struct>
std::size_t size_of(const Struct* theirs, const char* name) {
  static_assert(std::has_unique_object_representations_v<Struct>, "it has padding");
  constexpr std::size_t kLongest = 1024;
  std::size_t size = 0;
  std::memcpy(&size, given(theirs, name), sizeof size);
  if (size < sizeof(Struct) || size > kLongest) {
    throw InputError(std::string(name) + ".size must be sizeof(optimsm_" + name + "), which is " +
                     std::to_string(sizeof(Struct)) +
                     ": set it, or rebuild a program that has an earlier header");
  }
  return size;
}

/// Copies the caller's struct. Any fields that it has beyond ours must be zero.
template <class Struct>
Struct copy_in(const Struct* theirs, const char* name) {
  const std::span bytes(reinterpret_cast<const char*>(theirs), size_of(theirs, name));
  Struct ours{};
  std::memcpy(&ours, bytes.data(), sizeof ours);
  bool has_newer = std::ranges::any_of(bytes.subspan(sizeof ours), std::identity());
  if constexpr (requires { ours.reserved; }) has_newer |= ours.reserved != 0;
  if (has_newer) throw InputError(std::string(name) + " sets a field that this release lacks");
  return ours;
}

/// Fills the caller's struct, and leaves any fields that it has beyond ours.
template <class Struct>
void copy_out(Struct ours, Struct* theirs, const char* name) {
  ours.size = size_of(theirs, name);
  std::memcpy(theirs, &ours, sizeof ours);
}

/// What a call reports to: the caller's token, or else `own`. Throws if that is cancelled already.
inline Progress& progress_of(optimsm_cancel* cancel, Progress& own) {
  Progress& progress = cancel != nullptr ? *cancel : own;
  progress.advance(0);
  return progress;
}

}  // namespace optimsm::c_api
