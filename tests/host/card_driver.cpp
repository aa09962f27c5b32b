// Checks of a card's driver that must act in the middle of a call. The argument names one.

#include <condition_variable>
#include <iostream>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "backends/fpga/coordinates.hpp"
#include "backends/fpga/job_sizes.hpp"
#include "backends/fpga/scalar_feed.hpp"
#include "problem.hpp"
#include "watched_card.hpp"

namespace optimsm::fpga {
namespace {

void compute_and_check(Resident& key, const Problem& problem, const Task& task, unsigned threads) {
  Progress progress;
  problem.check_sum(key.compute({&task, 1}, {threads, progress}).front().sum, task);
}

/// A call is cancelled after a job that does not aggregate, as all but the last of a long pass.
void each_group_recovers_from_the_full_buckets_of_either() {
  Watcher watcher;
  CardDevice device = watched_device(watcher);
  Progress progress;
  const std::array problems{Problem(find_group("bn254"), 40), Problem(find_group("bn254-g2"), 40)};
  PlanRequest request;
  request.window = 10;
  const std::array keys{load_key(device, problems[0].bases(), request, {1, progress}),
                        load_key(device, problems[1].bases(), request, {1, progress})};

  for (const unsigned cancelled : {0, 1}) {
    for (const unsigned next : {0, 1}) {
      watcher.on_start = [](protocol::Job& job) { job.aggregate = 0; };
      watcher.on_wait = [] { throw Cancelled(); };
      const Task task = problems[cancelled].task(0, 40);
      check(throws<Cancelled>([&] { keys[cancelled]->compute({&task, 1}, {1, progress}); }));
      check(watcher.under_way > 0);
      watcher.on_start = [](protocol::Job&) {};
      watcher.on_wait = [] {};
      compute_and_check(*keys[next], problems[next], problems[next].task(3, 30), 1);
      compute_and_check(*keys[1 - next], problems[1 - next], problems[1 - next].task(0, 40), 1);
    }
  }
}

/// Whether two threads write to the table's buffers at once while `work` runs.
bool two_threads_convert(Watcher& watcher, const std::function<void()>& work) {
  std::mutex mutex;
  std::condition_variable arrived;
  std::set<std::thread::id> threads;
  bool met = true;
  watcher.on_access = [&](Port port) {
    if (port >= protocol::kLanes) return;
    std::unique_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
    arrived.notify_all();
    met =
        met && arrived.wait_for(lock, std::chrono::minutes(2), [&] { return threads.size() > 1; });
  };
  work();
  watcher.on_access = [](Port) {};
  return met && !threads.empty();
}

void every_upload_of_a_table_is_converted_on_several_threads(const Group& group) {
  constexpr std::uint64_t kChunk = 5 * std::uint64_t{protocol::kTilePoints};
  Watcher watcher;
  CardDevice device = watched_device(watcher);
  Progress progress;
  const Problem problem(group, 2 * kChunk);
  PlanRequest request;
  request.window = 10;
  request.precompute = false;
  check(two_threads_convert(watcher,
                            [&] { load_key(device, problem.bases(), request, {2, progress}); }));

  request.memory = kChunk * card_point_bytes(group.info());
  const auto key = load_key(device, problem.bases(), request, {1, progress});
  const std::vector<Limb> zeros(2 * group.info().scalar_limbs);
  const auto compute = [&](std::uint64_t offset, unsigned threads) {
    compute_and_check(*key, problem, {zeros, offset}, threads);
  };
  check(two_threads_convert(watcher, [&] { compute(0, 2); }));
  // The first chunk is on the card, and one thread drives the card while the second is converted.
  check(two_threads_convert(watcher, [&] { compute(kChunk - 1, 3); }));
}

void jobs_begin_small_and_grow() {
  constexpr std::uint64_t kTile = protocol::kTilePoints;
  check(cut_into_jobs({5, 5}).empty());
  for (std::uint64_t tiles = 1; tiles < 6000; ++tiles) {
    const std::vector<Range> jobs = cut_into_jobs({7, 7 + tiles});
    check(jobs.front().begin == 7 && jobs.back().end == 7 + tiles);
    for (std::size_t i = 1; i < jobs.size(); ++i) {
      check(jobs[i].begin == jobs[i - 1].end && jobs[i].size() <= 512);
      check(jobs[i].size() >= 64 && jobs[i].size() <= 2 * jobs[i - 1].size());
    }
    if ((tiles - 1) * kTile < 1U << 16) {
      check(jobs.size() == 1);
    } else {
      check(jobs.front().size() == 64);
      check(jobs.size() <= std::max<std::uint64_t>(divide_up(tiles, 512) + 3, 11));
      check(jobs.back().size() <= std::max<std::uint64_t>(tiles / 8, 128));
    }
  }
}

/// The card is never waited for, so none of these jobs is simulated.
void each_job_starts_as_soon_as_its_own_scalars_are_up(unsigned threads) {
  constexpr std::size_t kOffset = 101;
  constexpr std::size_t kCount = 140'002;
  Watcher watcher;
  CardDevice device = watched_device(watcher);
  Progress progress;
  const Problem problem(find_group("bn254"), kOffset + kCount);
  PlanRequest request;
  request.window = 10;
  request.precompute = false;
  const auto key = load_key(device, problem.bases(), request, {2, progress});

  // The last scalar is out of range, and no job but the last may wait for anyone to find that.
  const std::span<const Limb> good = problem.task(0, kCount).scalars;
  std::vector<Limb> scalars(good.begin(), good.end());
  scalars.back() = ~Limb{0};
  std::vector<std::byte> expected(kOffset * kScalarBytes);
  std::ranges::copy(std::as_bytes(good), std::back_inserter(expected));

  std::span<const std::byte> banks;
  std::size_t sent = 0;
  std::vector<unsigned> sizes;
  std::size_t read = 0;
  watcher.on_upload = [&](Port, std::span<const std::byte> whole, std::size_t bytes) {
    banks = whole;
    sent += bytes;
  };
  watcher.on_start = [&](const protocol::Job& job) {
    const std::span<const std::byte> own = banks.subspan(
        job.first_scalar_tile * ScalarBanks::kTileBytes, job.tiles * ScalarBanks::kTileBytes);
    check(sent == read + own.size());
    check(std::ranges::equal(own, std::span(expected).subspan(read, own.size())));
    read += own.size();
    sizes.push_back(job.tiles);
  };
  watcher.on_wait = [] { check(false); };
  const Task task{scalars, kOffset};
  check(throws<InputError>([&] { key->compute({&task, 1}, {threads, progress}); }));
  check(sizes == std::vector{64U, 112U, 112U, 113U, 112U} && sent == read);
  watcher = {};
}

/// Its other threads are then still at work on the scalars, which must not outlive the call.
void a_call_that_is_cancelled_after_its_first_job_leaves_the_key_usable() {
  Watcher watcher;
  CardDevice device = watched_device(watcher);
  Progress progress;
  const Problem problem(find_group("bn254"), 70'000);
  PlanRequest request;
  request.window = 10;
  request.precompute = false;
  const auto key = load_key(device, problem.bases(), request, {2, progress});
  {
    std::vector<Limb> scalars(problem.size() * kScalarBytes / sizeof(Limb));
    scalars.front() = 1;
    const Task task{scalars};
    Progress stopped;
    watcher.on_start = [&](protocol::Job&) { stopped.cancel(); };
    check(throws<Cancelled>([&] { key->compute({&task, 1}, {4, stopped}); }));
    check(watcher.under_way == 1);
    watcher.on_start = [](protocol::Job&) {};
  }
  compute_and_check(*key, problem, problem.task(9, 20), 4);
}

/// A card for keys whose sums take the last of the same scalars.
class Sharers {
 public:
  static constexpr std::size_t kCount = 300;
  static constexpr std::size_t kLead = 231;  // more than a tile

  Sharers() {
    watcher.on_upload = [this](Port port, auto, auto) { uploads_ += port == kScalarPort ? 1 : 0; };
    for (std::size_t i = 0; i < kCount; ++i)
      scalars[i * kScalarLimbs] = i << 13;  // of several digits
  }

  std::unique_ptr<Resident> load(const Problem& problem, unsigned window,
                                 std::optional<std::uint64_t> memory = {}) {
    PlanRequest request;
    request.points = kCount - problem.size();
    request.window = window;
    request.memory = memory;
    request.last_resort = true;
    return load_key(device, problem.bases(), request, {1, progress_});
  }

  /// Checks the sum, and gives the number of uploads that it took.
  unsigned uploads(Resident& key, const Problem& problem, const SharedScalars* shared) {
    uploads_ = 0;
    const Task task{std::span(scalars).last(problem.size() * kScalarLimbs), 0, shared};
    compute_and_check(key, problem, task, 1);
    return uploads_;
  }

  Watcher watcher;
  CardDevice device = watched_device(watcher);
  std::vector<Limb> scalars = std::vector<Limb>(kCount * kScalarLimbs);

 private:
  Progress progress_;
  unsigned uploads_ = 0;
};

void shared_scalars_go_up_again_only_if_the_card_has_lost_them() {
  Sharers card;
  const Problem all(find_group("bn254"), Sharers::kCount);
  const Problem last(find_group("bn254"), Sharers::kCount - Sharers::kLead);
  const Problem in_g2(find_group("bn254-g2"), Sharers::kCount);
  const auto key = card.load(all, 10);
  const auto shorter = card.load(last, 10);
  const auto wider = card.load(all, 12);
  auto of_g2 = card.load(in_g2, 10);

  std::optional<SharedScalars> shared(card.scalars);
  check(card.uploads(*shorter, last, &*shared) == 1);
  check(card.uploads(*key, all, &*shared) == 0);
  check(card.uploads(*wider, all, &*shared) == 0);
  check(card.uploads(*of_g2, in_g2, &*shared) == 0);

  // Other scalars take the other bank first.
  check(card.uploads(*shorter, last, nullptr) == 1);
  check(card.uploads(*key, all, &*shared) == 0);
  check(card.uploads(*key, all, nullptr) + card.uploads(*key, all, nullptr) == 2);
  check(card.uploads(*key, all, &*shared) == 1);

  of_g2.reset();  // which wipes the banks
  check(card.uploads(*key, all, &*shared) == 1);

  // One plane, in two chunks of a tile. Those fill both banks.
  const std::uint64_t tile = protocol::kTilePoints * card_point_bytes(all.bases().group->info());
  const auto in_chunks = card.load(all, 10, tile);
  const auto shorter_in_chunks = card.load(last, 10, tile);
  check(card.uploads(*in_chunks, all, &*shared) == 2);
  check(card.uploads(*shorter_in_chunks, last, &*shared) == 0);
  check(card.uploads(*key, all, &*shared) == 1);

  card.scalars.front() = 7;
  shared.emplace(card.scalars);  // at the same two addresses
  const auto count = std::exchange(card.watcher.on_upload, [](auto...) { throw Cancelled(); });
  check(throws<Cancelled>([&] { card.uploads(*key, all, &*shared); }));
  card.watcher.on_upload = count;
  check(card.uploads(*key, all, &*shared) == 1);
  check(card.uploads(*shorter, last, &*shared) == 0);
}

/// Only the feed runs, so nothing is simulated.
void kept_scalars_of_several_jobs_have_the_parts_of_fresh_ones() {
  constexpr Range kTiles{0, 320};
  const Group& group = find_group("bn254");
  std::vector<Limb> scalars(kTiles.size() * protocol::kTilePoints * kScalarLimbs);
  scalars.front() = 1;
  scalars[scalars.size() - kScalarLimbs] = Limb{1} << 25;
  const SharedScalars shared(scalars);
  const Task task{scalars, 0, &shared};

  Watcher watcher;
  std::size_t sent = 0;
  watcher.on_upload = [&](Port, auto, std::size_t bytes) { sent += bytes; };
  const std::unique_ptr<Card> card = watched_card(watcher, 0);
  JobQueue jobs(*card, watched_design());
  ScalarBanks banks(*card, jobs);
  Progress progress;
  banks.reserve(kTiles.size(), progress);
  const Share whole{{}, protocol::kTilePoints, protocol::kTilePoints};
  const auto feed = [&](unsigned window, std::size_t parts, std::uint32_t last_planes) {
    const Recoding recoding = Recoding::of({window, group.info().digits(window), 1}, 1, 1);
    ScalarFeed fed(banks, group, task, whole, recoding, kTiles, {3, progress});
    check(fed.parts() == 3);
    const std::array<std::uint32_t, 3> planes{1, 0, last_planes};
    for (std::size_t i = 0; i < parts; ++i) {
      const ScalarFeed::Part& part = fed.part(i);
      const std::size_t bytes = part.tiles.size() * ScalarBanks::kTileBytes;
      const auto held = banks.buffer()->host().subspan(part.place * ScalarBanks::kTileBytes, bytes);
      check(std::ranges::equal(held,
                               std::as_bytes(std::span(scalars))
                                   .subspan(part.tiles.begin * ScalarBanks::kTileBytes, bytes)));
      check(part.checksum == checksum(held, kScalarBytes));
      check(part.occupancy.plane_mask(0, {0, 1}) == planes[i]);
    }
    return std::exchange(sent, 0);
  };
  check(feed(10, 2, 0) != 0);  // as if it were cancelled
  check(feed(10, 3, 0b100) == scalars.size() * sizeof(Limb));
  check(feed(10, 3, 0b100) == 0);
  check(feed(16, 1, 0) == 0);
  check(feed(16, 3, 0b10) == 0);
}

}  // namespace
}  // namespace optimsm::fpga

int main(int argc, char** argv) try {
  using namespace optimsm;
  const std::string_view name = argc == 2 ? argv[1] : "";
  if (name == "recovery") {
    fpga::each_group_recovers_from_the_full_buckets_of_either();
  } else if (name == "cutting") {
    fpga::jobs_begin_small_and_grow();
  } else if (name == "feeding") {
    for (const unsigned threads : {1, 2, 5}) {
      fpga::each_job_starts_as_soon_as_its_own_scalars_are_up(threads);
    }
  } else if (name == "sharing") {
    fpga::shared_scalars_go_up_again_only_if_the_card_has_lost_them();
    fpga::kept_scalars_of_several_jobs_have_the_parts_of_fresh_ones();
  } else if (name == "cancelling") {
    fpga::a_call_that_is_cancelled_after_its_first_job_leaves_the_key_usable();
  } else {
    fpga::every_upload_of_a_table_is_converted_on_several_threads(find_group(name));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
