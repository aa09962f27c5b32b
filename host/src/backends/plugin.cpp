#include "backends/plugin.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

#include "support/errors.hpp"
#include "support/joined.hpp"

namespace optimsm {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> folders() {
  std::vector<fs::path> result;
  if (const char* variable = std::getenv("OPTIMSM_PLUGIN_PATH")) {
    std::istringstream list(variable);
    for (std::string folder; std::getline(list, folder, ':');) {
      if (!folder.empty()) result.emplace_back(folder);
    }
  }
  if (Dl_info library{}; dladdr(reinterpret_cast<void*>(&folders), &library) != 0) {
    result.push_back(fs::path(library.dli_fname).parent_path() / "plugins");
  }
  return result;
}

}  // namespace

Plugin::Plugin(const std::string& name, const std::string& advice) {
  const std::string file = "lib" + name + ".so";
  const auto advised = [&](const std::string& cause) { return NoDevice(cause + "; " + advice); };
  const std::vector<fs::path> searched = folders();
  for (const fs::path& folder : searched) {
    path_ = folder / file;
    if (std::error_code ignored; fs::exists(path_, ignored)) {
      handle_ = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ == nullptr) throw advised("cannot load " + file + ": " + dlerror());
      const unsigned found = function<decltype(optimsm_plugin_version)>("optimsm_plugin_version")();
      if (found == kPluginVersion) return;
      throw DeviceError(path_ + " is from another build of optimsm: it is a plugin of version " +
                        std::to_string(found) + ", and this library takes version " +
                        std::to_string(kPluginVersion) + "; " + advice);
    }
  }
  throw advised("there is no " + file + " in " + joined(searched, " or "));
}

void* Plugin::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr) throw DeviceError(path_ + " has no function " + symbol + ": rebuild it");
  return address;
}

}  // namespace optimsm
