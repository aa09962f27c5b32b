#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

#include "field/limbs.hpp"
#include "support/errors.hpp"
#include "support/joined.hpp"

// The instruction sets that there is vector code for. The header of each one's name defines its
// Unit. A processor's features count only if the operating system saves the registers.

namespace optimsm {

/// The values of OPTIMSM_VECTOR_CODE, the narrowest first.
inline constexpr std::array<std::string_view, 4> kVectorCodes{"scalar", "avx2", "avx512f",
                                                              "avx512ifma"};

/// Those up to the one that OPTIMSM_VECTOR_CODE names. Throws InputError if it names none.
inline std::span<const std::string_view> allowed_vector_codes() {
  const char* widest = std::getenv("OPTIMSM_VECTOR_CODE");
  if (widest == nullptr || *widest == '\0') return kVectorCodes;
  const auto* last = std::ranges::find(kVectorCodes, std::string_view(widest));
  if (last == kVectorCodes.end()) {
    throw InputError("OPTIMSM_VECTOR_CODE is '" + std::string(widest) + "': choose from " +
                     joined(kVectorCodes, ", "));
  }
  return {kVectorCodes.begin(), last + 1};
}

#ifdef OPTIMSM_X86_64
struct Avx2 {
  struct Unit;
  static constexpr std::string_view kName = "avx2";
  static bool present() { return __builtin_cpu_supports("avx2"); }
};

struct Avx512f {
  struct Unit;
  static constexpr std::string_view kName = "avx512f";
  static bool present() { return __builtin_cpu_supports("avx512f"); }
};

struct Avx512ifma {
  struct Unit;
  static constexpr std::string_view kName = "avx512ifma";
  static bool present() { return Avx512f::present() && __builtin_cpu_supports("avx512ifma"); }
};

/// Whether OPTIMSM_VECTOR_CODE allows the instruction set, and the processor has it.
template <class Set>
bool is_usable() {
  return std::ranges::count(allowed_vector_codes(), Set::kName) > 0 && Set::present();
}
#endif

}  // namespace optimsm
