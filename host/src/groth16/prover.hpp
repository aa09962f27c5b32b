#pragma once

#include <sys/types.h>

#include <array>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "groth16/quotient.hpp"
#include "groth16/tables.hpp"
#include "groth16/verifier.hpp"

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
  ProofPoints points;
  std::vector<Stage> stages;
  std::vector<std::string> warnings;
};

/// What to prove. It has `h` or `rows` exactly if the key has no circuit.
struct Assignment {
  std::span<const Limb> witness;
  std::optional<std::span<const Limb>> h{};  // the quotient
  std::optional<Rows> rows{};                // to compute the quotient from
  Sum committed{};                   // what a verifier adds to the sum of the public values' points
  std::string name = "the witness";  // for messages
};

/// A key whose five sets of bases are resident on a backend. Any threads may call it at once, and
/// then take turns only for the sums.
class Prover {
 public:
  Prover(Key key, const EngineOptions& options, Progress& progress);

  /// A proof that has been verified, since an invalid one would tell of the witness. Throws
  /// InputError if the witness or the key gives none, and DeviceError if only the CPU's sums do.
  /// A device that repeats its wrong sum is then retired, so that the next proof does without it.
  Proof prove(const Assignment& assignment, Progress& progress);

  /// Throws InputError unless a witness has so many values.
  void check_length(std::uint64_t values) const;

  /// Throws InputError for a wrong length, a value that is not below r, or a first value but 1.
  void check_witness(std::span<const Limb> witness, Progress& progress) const;

  [[nodiscard]] std::span<const Limb> public_values(std::span<const Limb> witness) const;

  [[nodiscard]] unsigned threads() const { return threads_; }
  [[nodiscard]] const Key& key() const { return key_; }
  [[nodiscard]] const Tables& tables() const { return tables_; }
  [[nodiscard]] const BackendType& backend() const { return tables_[kA].backend(); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return tables_.warnings(); }

 private:
  using Sums = std::array<Sum, kSets>;
  using Tasks = std::array<Task, kSets>;

  struct Result {
    Outcome outcome;
    Stage stage;
  };

  Proof compute(const Assignment& assignment, Progress& progress);

  /// Keeps other proofs off the set's devices, if their scalars would displace a witness there.
  [[nodiscard]] Turn turn_for(Set set, Progress& progress);

  Result sum(Set set, const Task& task, Progress& progress);

  /// A, B, and C but for the sum h, which is not read.
  [[nodiscard]] ProofPoints blinded(const Sums& sums) const;

  /// The part of the check that does not read C. Nothing if A or B is outside its subgroup.
  std::optional<pairing::Product> begin_check(const ProofPoints& proof,
                                              const Assignment& assignment, Progress& progress);

  [[nodiscard]] bool passes(const std::optional<pairing::Product>& begun, const Sum& c) const;

  /// Finds out why these sums gave an invalid proof.
  [[noreturn]] void blame(Sums sums, const Tasks& tasks, const Assignment& assignment,
                          Progress& progress);

  /// Finds out which devices gave other sums than these for the `wrong` sets.
  [[noreturn]] void blame_devices(std::span<const Set> wrong, const Sums& right, const Tasks& tasks,
                                  Progress& progress);

  Key key_;
  unsigned threads_;
  Verifier verifier_;
  Tables tables_;
  pid_t process_;
  std::timed_mutex turn_;
};

}  // namespace optimsm::groth16
