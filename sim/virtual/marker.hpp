#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace optimsm::sim {

/// All that a card keeps from one process to the next: a file in $OPTIMSM_VIRTUAL_STATE, which is
/// there while the card has commands or is locked. A process that dies then leaves it behind.
/// The file holds the number of jobs that had ended when it was made.
class Marker {
 public:
  explicit Marker(unsigned card) {
    const char* folder = std::getenv("OPTIMSM_VIRTUAL_STATE");
    if (folder == nullptr || *folder == '\0') return;
    path_ = std::filesystem::path(folder) / ("card-" + std::to_string(card));
    set_ = std::filesystem::exists(path_);
  }

  [[nodiscard]] bool is_set() const { return set_; }

  void set(bool wanted, unsigned ended_jobs) {
    if (path_.empty() || wanted == set_) return;
    if (wanted) {
      std::ofstream(path_) << ended_jobs;
    } else {
      std::filesystem::remove(path_);
    }
    set_ = wanted;
  }

 private:
  std::filesystem::path path_;
  bool set_ = false;
};

}  // namespace optimsm::sim
