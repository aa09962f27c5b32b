// Makes a child of fork() forget its parent's cards, so that it can exit.
//
// XRT 2.13 keeps a thread for each card that was ever opened in a static std::map, and its exit
// handler stops them all. A child has the map and not the threads, so it would crash or hang there.
// An exit handler cannot be withdrawn, and to leave by _exit() ahead of it would lose every handler
// that the program registered earlier. XRT does not export the map either, so it is found by its
// shape: a child empties each static map of XRT's that was empty when this plugin was loaded.

#include <link.h>
#include <pthread.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "support/divide_up.hpp"

namespace optimsm::fpga {
namespace {

/// The head of a std::map in libstdc++'s ABI: a colour, the root, the first node, the last node and
/// the size. It owns nothing while it is empty, so putting that state back can only leak.
using MapHead = std::array<std::uintptr_t, 5>;

MapHead empty_head(std::uintptr_t address) { return {0, 0, address, address, 0}; }

// NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
void* memory_at(std::uintptr_t address) { return reinterpret_cast<void*>(address); }

/// Never freed, since an exit handler may fork.
constinit const std::vector<std::uintptr_t>* xrt_maps = nullptr;

int add_empty_maps(dl_phdr_info* library, std::size_t /*size*/, void* addresses) {
  const std::string_view path = library->dlpi_name;
  if (path.find("/libxrt_coreutil.so") == std::string_view::npos) return 0;
  constexpr std::size_t kStep = alignof(MapHead);
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    // A map that a constructor sets up is in the part that the file does not fill.
    const std::uintptr_t begin = library->dlpi_addr + segment.p_vaddr;
    for (std::uintptr_t at = divide_up(begin + segment.p_filesz, kStep) * kStep;
         at + sizeof(MapHead) <= begin + segment.p_memsz; at += kStep) {
      if (std::memcmp(memory_at(at), empty_head(at).data(), sizeof(MapHead)) != 0) continue;
      static_cast<std::vector<std::uintptr_t>*>(addresses)->push_back(at);
    }
  }
  return 1;
}

void empty_the_maps() {
  for (const std::uintptr_t at : *xrt_maps) {
    std::memcpy(memory_at(at), empty_head(at).data(), sizeof(MapHead));
  }
}

[[gnu::constructor]] void prepare_for_fork() {
  auto* addresses = new std::vector<std::uintptr_t>;
  dl_iterate_phdr(add_empty_maps, addresses);
  xrt_maps = addresses;
  pthread_atfork(nullptr, nullptr, empty_the_maps);
}

}  // namespace
}  // namespace optimsm::fpga
