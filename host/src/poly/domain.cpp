#include "poly/domain.hpp"

#include <string>
#include <vector>

#include "poly/workspace.hpp"
#include "support/parallel.hpp"

namespace optimsm::poly {
namespace {

/// One transform of a batch, in passes over matrices of R rows and C columns. Value i lies in row
/// i / C and column i % C, and coefficient k in row k % R and column k / R. So from values to
/// coefficients the columns are transformed and then the rows, with a twiddle factor between. From
/// values to other values, one pass over the rows goes there and back.
class Passes {
 public:
  Passes(const Domain& domain, const Kernels& kernels, Form from, Form to, std::size_t count,
         Workers workers)
      : kernels_(kernels),
        by_columns_(domain.tiling(Form::kValues)),
        by_rows_(domain.tiling(Form::kCoefficients)),
        from_(from),
        to_(to),
        count_(count),
        workers_{static_cast<unsigned>(
                     std::min<std::size_t>(workers.threads, divide_up(domain.size(), kLeastShare))),
                 workers.progress},
        matrices_(kernels.layout, count),
        scratch_((count + 1) * by_rows_.rows * kernels.layout.entry_words) {}

  void run(const Domain::Visit& read, const Domain::Visit& write) {
    const bool from_values = from_ != Form::kCoefficients;
    const bool to_values = to_ != Form::kCoefficients;
    workers_.progress.expect((1 + from_values + to_values) * kernels_.layout.sides.size());
    if (from_values) pass(by_columns_, [&](const Job& job) { from_columns(job, read); });
    pass(by_rows_, [&](const Job& job) {
      from_values ? from_rows(job) : from_coefficients(job, read);
      to_values ? to_rows(job) : write(job.tile);
    });
    if (to_values) pass(by_columns_, [&](const Job& job) { to_columns(job, write); });
  }

 private:
  /// A thread takes as long to start as to transform so many elements.
  static constexpr std::size_t kLeastShare = 1024;

  /// The work on one tile.
  struct Job {
    std::size_t number;
    std::span<Strip> strips;  // of each polynomial
    Strip spare;
    Tile& tile;
  };

  void pass(Tiling tiling, const std::function<void(const Job&)>& work) {
    // Threads must not share cache lines.
    constexpr std::size_t kLeastColumns = 4;
    const std::size_t columns = std::min(tiling.columns, std::max(tiling.lanes, kLeastColumns));
    const std::size_t tiles = columns / tiling.lanes;
    run_jobs(tiling.columns / columns, workers_.threads, [&](std::size_t job) {
      scratch_.lend([&](std::span<Limb> words) {
        std::vector<Strip> strips(count_ + 1);
        for (std::size_t number = job * tiles; number < (job + 1) * tiles; ++number) {
          for (std::size_t i = 0; i <= count_; ++i) {
            strips[i] = {&words[i * tiling.rows * kernels_.layout.entry_words], tiling.rows};
          }
          Tile tile(kernels_, tiling, number, strips);
          work({number, std::span(strips).first(count_), strips.back(), tile});
        }
      });
      workers_.progress.advance(columns * tiling.rows);
    });
  }

  /// Column c gets ψ^-(2c + 1) to the power of its row on the coset, and otherwise ψ^-2c.
  void from_columns(const Job& job, const Domain::Visit& read) {
    read(job.tile);
    for (Strip& strip : job.strips) transform(strip, Order::kInverse);
    const Powers ratio{-2 * first_lane(job) - coset(from_), -2};
    kernels_.store_twiddled(matrices_.columns<Limb>(0, job.number), matrices_.step(), job.strips,
                            {.start = {}, .ratio = ratio, .divides = true});
  }

  void from_rows(const Job& job) {
    for (std::size_t i = 0; i < count_; ++i) {
      Strip strip = job.spare;
      kernels_.load(strip, matrices_.rows<const Limb>(i, job.number));
      transform(strip, Order::kInverse);
      kernels_.twist(job.strips[i], strip, coset(to_) - coset(from_));
    }
  }

  void from_coefficients(const Job& job, const Domain::Visit& read) {
    read(job.tile);
    if (to_ != Form::kCosetValues) return;
    for (const Strip& strip : job.strips) kernels_.twist(strip, strip, 1);
  }

  /// The inverses of the twiddles of from_columns().
  void to_rows(const Job& job) {
    for (Strip& strip : job.strips) transform(strip, Order::kForward);
    const Powers start{coset(to_) * first_lane(job), coset(to_)};
    kernels_.store_twiddled(matrices_.rows<Limb>(0, job.number), matrices_.step(), job.strips,
                            {.start = start, .ratio = {2 * first_lane(job), 2}, .divides = false});
  }

  void to_columns(const Job& job, const Domain::Visit& write) {
    for (std::size_t i = 0; i < count_; ++i) {
      kernels_.load(job.strips[i], matrices_.columns<const Limb>(i, job.number));
      matrices_.wipe_band(i, job.number);
      transform(job.strips[i], Order::kForward);
    }
    write(job.tile);
  }

  void transform(Strip& strip, Order sense) const {
    kernels_.transform(strip);
    strip.order = sense;
  }

  static int coset(Form form) { return form == Form::kCosetValues ? 1 : 0; }

  [[nodiscard]] std::ptrdiff_t first_lane(const Job& job) const {
    return static_cast<std::ptrdiff_t>(job.number * kernels_.layout.lanes);
  }

  const Kernels& kernels_;
  Tiling by_columns_, by_rows_;
  Form from_, to_;
  std::size_t count_;
  Workers workers_;
  Matrices matrices_;
  Scratch scratch_;
};

}  // namespace

Tiling Domain::tiling(Form form) const {
  const auto [rows, columns] = kernels_->layout.sides;
  const std::size_t lanes = kernels_->layout.lanes;
  return form == Form::kCoefficients ? Tiling{columns, rows, lanes} : Tiling{rows, columns, lanes};
}

void Domain::transform(Form from, Form to, std::size_t count, const Visit& read, const Visit& write,
                       Workers workers) const {
  if (count > 0) Passes(*this, *kernels_, from, to, count, workers).run(read, write);
}

void Domain::transform(Form from, Form to, std::span<Limb> polynomials, Workers workers) const {
  const std::size_t limbs = size() * kernels_->layout.element_limbs;
  if (polynomials.size() % limbs != 0) {
    throw InputError("the elements are not whole polynomials of " + std::to_string(size()));
  }
  const std::size_t count = polynomials.size() / limbs;
  const auto read = [&](Tile& tile) {
    for (std::size_t i = 0; i < count; ++i) tile.load(i, polynomials.subspan(i * limbs, limbs));
  };
  const auto write = [&](Tile& tile) {
    for (std::size_t i = 0; i < count; ++i) tile.store(polynomials.subspan(i * limbs, limbs), i);
  };
  transform(from, to, count, read, write, workers);
}

}  // namespace optimsm::poly
