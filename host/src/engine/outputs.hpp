// What an output may replace. docs/cli.md has the rules.

#pragma once

#include <cstdint>
#include <string>

namespace optimsm {

/// What is about to be written. It may replace an earlier output of its kind.
struct Output {
  enum class Kind : std::uint8_t {
    kTable,
    kSavedKey,  // which may replace a table too
    kProof,     // or its public values
    kOther,
    kRecognised,  // the caller has found the file to be such an earlier output
  };

  Kind kind;
  std::uint64_t public_values = 0;  // of a proof
};

/// Throws InputError, which ends with `advice`, if the file at `path` is read-only, or its start
/// shows that it may be a key, a setup or a witness.
void check_replaceable(const std::string& path, Output output, const std::string& advice);

}  // namespace optimsm
