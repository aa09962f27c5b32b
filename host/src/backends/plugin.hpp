#pragma once

#include <string>

namespace optimsm {

/// A plugin shares C++ types with the library, and may come from another build. Raise this with
/// every change to the layout or the virtual functions of a type that a plugin uses.
inline constexpr unsigned kPluginVersion = 7;

/// A shared library that a backend loads at run time. It stays loaded until the process ends.
class Plugin {
 public:
  /// Loads lib<name>.so from the first folder that has it: those of $OPTIMSM_PLUGIN_PATH, then
  /// plugins/ beside liboptimsm. Throws DeviceError with the reason, and `advice` on how to get it,
  /// if there is none or it is of another version.
  Plugin(const std::string& name, const std::string& advice);

  /// An extern "C" function. Throws DeviceError if the library lacks it.
  template <class Function>
  [[nodiscard]] Function* function(const char* symbol) const {
    return reinterpret_cast<Function*>(find(symbol));
  }

 private:
  [[nodiscard]] void* find(const char* symbol) const;

  std::string path_;
  void* handle_ = nullptr;
};

}  // namespace optimsm

/// Every plugin defines this, to return kPluginVersion.
extern "C" [[gnu::visibility("default")]] unsigned optimsm_plugin_version();
