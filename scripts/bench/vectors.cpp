// Times every Batch that this processor can run, in turns, for vectors.py. A line holds a group, a
// Batch, and its nanoseconds for an addition, a doubling and the power that begins a square root.

#include <ctime>
#include <iostream>

#include "curve/fastest_batch.hpp"
#include "curves.hpp"

namespace optimsm {
namespace {

/// The thread's own time, for each of `count` items.
template <class Work>
double nanoseconds(std::size_t count, const Work& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec * 1'000'000'000 + time.tv_nsec);
  };
  const double start = now();
  work();
  return (now() - start) / static_cast<double>(count);
}

template <class C>
void take_turn(const Batch<C>& batch) {
  constexpr std::size_t kChords = 1024;
  constexpr std::size_t kValues = 32;
  constexpr unsigned kDoublings = 16;
  const Affine<C> point = Affine<C>::generator();

  // Borrows and carries are as hard to predict as in an MSM only if the values all differ.
  std::vector<Chord<C>> chords(kChords);
  auto value = point.x + point.y;
  const auto next = [&] { return value = value.square() + point.y; };
  for (Chord<C>& chord : chords) chord = {{next(), next()}, {next(), next()}};
  std::vector<typename Batch<C>::Scratch> scratch(kChords + Batch<C>::kSpareScratch);
  std::vector<typename C::Coordinate> values(kValues);
  std::ranges::generate(values, next);
  std::vector<Jacobian<C>> points(kValues);
  std::vector<Jacobian<C>*> places;
  places.reserve(points.size());
  for (Jacobian<C>& each : points) places.push_back(&(each = {next(), next(), next()}));

  // A Xeon throttles its vector units while it wakes them.
  constexpr double kWaking = 1.5e6;
  for (double spent = 0; spent < kWaking;)
    spent += nanoseconds(1, [&] { batch.add(chords, scratch); });

  std::cout << C::kInfo.name << ' ' << batch.name() << ' '
            << nanoseconds(kChords, [&] { batch.add(chords, scratch); }) << ' '
            << nanoseconds(kValues * kDoublings, [&] { batch.shift(places, kDoublings); }) << ' '
            << nanoseconds(kValues, [&] { batch.raise(values, C::Base::kHalfOddPart); }) << '\n';
}

template <class C>
void measure(C /*group*/) {
  constexpr unsigned kTurns = 30;
  for (unsigned turn = 0; turn < kTurns; ++turn) {
    for (const Batch<C>* batch : usable_batches<C>()) take_turn(*batch);
  }
}

}  // namespace
}  // namespace optimsm

int main() try {
  std::apply([](auto... groups) { (optimsm::measure(groups), ...); }, optimsm::Groups{});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
