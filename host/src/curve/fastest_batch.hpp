#pragma once

#include <atomic>
#include <chrono>
#include <tuple>
#include <vector>

#include "curve/batch_in.hpp"
#include "field/one_lane.hpp"
#include "field/vector/instruction_sets.hpp"
#include "support/secret.hpp"

namespace optimsm {

template <class C>
inline constexpr BatchIn<C, OneLane<Field<typename C::Base>>> kScalarBatch("scalar");

/// What this process may run for the group `C`, with the scalar code first.
template <class C>
std::vector<const Batch<C>*> usable_batches() {
  std::vector<const Batch<C>*> batches{&kScalarBatch<C>};
#ifdef OPTIMSM_X86_64
  const auto consider = [&]<class Set>(Set) {
    if (is_usable<Set>()) batches.push_back(&vector_batch<C, Set>());
  };
  std::apply([&](auto... sets) { (consider(sets), ...); }, typename C::InstructionSets{});
#endif
  return batches;
}

/// The fastest of the batches, timed in turns on additions. Which one wins differs among processors
/// with the same flags.
///
/// A Xeon throttles its vector units for up to a millisecond while it wakes them, so the widest
/// code gets many more turns before it counts as beaten.
template <class C>
const Batch<C>& race(const std::vector<const Batch<C>*>& batches) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kChords = 96;
  constexpr unsigned kLeastTurns = 4;
  constexpr unsigned kMostTurns = 200;
  constexpr std::chrono::milliseconds kPatience(1);  // of the winner's time
  const Affine<C> point = Affine<C>::generator();
  const Chord<C> chord{point, {point.x + C::Coordinate::one(), point.x}};
  std::vector<typename Batch<C>::Scratch> scratch(kChords + Batch<C>::kSpareScratch);

  const Batch<C>* winner = batches.front();
  auto best = Clock::duration::max();
  for (unsigned turn = 0; turn < kMostTurns && batches.size() > 1; ++turn) {
    if (turn >= kLeastTurns && (winner == batches.back() || turn * best > kPatience)) break;
    for (const Batch<C>* batch : batches) {
      std::vector chords(kChords, chord);
      const auto start = Clock::now();
      batch->add(chords, scratch);
      if (const auto time = Clock::now() - start; time < best) {
        best = time;
        winner = batch;
      }
    }
  }
  return *winner;
}

/// The fastest code for that many values. A process holds its race once.
template <class C>
const Batch<C>& fastest_batch(std::size_t values) {
  constexpr std::size_t kLeastForLanes = 4;
  if (values < kLeastForLanes) return kScalarBatch<C>;
  // Not a static's initialiser, whose lock a child of fork() could inherit held.
  static std::atomic<const Batch<C>*> winner{nullptr};
  if (winner == nullptr) winner = &race<C>(usable_batches<C>());
  return *winner;
}

/// Multiplies each point by 2^doublings.
template <class C>
void shift_all(std::span<Jacobian<C>> points, unsigned doublings) {
  SecretVector<Jacobian<C>*> finite;
  finite.reserve(points.size());
  for (Jacobian<C>& point : points) {
    if (!point.is_infinity()) finite.push_back(&point);
  }
  fastest_batch<C>(finite.size()).shift(finite, doublings);
}

}  // namespace optimsm
