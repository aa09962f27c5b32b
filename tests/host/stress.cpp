// Drives the threaded code in ways that the Python package cannot: any shape of table, cancelling
// at any moment, and under the sanitizers. Its argument is a path to write a table to.

#include <chrono>
#include <future>
#include <iostream>
#include <latch>
#include <set>
#include <string>
#include <thread>

#include "curves.hpp"
#include "engine/engine.hpp"
#include "problem.hpp"
#include "support/parallel.hpp"

namespace optimsm {
namespace {

/// A table of any shape on the CPU.
std::unique_ptr<FanOut> on_cpu(const Problem& problem, Shape shape, unsigned threads) {
  BackendOptions options;
  options.threads = threads;
  Progress progress;
  const Table table = precompute(problem.bases(), shape, {threads, progress});
  check(progress.done() == progress.total());
  auto key = std::make_unique<FanOut>(open_backend("cpu", table.group(), options, {}, progress),
                                      table.group(), threads);
  key->load(table, problem.request(), progress);
  return key;
}

void jobs_run_once_on_no_more_threads_than_allowed() {
  for (const unsigned threads : {1U, 3U}) {
    std::vector<std::thread::id> runners(1000);
    std::atomic<std::size_t> calls{0};
    run_jobs(runners.size(), threads, [&](std::size_t job) {
      runners[job] = std::this_thread::get_id();
      ++calls;
    });
    std::set<std::thread::id> distinct(runners.begin(), runners.end());
    distinct.insert(std::this_thread::get_id());
    check(calls == runners.size() && distinct.size() <= threads && !distinct.contains({}));
  }
}

/// Each call wants more threads than there are processors, so that number is the budget.
void calls_at_once_share_the_processors() {
  const unsigned threads = 2 * default_threads();
  std::latch first_is_running(1);
  std::latch second_has_ended(1);
  const std::jthread first([&] {
    run_jobs(threads, threads, [&](std::size_t job) {
      if (job == 0) first_is_running.count_down();
      second_has_ended.wait();
    });
  });
  first_is_running.wait();
  std::vector<std::thread::id> runners(20 * std::size_t{threads});
  run_jobs(runners.size(), threads, [&](std::size_t job) {
    runners[job] = std::this_thread::get_id();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  });
  second_has_ended.count_down();
  check(std::set(runners.begin(), runners.end()).size() <= threads / 2);
}

void an_exception_in_any_job_reaches_the_caller() {
  for (const std::size_t failing : {0, 1, 57, 99}) {
    check(throws<InputError>([&] {
      run_jobs(100, 4, [&](std::size_t job) {
        if (job == failing) throw InputError("on purpose");
      });
    }));
  }
}

void any_shape_gives_the_sum(const Group& group) {
  const GroupInfo& curve = group.info();
  const std::size_t size = curve.limbs == kMaxLimbs ? 70 : 200;
  const Problem problem(group, size);
  const std::vector<Task> tasks{problem.task(0, size), problem.task(size, 0),
                                problem.task(size - 1, 1), problem.task(3, size / 3)};
  unsigned threads = 0;
  // The last two have planes that no digit reaches; 22 bits take several iterations.
  for (const Shape shape :
       {Shape{3, 1, curve.digits(3)}, Shape{22, 3, curve.digits(22) / 3 + 1},
        Shape{10, curve.digits(10) + 1, 1}, Shape{16, 3, curve.digits(16) - 1}}) {
    problem.run_and_check(*on_cpu(problem, shape, ++threads), tasks);
  }
}

void threads_share_a_pass_and_a_long_batch(const Group& group) {
  const Problem problem(group, 3000);
  const auto backend = on_cpu(problem, {8, 1, group.info().digits(8)}, 7);
  problem.run_and_check(*backend, {problem.task(0, problem.size())});
  std::vector<Task> batch(300);
  for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = problem.task(i, i % 100 == 0 ? 100 : 1);
  problem.run_and_check(*backend, batch);
}

void a_cancelled_backend_stays_usable(const Group& group) {
  const Problem problem(group, 2000);
  const auto backend = on_cpu(problem, {9, 1, group.info().digits(9)}, 3);
  const std::vector<Task> endless(2000, problem.task(0, problem.size()));
  for (const std::uint64_t done : {0, 1, 3000}) {
    Progress progress;
    const std::jthread watcher([&] {
      while (progress.done() < done) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      progress.cancel();
    });
    check(throws<Cancelled>([&] { backend->run(endless, progress); }));
  }
  problem.run_and_check(*backend, {problem.task(5, 500)});
}

void callers_share_an_engine_whose_table_was_saved(const Group& group, const std::string& path) {
  const Problem problem(group, 300);
  Progress progress;
  EngineOptions options;
  options.backend = "cpu";
  options.threads = 3;
  AtomicFile file(path);
  const Bases bare = Bases::bare(problem.bases());
  write_table(Engine(bare, options, progress).bases(), file, progress);

  const Bases loaded =
      TableFile(path).load(0, problem.size(), true, Validation::kSubgroup, {3, progress});
  Engine engine(loaded, options, progress);
  check(engine.plan().shape.planes > 1);
  const auto call = [&](std::size_t offset) {
    problem.run_and_check(engine, {problem.task(offset, 200), problem.task(offset, 0)});
  };
  std::array callers{std::async(std::launch::async, call, 0),
                     std::async(std::launch::async, call, 100)};
  call(50);
  for (std::future<void>& caller : callers) caller.get();
}

void verification_catches_a_wrong_plane(const Group& group) {
  const Problem problem(group, 300);
  Progress progress;
  EngineOptions options;
  options.backend = "cpu";
  options.verify = true;
  const std::vector<Task> tasks{problem.task(0, 0), problem.task(7, 200)};
  Engine right(Bases::bare(problem.bases()), options, progress);
  problem.run_and_check(right, tasks);

  Bases damaged = right.bases();
  damaged.table.planes[1] = damaged.table.planes[0];
  Engine wrong(damaged, options, progress);
  check(throws<DeviceError>([&] { wrong.run(tasks, progress); }));
}

void a_sum_off_the_curve_is_a_device_error(const Group& group) {
  const Problem problem(group, 300);
  Progress progress;
  std::vector<Limb> memory(problem.points().begin(), problem.points().end());
  Engine engine(Bases::bare({&group, memory, nullptr}), reference_options(2), progress);
  const std::vector<Task> tasks{problem.task(0, 100), problem.task(100, 200)};
  problem.run_and_check(engine, tasks);
  memory[150 * group.info().point_limbs()] ^= 1;
  check(throws<DeviceError>([&] { engine.run(tasks, progress); }));
}

void decoding_reports_the_lowest_fault(const Group& group) {
  const GroupInfo& curve = group.info();
  const Problem problem(group, 150);
  Progress progress;
  const Workers workers{4, progress};
  const unsigned width = curve.limbs * sizeof(Limb);
  // With a limb to spare, every group has room for the flags.
  const unsigned wide = width + curve.degree * sizeof(Limb);
  for (const PointLayout layout : {PointLayout{PointFlags::kArkworks, true, false, false, wide},
                                   PointLayout{PointFlags::kGnark, false, true, false, wide},
                                   PointLayout{PointFlags::kNone, false, false, true, width}}) {
    const std::size_t stride = layout.bytes() + 3;
    std::vector<std::byte> bytes(problem.size() * stride - 3);
    std::vector<Limb> points(problem.points().size());
    const auto decode = [&](std::span<const std::byte> from) {
      return group.decode_points(from, stride, layout, Validation::kCurve, points, workers);
    };
    group.encode_points(problem.points(), layout, bytes, stride, workers);
    check(!decode(bytes) && points == problem.points());
    check(throws<InputError>([&] { (void)decode(std::span(bytes).subspan(1)); }));

    // A later thread meets its fault first.
    for (const std::size_t index : {128, 64, 63}) {
      std::ranges::fill(std::span(bytes).subspan(index * stride, layout.bytes()), std::byte{0xff});
      check(decode(bytes).value_or(Rejection{}).index == index);
    }
  }
}

}  // namespace
}  // namespace optimsm

int main(int count, char** arguments) try {
  using namespace optimsm;
  check(count == 2);
  jobs_run_once_on_no_more_threads_than_allowed();
  calls_at_once_share_the_processors();
  an_exception_in_any_job_reaches_the_caller();
  const auto on_curve = [](const Group& group) {
    std::cout << group.info().name << '\n';
    any_shape_gives_the_sum(group);
    decoding_reports_the_lowest_fault(group);
  };
  std::apply([&](auto... c) { (on_curve(find_group(c.kInfo.name)), ...); }, Groups{});
  threads_share_a_pass_and_a_long_batch(find_group("bn254"));
  a_cancelled_backend_stays_usable(find_group("bn254"));
  callers_share_an_engine_whose_table_was_saved(find_group("bn254"), arguments[1]);
  verification_catches_a_wrong_plane(find_group("bn254"));
  a_sum_off_the_curve_is_a_device_error(find_group("bn254"));
  a_sum_off_the_curve_is_a_device_error(find_group("mnt4-298"));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
