#include "groth16/prover.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <future>
#include <set>
#include <system_error>
#include <utility>

#include "pairing/pairing.hpp"
#include "support/joined.hpp"
#include "support/scrub.hpp"

namespace optimsm::groth16 {
namespace {

constexpr std::array kInStages{kA, kB1, kB2, kC, kH};

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// From the operating system. It is reduced from twice its length, which leaves no bias to find.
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

Key checked(Key key) {
  key.check();
  return key;
}

}  // namespace

Prover::Prover(Key key, const EngineOptions& options, Progress& progress)
    : key_(checked(std::move(key))),
      threads_(options.threads),
      verifier_(key_.verifying_key(), threads_, progress),
      tables_(key_, options, progress) {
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
  key_.check_quotient(assignment.h.has_value());
  return scrubbed([&] {
    check_witness(assignment.witness, progress);
    return compute(assignment, progress);
  });
}

Proof Prover::compute(const Assignment& assignment, Progress& progress) {
  const std::span witness = assignment.witness;
  Scalars scalars;
  scalars.fill(witness);
  scalars[kC] = witness.last(key_.c.size() * key_.c.group->info().scalar_limbs);
  for (const Set set : kInStages) progress.expect(tables_[set].bases().table.size());
  std::array<Result, kSets> results;
  const auto run = [&](Set set) { results[set] = sum(set, scalars[set], progress); };
  std::optional<LimbBuffer> quotient;
  Proof proof;
  const auto on_cpu = [&](std::string_view stage, const auto& work) {
    const Stopwatch watch;
    work();
    proof.stages.push_back({stage, reference_backend().name, watch.seconds()});
  };

  // Devices work while the CPU does. With none, each stage has all the threads in its turn.
  const auto start = [&](const std::function<void()>& work) {
    return std::async(backend().traits.has_devices ? std::launch::async | std::launch::deferred
                                                   : std::launch::deferred,
                      [work] { scrubbed(work); });
  };
  const bool g2_is_apart = &tables_[kB2].backend() != &backend();
  std::future<void> of_witness = start([&] {
    for (const Set set : {kA, kB1, kC}) run(set);
    if (!g2_is_apart) run(kB2);
  });
  if (assignment.h) {
    scalars[kH] = *assignment.h;
  } else {
    on_cpu("quotient", [&] {
      scalars[kH] = quotient.emplace(key_.circuit->quotient(witness, {threads_, progress})).limbs;
    });
  }
  std::future<void> of_quotient = start([&] {
    of_witness.get();
    run(kH);
  });
  if (g2_is_apart) run(kB2);
  of_quotient.get();

  Sums sums;
  for (const Set set : kInStages) {
    sums[set] = results[set].outcome.sum;
    proof.stages.push_back(results[set].stage);
    for (const std::string& warning : results[set].outcome.warnings) {
      if (std::ranges::count(proof.warnings, warning) == 0) proof.warnings.push_back(warning);
    }
  }
  on_cpu("blinding", [&] { proof.points = blinded(sums); });
  on_cpu("verifying", [&] {
    if (!verifies(proof.points, witness, progress)) blame(sums, scalars, assignment.name, progress);
  });
  return proof;
}

Prover::Result Prover::sum(Set set, std::span<const Limb> scalars, Progress& progress) {
  Engine& engine = tables_[set];
  const Stopwatch watch;
  progress.retract(engine.bases().table.size());
  const Outcome outcome = engine.run(std::array{Task{scalars}}, progress).front();
  Stage stage{kSetNames[set], engine.backend().name, watch.seconds(), 0, outcome.clock_mhz};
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
  proof.c = g1.add(g1.add(sums[kC], sums[kH]), crossed);
  return proof;
}

bool Prover::in_subgroups(const ProofPoints& proof) const {
  const Group& g1 = *key_.a.group;
  return g1.contains(proof.a) && key_.b2.group->contains(proof.b) && g1.contains(proof.c);
}

bool Prover::verifies(const ProofPoints& proof, std::span<const Limb> witness, Progress& progress) {
  return in_subgroups(proof) && verifier_.holds(proof, public_values(witness), progress);
}

void Prover::blame(Sums sums, const Scalars& scalars, const std::string& witness_name,
                   Progress& progress) {
  std::vector<std::string> faults;
  std::set<std::string> suspects;
  for (const Set set : kInStages) {
    if (!tables_[set].backend().traits.has_devices) continue;
    const Points& points = tables_[set].bases().table.planes.front();
    Engine cpu(Bases::bare(points), reference_options(threads_), progress);
    const Sum right = cpu.run(std::array{Task{scalars[set]}}, progress).front().sum;
    if (same_point(*points.group, sums[set], right)) continue;
    sums[set] = right;
    faults.emplace_back(kSetNames[set]);
    suspects.insert(tables_.devices(set).begin(), tables_.devices(set).end());
  }
  const ProofPoints proof = blinded(sums);
  if (!faults.empty() && verifies(proof, scalars[kA], progress)) {
    throw DeviceError(joined(suspects, " or ") + " gave a wrong sum for " + joined(faults, ", ") +
                      ": the proof does not verify, and with the CPU's sums it does");
  }

  const std::string lead = "the proof does not verify: ";
  if (!in_subgroups(proof)) {
    throw InputError(lead + key_.name + " is damaged, and has a point outside the subgroup");
  }
  const Group& g1 = *key_.a.group;
  const std::array<pairing::Pair, 2> crossed{{
      {key_.fixed_g1.sum(1), key_.fixed_g2.sum(1)},
      {g1.negated(key_.fixed_g1.sum(2)), key_.fixed_g2.sum(0)},
  }};
  if (!pairing::product_is_one(g1.curve(), crossed)) {
    throw InputError(lead + key_.name +
                     " is damaged, and has another beta or delta in G1 than in G2");
  }
  throw InputError(lead + witness_name + " does not satisfy the circuit of " + key_.name +
                   ", or is for another build of it, or the key is damaged");
}

}  // namespace optimsm::groth16
