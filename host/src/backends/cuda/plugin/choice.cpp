#include "choice.hpp"

#include <cstdlib>
#include <map>
#include <sstream>
#include <string>

#include "support/errors.hpp"

namespace optimsm::gpu {

Choice choose_kernels(bool fixed_work) {
  Choice choice{.fixed_work = fixed_work};
  const std::map<std::string, bool*> flags{{"pairs", &choice.pairs},
                                           {"scatter", &choice.scatter},
                                           {"spill", &choice.spill},
                                           {"tensor", &choice.tensor}};
  const char* listed = std::getenv("OPTIMSM_CUDA_KERNELS");
  std::istringstream names(listed != nullptr ? listed : "");
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (!flags.contains(name)) {
      throw InputError("OPTIMSM_CUDA_KERNELS has the unknown name '" + name +
                       "': choose from scatter, pairs, tensor and spill");
    }
    *flags.at(name) = true;
  }
  return choice;
}

}  // namespace optimsm::gpu
