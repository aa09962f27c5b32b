// A prover on watched cards, for test_prover_on_cards.py.
//
//   prover_on_cards SCENE CARDS SPLIT ZKEY WTNS...
//
// It proves each witness, and prints a line of JSON for each: the proof, its public values and its
// warnings, or else the error. A last line has the bytes of each upload of scalars, card by card.

#include <atomic>
#include <deque>
#include <future>
#include <iostream>
#include <thread>

#include "backends/shared_devices.hpp"
#include "groth16/documents.hpp"
#include "groth16/readers.hpp"
#include "problem.hpp"
#include "support/joined.hpp"
#include "watched_card.hpp"

namespace optimsm::fpga {
namespace {

using groth16::Prover;

/// Stands where the backend `sim` looks for the card that this process has open.
struct OpenCard {
  explicit OpenCard(unsigned id)
      : device(shared_device(std::string(kWatchedPlugin) + ":" + std::to_string(id) + ":", [&] {
          return std::make_unique<CardDevice>(id, watched_card(watcher, id), watched_design());
        })) {
    watcher.on_upload = [this](Port port, auto, std::size_t bytes) {
      if (port == kScalarPort) uploads.push_back(std::to_string(bytes));
    };
  }

  std::vector<std::string> uploads;
  Watcher watcher;
  std::shared_ptr<Device> device;
};

std::string line_of(Prover& prover, std::span<const Limb> witness, Progress& progress) try {
  const groth16::Proof proof = prover.prove({witness}, progress);
  check(progress.done() == progress.total() || !proof.warnings.empty());
  const groth16::Documents documents =
      groth16::to_json(prover.key(), proof.points, prover.public_values(witness));
  std::string line = R"({"proof": )" + documents.proof + R"(, "public": )" +
                     documents.public_values + R"(, "warnings": ")" + joined(proof.warnings, "; ");
  std::erase(line, '\n');
  return line + "\"}\n";
} catch (const std::runtime_error& error) {
  return R"({"error": ")" + std::string(error.what()) + "\"}\n";
}

/// Every witness lies at the same address.
void one_after_another(Prover& prover, std::span<const LimbBuffer> witnesses) {
  std::vector<Limb> place(witnesses.front().limbs.size());
  for (const LimbBuffer& witness : witnesses) {
    std::ranges::copy(witness.limbs, place.begin());
    Progress progress;
    std::cout << line_of(prover, place, progress);
  }
}

/// The card stands still in the first proof's first sum, until the others have their quotients.
void at_once(Prover& prover, std::span<const LimbBuffer> witnesses, Watcher& watcher) {
  Progress quotient;
  std::ignore = prover.key().circuit->quotient(witnesses.front().limbs, {1, quotient});
  check(quotient.done() > 0);

  std::deque<Progress> progress(witnesses.size());
  std::vector<std::future<std::string>> others;
  watcher.on_wait = [&] {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    for (std::size_t i = others.size() + 1; i < witnesses.size(); ++i) {
      others.push_back(std::async(std::launch::async, line_of, std::ref(prover), witnesses[i].limbs,
                                  std::ref(progress[i])));
      while (progress[i].done() < quotient.done()) {
        if (std::chrono::steady_clock::now() > deadline) std::abort();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    }
  };
  std::cout << line_of(prover, witnesses.front().limbs, progress.front());
  for (std::future<std::string>& other : others) std::cout << other.get();
  watcher.on_wait = [] {};
}

void run(const std::vector<std::string>& arguments) {
  const std::string& scene = arguments.at(0);
  EngineOptions options;
  options.backend = "sim";
  options.threads = 2;
  options.device_count = std::stoul(arguments.at(1));
  options.split = parse_split(arguments.at(2));
  std::deque<OpenCard> cards;
  for (unsigned id = 0; id < options.device_count; ++id) cards.emplace_back(id);

  Progress progress;
  Prover prover(groth16::read_key(arguments.at(3), Validation::kCurve, {1, progress}), options,
                progress);
  std::vector<LimbBuffer> witnesses;
  for (const std::string& path : std::span(arguments).subspan(4)) {
    witnesses.push_back(groth16::read_witness(path, prover, progress));
  }
  for (OpenCard& card : cards) card.uploads.clear();  // banks that grow are wiped

  // Both happen in the second sum, when the card has the witness.
  Watcher& last = cards.back().watcher;
  last.on_start = [&scene, jobs = 0](protocol::Job&) mutable {
    if (++jobs != 2) return;
    if (scene == "failing") throw DeviceError("it broke");
    if (scene == "cancelled") throw Cancelled();
  };
  if (scene == "threads") {
    at_once(prover, witnesses, last);
  } else {
    one_after_another(prover, witnesses);
  }
  std::vector<std::string> lists;
  lists.reserve(cards.size());
  for (const OpenCard& card : cards) lists.push_back("[" + joined(card.uploads, ", ") + "]");
  std::cout << "[" << joined(lists, ", ") << "]\n";
}

}  // namespace
}  // namespace optimsm::fpga

int main(int argc, char** argv) try {
  optimsm::fpga::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
