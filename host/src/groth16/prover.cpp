#include "groth16/prover.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <future>
#include <set>
#include <system_error>
#include <utility>

#include "support/joined.hpp"
#include "support/scrub.hpp"

namespace optimsm::groth16 {
namespace {

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A scalar from the operating system's generator. Reducing twice its length leaves no bias to
/// find.
LimbBuffer random_scalar(const Group& group) {
  const std::size_t length = 2 * group.info().scalar_bytes();
  const Buffer<std::byte> drawn(length, Contents::kSecret);
  if (getentropy(drawn.span().data(), length) != 0) {
    throw std::system_error(errno, std::generic_category(), "no randomness to blind the proof");
  }
  Progress unwatched;
  const ScalarLayout layout{.bytes = static_cast<unsigned>(length), .reduce = true};
  return decode_scalars(group, {drawn.span(), length}, layout, {1, unwatched});
}

/// Calls fail(), and adds the warnings to its error.
void keeping(std::span<const std::string> warnings, const std::function<void()>& fail) {
  try {
    fail();
  } catch (const InputError& error) {
    throw InputError(error.what() + before_that(warnings));
  } catch (const DeviceError& error) {
    throw DeviceError(error.what() + before_that(warnings));
  }
}

Key checked(Key key) {
  key.check();
  return key;
}

}  // namespace

Prover::Prover(Key key, const EngineOptions& options, Progress& progress)
    : key_(checked(std::move(key))),
      threads_(options.threads),
      verifier_(key_.verifying_key(), threads_, progress),
      tables_(key_, options, progress),
      process_(getpid()) {
  key_.saved = {};  // closes the file
}

void Prover::check_length(std::uint64_t values) const {
  if (values == key_.a.size()) return;
  throw InputError("the witness has " + std::to_string(values) +
                   " values, and the key's circuit has " + std::to_string(key_.a.size()));
}

void Prover::check_witness(std::span<const Limb> witness, Progress& progress) const {
  const std::size_t limbs = key_.a.group->info().scalar_limbs;
  check_length(witness.size() / limbs);
  check_scalars(*key_.a.group, witness, {threads_, progress});
  if (bit_length(witness.first(limbs)) != 1) {
    throw InputError("the witness does not begin with the constant 1");
  }
}

std::span<const Limb> Prover::public_values(std::span<const Limb> witness) const {
  const std::size_t limbs = key_.a.group->info().scalar_limbs;
  return witness.subspan(limbs, key_.public_values() * limbs);
}

Proof Prover::prove(const Assignment& assignment, Progress& progress) {
  key_.check_quotient(assignment.h || assignment.rows);
  if (assignment.rows) check_rows(*assignment.rows, key_.h);
  return scrubbed([&] {
    check_witness(assignment.witness, progress);
    return compute(assignment, progress);
  });
}

// Devices begin with the witness while the CPU computes the quotient, and sum that while the CPU
// blinds and checks all that does not depend on it. With no devices, each stage has all the threads
// in its turn.
Proof Prover::compute(const Assignment& assignment, Progress& progress) {
  const SharedScalars witness(assignment.witness);
  Tasks tasks;
  for (const Set set : {kA, kB1, kB2, kC}) {
    const std::size_t limbs = tables_[set].bases().table.size() * key_.a.group->info().scalar_limbs;
    tasks[set] = {witness.values.last(limbs), 0, &witness};
  }
  for (const Set set : kSections) progress.expect(tables_[set].bases().table.size());
  std::array<Result, kSets> results;
  Sums sums;
  const auto run = [&](const std::vector<Set>& sets) {
    Turn turn;
    const double waited = seconds_of([&] { turn = turn_for(sets.front(), progress); });
    for (const Set set : sets) {
      results[set] = sum(set, tasks[set], progress);
      sums[set] = results[set].outcome.sum;
    }
    results[sets.front()].stage.seconds += waited;
  };
  const auto start = [&](const std::function<void()>& work) {
    return std::async(backend().traits.has_devices ? std::launch::async | std::launch::deferred
                                                   : std::launch::deferred,
                      [work] { scrubbed(work); });
  };
  const std::string_view cpu = reference_backend().name;
  const bool g2_is_apart = &tables_[kB2].backend() != &backend();
  std::optional<LimbBuffer> quotient;
  Proof proof;

  const std::shared_future<void> of_witness =
      start([&] { run(g2_is_apart ? std::vector{kA, kB1, kC} : std::vector{kA, kB1, kC, kB2}); });
  if (assignment.h) {
    tasks[kH] = {*assignment.h};
  } else {
    const double seconds = seconds_of([&] {
      const Workers workers{threads_, progress};
      quotient = assignment.rows ? quotient_of(*assignment.rows, key_.h, workers)
                                 : key_.circuit->quotient(witness.values, workers);
      tasks[kH] = {quotient->limbs};
    });
    proof.stages.push_back({"quotient", cpu, seconds});
  }
  std::future<void> of_quotient = start([&] {
    of_witness.get();
    run({kH});
  });
  if (g2_is_apart) run({kB2});
  of_witness.get();
  const double blinding = seconds_of([&] { proof.points = blinded(sums); });
  std::optional<pairing::Product> check;
  double verifying = seconds_of([&] { check = begin_check(proof.points, assignment, progress); });
  of_quotient.get();

  for (const Set set : kSections) {
    proof.stages.push_back(results[set].stage);
    for (const std::string& warning : results[set].outcome.warnings) {
      if (std::ranges::count(proof.warnings, warning) == 0) proof.warnings.push_back(warning);
    }
  }
  proof.points.c = key_.a.group->add(proof.points.c, sums[kH]);
  verifying += seconds_of([&] {
    if (passes(check, proof.points.c)) return;
    keeping(proof.warnings, [&] { blame(sums, tasks, assignment, progress); });
  });
  proof.stages.push_back({"blinding", cpu, blinding});
  proof.stages.push_back({"verifying", cpu, verifying});
  return proof;
}

Turn Prover::turn_for(Set set, Progress& progress) {
  // A fork() may have caught the turn taken. The child's engines refuse to use cards anyway.
  if (!tables_[set].backend().traits.keeps_scalars || getpid() != process_) return {};
  return take_turn(turn_, progress);
}

Prover::Result Prover::sum(Set set, const Task& task, Progress& progress) {
  Engine& engine = tables_[set];
  progress.retract(engine.bases().table.size());
  Outcome outcome;
  const double seconds = seconds_of([&] { outcome = engine.run({&task, 1}, progress).front(); });
  Stage stage{kSetNames[set], engine.backend().name, seconds, 0, outcome.clock_mhz};
  for (const CardCounters& card : outcome.cards) stage.cycles = std::max(stage.cycles, card.cycles);
  return {outcome, stage};
}

/// With r and s random, A = α + a + rδ and B = β + b + sδ. C = c + h + sA + rB - rsδ is the same as
/// c + h + sA + r(β + b) in G1.
ProofPoints Prover::blinded(const Sums& sums) const {
  const Group& g1 = *key_.a.group;
  const Group& g2 = *key_.b2.group;
  const LimbBuffer r = random_scalar(g1);
  const LimbBuffer s = random_scalar(g1);
  const Points& in_g1 = key_.fixed_g1;
  const Points& in_g2 = key_.fixed_g2;

  ProofPoints proof;
  proof.a = g1.add(g1.add(in_g1.sum(0), sums[kA]), g1.times(in_g1.sum(2), r.limbs));
  proof.b = g2.add(g2.add(in_g2.sum(0), sums[kB2]), g2.times(in_g2.sum(1), s.limbs));
  const Sum crossed =
      g1.add(g1.times(proof.a, s.limbs), g1.times(g1.add(in_g1.sum(1), sums[kB1]), r.limbs));
  proof.c = g1.add(sums[kC], crossed);
  return proof;
}

std::optional<pairing::Product> Prover::begin_check(const ProofPoints& proof,
                                                    const Assignment& assignment,
                                                    Progress& progress) {
  if (!key_.a.group->contains(proof.a) || !key_.b2.group->contains(proof.b)) return std::nullopt;
  return verifier_.without_c(proof.a, proof.b, public_values(assignment.witness),
                             assignment.committed, progress);
}

bool Prover::passes(const std::optional<pairing::Product>& begun, const Sum& c) const {
  return begun && key_.a.group->contains(c) && verifier_.holds(*begun, c);
}

void Prover::blame(Sums sums, const Tasks& tasks, const Assignment& assignment,
                   Progress& progress) {
  std::vector<Set> wrong;
  for (const Set set : kSections) {
    if (!tables_[set].backend().traits.has_devices) continue;
    const Points& points = tables_[set].bases().table.planes.front();
    Engine cpu(Bases::bare(points), reference_options(threads_), progress);
    const Sum right = cpu.run({&tasks[set], 1}, progress).front().sum;
    if (same_point(*points.group, sums[set], right)) continue;
    sums[set] = right;
    wrong.push_back(set);
  }
  const Group& g1 = *key_.a.group;
  const ProofPoints proof = blinded(sums);
  const Sum c = g1.add(proof.c, sums[kH]);
  const std::optional<pairing::Product> check = begin_check(proof, assignment, progress);
  if (!wrong.empty() && passes(check, c)) blame_devices(wrong, sums, tasks, progress);

  const std::string lead = "the proof does not verify: ";
  if (!check || !g1.contains(c)) {
    throw InputError(lead + key_.name + " is damaged, and has a point outside the subgroup");
  }
  const pairing::Lines beta(g1.curve(), key_.fixed_g2.sum(0));
  const pairing::Lines delta(g1.curve(), key_.fixed_g2.sum(1));
  const pairing::Product crossed(
      g1.curve(), {{key_.fixed_g1.sum(1), delta}, {g1.negated(key_.fixed_g1.sum(2)), beta}});
  if (!crossed.is_one()) {
    throw InputError(lead + key_.name +
                     " is damaged, and has another beta or delta in G1 than in G2");
  }
  throw InputError(lead + assignment.name + " does not satisfy the circuit of " + key_.name +
                   ", or is for another build of it, or the key is damaged");
}

void Prover::blame_devices(std::span<const Set> wrong, const Sums& right, const Tasks& tasks,
                           Progress& progress) {
  std::vector<std::string> sections;
  std::set<std::string> suspects;
  std::set<std::string> culprits;
  for (const Set set : wrong) {
    sections.emplace_back(kSetNames[set]);
    suspects.insert(tables_.devices(set).begin(), tables_.devices(set).end());
    const std::vector retired = tables_[set].retire_wrong_devices(tasks[set], right[set], progress);
    culprits.insert(retired.begin(), retired.end());
  }
  throw DeviceError((culprits.empty() ? joined(suspects, " or ") : joined(culprits, " and ")) +
                    " gave a wrong sum for " + joined(sections, ", ") +
                    ": the proof does not verify, and with the CPU's sums it does");
}

}  // namespace optimsm::groth16
