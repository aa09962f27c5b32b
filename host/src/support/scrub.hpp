#pragma once

#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace optimsm {

/// Calls work(), then zeroes the stack that it ran on and the registers, also if it throws. A
/// thread's stack outlives the thread, since the C library keeps it for the next one.
///
/// Every thread that handles scalars does so inside this. It takes a few microseconds. A call
/// inside another leaves the wiping to that one.
void scrubbed(const std::function<void()>& work);

/// The same for work that has a result, which is then the caller's to wipe.
template <class Work, class Result = std::invoke_result_t<const Work&>>
  requires(!std::is_void_v<Result>)
Result scrubbed(const Work& work) {
  std::optional<Result> result;
  scrubbed([&] { result.emplace(work()); });
  return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): or work() has thrown
}

}  // namespace optimsm
