#include "groth16/prover.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <future>
#include <system_error>
#include <utility>

#include "engine/encodings.hpp"

namespace optimsm::groth16 {
namespace {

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

/// What G2 runs with, when the options are for devices that have only G1.
EngineOptions beside_cards(const EngineOptions& options) {
  EngineOptions own;
  own.backend = options.backend == "auto" ? "auto" : reference_backend().name;
  own.threads = options.threads;
  own.memory = options.memory;
  own.precompute = options.precompute;
  own.verify = options.verify;
  return own;
}

}  // namespace

Prover::Prover(Key key, EngineOptions options, Progress& progress)
    : key_(std::move(key)), threads_(options.threads) {
  key_.check();
  check_options(options);
  // This keeps the devices open between one engine and the next.
  const OpenBackend opened =
      open_backend(options.backend, *key_.a.group, options, options.window, progress);
  warnings_ = opened.devices.warnings;
  const EngineOptions g2_options = beside_cards(options);
  const std::uint64_t free = FanOut(opened, *key_.a.group, threads_).limits(progress).memory;
  options.backend = opened.type->name;
  if (opened.type->traits.has_g2) {
    load(options, free, std::array{kH, kB2, kA, kB1, kC}, progress);
    return;
  }
  load(options, free, std::array{kH, kA, kB1, kC}, progress);
  engines_[kB2] = std::make_unique<Engine>(Bases::bare(key_.b2), g2_options, progress);
  const std::vector<std::string>& more = engines_[kB2]->warnings();
  warnings_.insert(warnings_.end(), more.begin(), more.end());
}

const Points& Prover::points(Set set) const {
  return *std::array{&key_.h, &key_.b2, &key_.a, &key_.b1, &key_.c}[set];
}

void Prover::load(EngineOptions options, std::uint64_t free, std::span<const Set> sets,
                  Progress& progress) {
  // A small set is not held to less than a few chunks' worth.
  const auto weight = [&](Set set) {
    constexpr std::uint64_t kLeastPoints = 4096;
    return std::max(points(set).size(), kLeastPoints) * points(set).group->info().point_bytes();
  };
  std::uint64_t waiting = 0;
  for (const Set set : sets) waiting += weight(set);
  const bool has_budget = options.memory && *options.memory < free;
  std::uint64_t left = has_budget ? *options.memory : free;
  for (const Set set : sets) {
    options.memory = low(DoubleLimb{left} * weight(set) / waiting);
    try {
      engines_[set] = std::make_unique<Engine>(Bases::bare(points(set)), options, progress);
    } catch (const TooLittleMemory& error) {
      const std::string shared = " is shared by " + std::to_string(sets.size()) + " tables";
      if (has_budget) {
        throw InputError("the memory budget" + shared + ", and for one of them " + error.what());
      }
      throw NoRoom("the free memory of " + std::to_string(free) + " bytes" + shared +
                   ", and one of them needs at least " + std::to_string(error.least) +
                   "; close another engine or prover, or give it a smaller memory budget");
    }
    left -= engines_[set]->plan().held_bytes();
    waiting -= weight(set);
  }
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

Proof Prover::prove(std::span<const Limb> witness, std::optional<std::span<const Limb>> h,
                    Progress& progress) {
  check_witness(witness, progress);
  if (h.has_value() == (key_.circuit != nullptr)) {
    throw InputError("h must be given for a key from memory, and not for a zkey");
  }
  for (const std::unique_ptr<Engine>& engine : engines_)
    progress.expect(engine->bases().table.size());
  std::array<Result, kSets> results;
  std::optional<LimbBuffer> quotient;
  std::vector<Stage> stages;

  // Devices work while the CPU does. With none, each stage has all the threads in its turn.
  const std::launch when = backend().traits.has_devices ? std::launch::async | std::launch::deferred
                                                        : std::launch::deferred;
  std::future<void> of_witness = std::async(when, [&] {
    results[kA] = sum(kA, witness, progress);
    results[kB1] = sum(kB1, witness, progress);
    const std::size_t limbs = key_.c.size() * key_.c.group->info().scalar_limbs;
    results[kC] = sum(kC, witness.last(limbs), progress);
  });
  if (!h) {
    const Stopwatch watch;
    h = quotient.emplace(key_.circuit->quotient(witness, {threads_, progress})).limbs;
    stages.push_back({"quotient", reference_backend().name, watch.seconds()});
  }
  std::future<void> of_quotient = std::async(when, [&] {
    of_witness.get();
    results[kH] = sum(kH, *h, progress);
  });
  results[kB2] = sum(kB2, witness, progress);
  of_quotient.get();

  const Stopwatch watch;
  Proof proof = blinded(results);
  proof.stages = std::move(stages);
  for (const Set set : {kA, kB1, kB2, kC, kH}) {
    proof.stages.push_back(results[set].stage);
    for (const std::string& warning : results[set].outcome.warnings) {
      if (std::ranges::count(proof.warnings, warning) == 0) proof.warnings.push_back(warning);
    }
  }
  proof.stages.push_back({"blinding", reference_backend().name, watch.seconds()});
  return proof;
}

Prover::Result Prover::sum(Set set, std::span<const Limb> scalars, Progress& progress) {
  constexpr std::array<std::string_view, kSets> kNames{"h", "b2", "a", "b1", "c"};
  Engine& engine = *engines_[set];
  const Stopwatch watch;
  progress.retract(engine.bases().table.size());
  const Outcome outcome = engine.run(std::array{Task{scalars}}, progress).front();
  Stage stage{kNames[set], engine.backend().name, watch.seconds(), 0, outcome.clock_mhz};
  for (const CardCounters& card : outcome.cards) stage.cycles = std::max(stage.cycles, card.cycles);
  return {outcome, stage};
}

/// With r and s random, A = α + a + rδ and B = β + b + sδ. C = c + h + sA + rB - rsδ is the same as
/// c + h + sA + r(β + b) in G1.
Proof Prover::blinded(const std::array<Result, kSets>& results) const {
  const Group& g1 = *key_.a.group;
  const Group& g2 = *key_.b2.group;
  const LimbBuffer r = random_scalar(g1);
  const LimbBuffer s = random_scalar(g1);
  const auto bare = [&](Set set) { return results[set].outcome.sum; };
  const auto in_g1 = [&](std::size_t i) { return g1.from_affine(key_.fixed_g1.at(i)); };
  const auto in_g2 = [&](std::size_t i) { return g2.from_affine(key_.fixed_g2.at(i)); };

  Proof proof;
  proof.a = g1.add(g1.add(in_g1(0), bare(kA)), g1.times(in_g1(2), r.limbs));
  proof.b = g2.add(g2.add(in_g2(0), bare(kB2)), g2.times(in_g2(1), s.limbs));
  const Sum crossed =
      g1.add(g1.times(proof.a, s.limbs), g1.times(g1.add(in_g1(1), bare(kB1)), r.limbs));
  proof.c = g1.add(g1.add(bare(kC), bare(kH)), crossed);
  return proof;
}

}  // namespace optimsm::groth16
