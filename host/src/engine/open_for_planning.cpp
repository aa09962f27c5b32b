#include "engine/open_for_planning.hpp"

#include <memory>
#include <stdexcept>
#include <utility>

namespace optimsm {
namespace {

class ModelledDevice final : public Device {
 public:
  ModelledDevice(const BackendType& type, std::string profile)
      : Device({.name = "a modelled " + std::string(type.traits.device)}),
        type_(type),
        profile_(std::move(profile)) {}

  std::unique_ptr<CostModel> cost_model(const Group& group) override {
    return type_.model(group, profile_);
  }

  std::unique_ptr<Resident> load(const Table& /*table*/, const Plan& /*plan*/,
                                 const Share& /*share*/, Workers /*workers*/) override {
    throw std::logic_error("a modelled device was given a table");
  }

 private:
  const BackendType& type_;
  std::string profile_;
};

}  // namespace

OpenBackend open_for_planning(const Group& group, const EngineOptions& options,
                              Progress& progress) {
  check_options(options);
  const BackendType* named = options.backend == "auto" ? nullptr : &find_backend(options.backend);
  if (named == nullptr || named->model == nullptr) {
    return open_backend(options.backend, group, options, options.window, progress);
  }
  // A group that has no model is refused here, or each stand-in would report it as its own failure.
  named->model(group, options.profile);
  OpenBackend opened{named, {}};
  while (opened.devices.open.size() < options.devices()) {
    opened.devices.open.push_back(std::make_shared<ModelledDevice>(*named, options.profile));
  }
  return opened;
}

}  // namespace optimsm
