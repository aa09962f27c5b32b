#include "faults.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>

#include "support/errors.hpp"

namespace optimsm::sim {
namespace {

/// In the order of FaultKind.
constexpr std::array<std::string_view, 24> kNames = {
    "hang",      "dead",        "error",      "flip",      "zero",        "stale",
    "swap",      "scalar",      "table",      "no-memory", "no-transfer", "busy",
    "locked",    "no-load",     "digit",      "half",      "lane",        "late-sign",
    "late-half", "late-bucket", "sum-bucket", "full",      "lost",        "repeated",
};

}  // namespace

std::vector<Fault> faults_of(unsigned card) {
  const char* variable = std::getenv("OPTIMSM_VIRTUAL_FAULTS");
  std::istringstream entries(variable != nullptr ? variable : "");
  std::vector<Fault> faults;
  for (std::string entry; std::getline(entries, entry, ',');) {
    std::string spaced = entry;
    std::ranges::replace(spaced, ':', ' ');
    std::istringstream fields(spaced);
    unsigned target = 0;
    std::string name;
    Fault fault;
    fields >> target >> name;
    if (!fields.eof()) fields >> fault.after_jobs;
    if (!fields.eof()) fields >> fault.bit;
    const auto* const found = std::ranges::find(kNames, name);
    if (fields.fail() || !fields.eof() || found == kNames.end()) {
      throw InputError("OPTIMSM_VIRTUAL_FAULTS has no fault '" + entry + "'");
    }
    fault.kind = static_cast<FaultKind>(found - kNames.begin());
    if (target == card) faults.push_back(fault);
  }
  return faults;
}

}  // namespace optimsm::sim
