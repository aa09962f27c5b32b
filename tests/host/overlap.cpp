// Runs a batch of four MSMs on a simulated card. For each upload it prints what goes up
// and how many jobs are under way, or that it wipes the buffer. It also prints what is freed.

#include <algorithm>
#include <iostream>

#include "problem.hpp"
#include "watched_card.hpp"

namespace optimsm::fpga {
namespace {

const char* name_of(Port port) {
  return port == kScalarPort ? "scalars" : port == kResultPort ? "results" : "table";
}

void run_batch() {
  Watcher watcher;
  watcher.on_free = [](Port port) { std::cout << name_of(port) << " freed\n"; };
  watcher.on_upload = [&](Port port, std::span<const std::byte> whole, std::size_t bytes) {
    const bool wipes = bytes == whole.size() && std::ranges::all_of(whole, [](std::byte byte) {
                         return byte == std::byte{0};
                       });
    std::cout << name_of(port) << ' ' << (wipes ? "wiped" : std::to_string(watcher.under_way))
              << '\n';
  };
  CardDevice device = watched_device(watcher);
  const Problem problem(find_group("bn254"), 300);
  Progress progress;
  std::unique_ptr<Resident> key = load_key(device, problem.bases(), {}, {1, progress});

  std::cout << "begin\n";
  key->compute(std::vector(4, problem.task(0, problem.size())), {1, progress});
  std::cout << "end\n";
  key.reset();
  std::cout << "closed\n";
}

}  // namespace
}  // namespace optimsm::fpga

int main() try { optimsm::fpga::run_batch(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
