#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "groth16/key.hpp"

namespace optimsm::groth16 {

/// One part of the work on a proof. Stages on different devices overlap.
struct Stage {
  std::string_view name;
  std::string_view backend;
  double seconds = 0;
  std::uint64_t cycles = 0;  // of the slowest card, if it ran on cards
  double clock_mhz = 0;
};

struct Proof {
  Sum a, b, c;
  std::vector<Stage> stages;
  std::vector<std::string> warnings;
};

/// A key whose five sets of bases are resident on a backend. Any threads may call it at once.
class Prover {
 public:
  /// The sets share the devices' memory, or the options' budget, in proportion to their sizes. If
  /// the backend has only G1, G2 goes to the CPU, or under `auto` to the next backend.
  Prover(Key key, EngineOptions options, Progress& progress);

  /// `h` is the quotient, which is given exactly if the key has no circuit. Throws InputError for
  /// a witness that cannot be this key's. One that merely fails a constraint gives a false proof.
  Proof prove(std::span<const Limb> witness, std::optional<std::span<const Limb>> h,
              Progress& progress);

  /// Throws InputError unless a witness has so many values.
  void check_length(std::uint64_t values) const;

  /// Also if a value is not below r, or the first is not 1.
  void check_witness(std::span<const Limb> witness, Progress& progress) const;

  [[nodiscard]] unsigned threads() const { return threads_; }
  [[nodiscard]] const Key& key() const { return key_; }
  [[nodiscard]] const BackendType& backend() const { return engines_[kA]->backend(); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  /// In the order of loading: h has the widest scalars, and so gains most from its table.
  enum Set : std::uint8_t { kH, kB2, kA, kB1, kC, kSets };

  struct Result {
    Outcome outcome;
    Stage stage;
  };

  [[nodiscard]] const Points& points(Set set) const;
  void load(EngineOptions options, std::uint64_t free, std::span<const Set> sets,
            Progress& progress);
  Result sum(Set set, std::span<const Limb> scalars, Progress& progress);
  [[nodiscard]] Proof blinded(const std::array<Result, kSets>& results) const;

  Key key_;
  unsigned threads_;
  std::array<std::unique_ptr<Engine>, kSets> engines_;
  std::vector<std::string> warnings_;
};

}  // namespace optimsm::groth16
