#include "backends/cpu/wave.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "curve/booth.hpp"
#include "support/buffer.hpp"
#include "support/parallel.hpp"
#include "support/secret.hpp"

namespace optimsm::cpu {
namespace {

constexpr std::size_t kSplitGrain = 1024;   // scalars
constexpr double kSplitCost = 0.3;          // batched additions a scalar
constexpr std::size_t kBlockDigits = 1024;  // what a thread takes from a pass at a time
constexpr std::size_t kTeam = 8;            // MSMs whose last doublings fill the widest vector

/// A witness is mostly tiny scalars, which have only a first part, of at most this many bits with
/// its sign. A strip of scalars has a word that marks the others, so most digits need no reading.
constexpr unsigned kTinyBits = 9;
constexpr std::size_t kStrip = kLimbBits;
static_assert(kSplitGrain % kStrip == 0);

/// One MSM of the wave.
struct Msm {
  Task task;
  Buffer<Limb> parts;
  Buffer<Limb> large;  // a bit for each scalar that is not tiny
  Census census{};
  Schedule schedule{};
  std::size_t passes = 0;
  std::vector<Sum> rounds{};
};

/// One digit of one part of each scalar, and the plane's points that it multiplies.
struct Reader {
  BoothDigit digit;
  std::uint32_t part;
  const Limb* points;
  bool reads_tiny;
};

/// One iteration of one round of an MSM: the digits that fall into one range of buckets. Any number
/// of threads may share it, each taking blocks of scalars into buckets of its own.
struct Pass {
  Msm* msm = nullptr;
  std::size_t number = 0;  // within the MSM
  unsigned round = 0;
  unsigned bucket_bits = 0;
  std::uint32_t skipped = 0;  // buckets below the range
  SecretVector<Reader> readers;
  std::atomic<std::size_t> next_scalar{0};

  [[nodiscard]] std::size_t scalars_left() const {
    return msm->census.scalars - std::min<std::size_t>(next_scalar, msm->census.scalars);
  }
};

/// Counts the bits of split scalars, and sets a bit of `large` for each that is not tiny.
Census take_census(std::span<const Limb> parts, const GroupInfo& curve, std::span<Limb> large) {
  const std::size_t part_limbs = curve.part_limbs();
  const std::size_t split_limbs = curve.split_limbs();
  Census census{.scalars = parts.size() / split_limbs};
  const auto count = [&](unsigned bits) {
    census.total_bits += bits;
    census.longest = std::max(census.longest, bits);
  };
  for (std::size_t first = 0; first < census.scalars; first += kStrip) {
    Limb marks = 0;
    for (std::size_t i = first; i < std::min<std::size_t>(first + kStrip, census.scalars); ++i) {
      const std::span scalar = parts.subspan(i * split_limbs, split_limbs);
      Limb beyond = scalar[0] >> kTinyBits;
      for (std::size_t j = 1; j < split_limbs; ++j) beyond |= scalar[j];
      if (beyond == 0) {
        count(std::bit_width(2 * scalar[0] + 1) - 1);  // with no branch on zero
        continue;
      }
      for (std::size_t j = 0; j < split_limbs; j += part_limbs) {
        const unsigned bits = bit_length(scalar.subspan(j, part_limbs));
        count(bits);
        marks |= Limb{bits > (j == 0 ? kTinyBits : 1)} << i % kStrip;
      }
    }
    large[first / kStrip] = marks;
  }
  // Scalars that their owner changes after the engine's check must not lead beyond the last plane.
  census.longest = std::min(census.longest, curve.recoded_bits);
  return census;
}

class Wave {
 public:
  Wave(const Setup& setup, std::span<const Task> tasks, Progress& progress)
      : setup_(setup), group_(setup.table.group()), curve_(group_.info()), progress_(progress) {
    msms_.reserve(tasks.size());
    for (const Task& task : tasks) {
      msms_.push_back({task,
                       Buffer<Limb>(task.size(curve_) * curve_.split_limbs(), Contents::kSecret),
                       Buffer<Limb>(divide_up(task.size(curve_), kStrip), Contents::kSecret)});
    }
  }

  std::vector<Sum> run() {
    split_scalars();

    std::uint64_t all_bits = 1;
    for (const Msm& msm : msms_) all_bits += msm.census.total_bits;
    double pass_work = 0;
    for (Msm& msm : msms_) {
      const double share =
          static_cast<double>(msm.census.total_bits) / static_cast<double>(all_bits);
      msm.schedule = setup_.scheduler.schedule(setup_.plan, msm.census, share);
      add_passes(msm);
      if (msm.passes > 0) pass_work += msm.schedule.additions;
    }
    const unsigned threads = setup_.scheduler.threads_for(pass_work);
    if (!passes_.empty()) run_jobs(threads, threads, [&](std::size_t) { work(); });
    return finish();
  }

 private:
  [[nodiscard]] std::span<const Limb> points_of(const Msm& msm, std::size_t plane) const {
    return setup_.table.planes[plane].limbs.subspan(msm.task.offset * curve_.point_limbs(),
                                                    msm.census.scalars * curve_.point_limbs());
  }

  void split_scalars() {
    std::vector<std::pair<Msm*, std::size_t>> blocks;
    double cost = 0;
    for (Msm& msm : msms_) {
      for (std::size_t i = 0; i < msm.task.size(curve_); i += kSplitGrain)
        blocks.emplace_back(&msm, i);
      cost += kSplitCost * static_cast<double>(msm.task.size(curve_));
    }
    run_jobs(blocks.size(), setup_.scheduler.threads_for(cost), [&](std::size_t block) {
      const auto [msm, begin] = blocks[block];
      const std::size_t count = std::min(kSplitGrain, msm->task.size(curve_) - begin);
      const auto parts =
          msm->parts.span().subspan(begin * curve_.split_limbs(), count * curve_.split_limbs());
      group_.split(
          msm->task.scalars.subspan(begin * curve_.scalar_limbs, count * curve_.scalar_limbs),
          parts);
      const Census census = take_census(parts, curve_, msm->large.span().subspan(begin / kStrip));
      progress_.advance(0);
      const std::scoped_lock lock(mutex_);
      msm->census += census;
    });
  }

  void add_passes(Msm& msm) {
    const unsigned plane_bits = setup_.table.shape.rounds * setup_.table.shape.window;
    const unsigned longest = msm.census.longest;
    msm.rounds.resize(msm.schedule.rounds);
    for (unsigned round = 0; round < msm.schedule.rounds; ++round) {
      const unsigned first_bit = round * msm.schedule.window;
      const unsigned width =
          std::min(msm.schedule.window, std::min(plane_bits, longest) - first_bit);
      const unsigned bucket_bits = std::min(width - 1, msm.schedule.bucket_bits);
      for (std::uint32_t skipped = 0; skipped < 1U << (width - 1); skipped += 1U << bucket_bits) {
        Pass& pass = passes_.emplace_back();
        pass.msm = &msm;
        pass.number = msm.passes++;
        pass.round = round;
        pass.bucket_bits = bucket_bits;
        pass.skipped = skipped;
        pass.readers.reserve(curve_.parts * divide_up(longest - first_bit, plane_bits));
        for (unsigned bit = first_bit; bit < longest; bit += plane_bits) {
          for (std::uint32_t part = 0; part < curve_.parts; ++part) {
            pass.readers.push_back({BoothDigit(bit, width, curve_.part_limbs()), part,
                                    points_of(msm, bit / plane_bits).data(),
                                    part == 0 && bit < kTinyBits});
          }
        }
      }
      bucket_bits_ = std::max(bucket_bits_, bucket_bits);
    }
  }

  /// A pass that nobody has begun, since sharing one repeats its aggregation; failing that, the one
  /// with the most left. So the threads finish together however the digits are spread.
  Pass* claim() {
    const std::scoped_lock lock(mutex_);
    if (passes_begun_ < passes_.size()) return &passes_[passes_begun_++];
    Pass& longest = *std::ranges::max_element(passes_, {}, &Pass::scalars_left);
    return longest.scalars_left() > 0 ? &longest : nullptr;
  }

  /// Aggregates as late as its buckets allow, so that small passes share their batches.
  void work() {
    const std::unique_ptr<Buckets> buckets = setup_.kernels.buckets(bucket_bits_, progress_);
    const Buffer<Entry> entries(kBlockDigits + kStrip, Contents::kSecret);
    std::vector<const Pass*> open;
    while (Pass* pass = claim()) {
      if (!buckets->has_room(pass->bucket_bits)) aggregate(*buckets, std::exchange(open, {}));
      buckets->open(pass->bucket_bits, pass->skipped);
      open.push_back(pass);
      accumulate(*buckets, *pass, entries.span());
    }
    if (!open.empty()) aggregate(*buckets, open);
  }

  /// Takes blocks of the pass until none is left. Sparse ones are gathered, so that the buckets can
  /// prefetch far enough.
  void accumulate(Buckets& buckets, Pass& pass, std::span<Entry> entries) {
    const Msm& msm = *pass.msm;
    const std::size_t block = kStrip * divide_up(kBlockDigits, kStrip * pass.readers.size());
    const auto share = [&](std::size_t scalars) { return (scalars + pass.number) / msm.passes; };
    std::size_t count = 0;
    for (std::size_t begin = pass.next_scalar.fetch_add(block); begin < msm.census.scalars;
         begin = pass.next_scalar.fetch_add(block)) {
      const std::size_t end = std::min<std::size_t>(begin + block, msm.census.scalars);
      for (const Reader& reader : pass.readers) {
        for (std::size_t first = begin; first < end; first += kStrip) {
          count += select(pass, reader, first, &entries[count]);
          if (count >= kBlockDigits) buckets.accumulate(entries.first(std::exchange(count, 0)));
        }
      }
      progress_.advance(share(end) - share(begin));
    }
    buckets.accumulate(entries.first(count));
  }

  void aggregate(Buckets& buckets, const std::vector<const Pass*>& passes) {
    const std::vector<Sum> sums = buckets.aggregate();
    const std::scoped_lock lock(mutex_);
    for (std::size_t i = 0; i < passes.size(); ++i) {
      Sum& round = passes[i]->msm->rounds[passes[i]->round];
      round = group_.add(round, sums[i]);
    }
  }

  /// Writes the pass's digits among the strip of scalars from `first`, and counts them. Free of
  /// branches on them, since zeros come at random in a witness.
  [[gnu::noinline]] std::size_t select(const Pass& pass, const Reader& reader, std::size_t first,
                                       Entry* entries) const {
    const Msm& msm = *pass.msm;
    const std::size_t point_limbs = curve_.point_limbs();
    const std::size_t split_limbs = curve_.split_limbs();
    const std::uint32_t first_magnitude = pass.skipped + 1;
    const std::uint32_t buckets = 1U << pass.bucket_bits;
    const std::uint32_t first_slot = reader.part * buckets;
    const BoothDigit read_digit = reader.digit;
    const Limb* points = reader.points + first * point_limbs;
    const Limb* parts = &msm.parts[first * split_limbs + reader.part * curve_.part_limbs()];

    Entry* next = entries;
    const auto read = [&](std::size_t i) {
      const Limb* part = parts + i * split_limbs;
      const std::int32_t digit = read_digit.of_magnitude(part);
      const std::uint32_t bucket = std::abs(digit) - first_magnitude;  // wraps below the range
      *next = {points + i * point_limbs, first_slot + bucket,
               (digit < 0) != BoothDigit::is_negative(part)};
      next += bucket < buckets ? 1 : 0;
    };
    if (const Limb large = msm.large[first / kStrip]; reader.reads_tiny || large == ~Limb{0}) {
      const std::size_t count = std::min<std::size_t>(kStrip, msm.census.scalars - first);
      for (std::size_t i = 0; i < count; ++i) read(i);
    } else {
      for (Limb rest = large; rest != 0; rest &= rest - 1) read(std::countr_zero(rest));
    }
    return next - entries;
  }

  /// Joins the rounds of MSMs with like schedules side by side. One with no rounds goes alone.
  std::vector<Sum> finish() {
    const auto shape = [](const Msm* msm) {
      return std::pair(msm->schedule.window, msm->rounds.size());
    };
    SecretVector<Msm*> order;
    order.reserve(msms_.size());
    for (Msm& msm : msms_) order.push_back(&msm);
    std::ranges::sort(order, {}, shape);

    std::vector<SecretVector<Msm*>> teams;
    double work = 0;
    for (Msm* msm : order) {
      if (teams.empty() || teams.back().size() == kTeam || msm->rounds.empty() ||
          shape(msm) != shape(teams.back().front())) {
        teams.emplace_back();
      }
      teams.back().push_back(msm);
      const Schedule& schedule = msm->schedule;
      work += msm->rounds.empty() ? schedule.additions : schedule.rounds * schedule.window;
    }

    std::vector<Sum> sums(msms_.size());
    run_jobs(teams.size(), setup_.scheduler.threads_for(work), [&](std::size_t team) {
      const std::vector<Sum> own = finish(teams[team]);
      for (std::size_t i = 0; i < own.size(); ++i) sums[teams[team][i] - msms_.data()] = own[i];
    });
    return sums;
  }

  [[nodiscard]] std::vector<Sum> finish(const SecretVector<Msm*>& team) const {
    const Msm& first = *team.front();
    progress_.advance(first.rounds.empty() ? first.census.scalars : 0);
    if (first.census.longest == 0) return {Sum{}};
    if (first.rounds.empty()) {
      return {setup_.kernels.straus(points_of(first, 0), first.parts.span(), first.census.longest)};
    }
    std::vector<std::span<const Sum>> rounds;
    rounds.reserve(team.size());
    for (const Msm* msm : team) rounds.emplace_back(msm->rounds);
    return setup_.kernels.horner(rounds, first.schedule.window);
  }

  const Setup& setup_;
  const Group& group_;
  const GroupInfo& curve_;
  Progress& progress_;
  SecretVector<Msm> msms_;
  SecretDeque<Pass> passes_;
  unsigned bucket_bits_ = 0;  // the most that a pass needs

  std::mutex mutex_;  // for passes_begun_, and each MSM's census and rounds
  std::size_t passes_begun_ = 0;
};

}  // namespace

std::vector<Sum> run_wave(const Setup& setup, std::span<const Task> tasks, Progress& progress) {
  return Wave(setup, tasks, progress).run();
}

}  // namespace optimsm::cpu
