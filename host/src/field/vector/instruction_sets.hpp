#pragma once

#include <string_view>

// The instruction sets that there is vector code for. The header of each one's name defines its
// Unit. A processor's features count only if the operating system saves the registers.

namespace optimsm {

struct Avx2 {
  struct Unit;
  static constexpr std::string_view kName = "avx2";
  static bool present() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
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

}  // namespace optimsm
