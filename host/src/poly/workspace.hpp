#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "poly/kernels.hpp"
#include "support/buffer.hpp"
#include "support/secret.hpp"

namespace optimsm::poly {

/// The polynomials between two passes. Each is a matrix of the domain's sides, in bands of a column
/// for each lane. A band is followed by a gap, or its blocks would all want the same cache sets.
class Matrices {
 public:
  Matrices(const Kernels::Layout& layout, std::size_t count)
      : lanes_(layout.lanes),
        limbs_(layout.element_limbs),
        band_((layout.sides.rows + lanes_) * lanes_),
        bands_(layout.sides.columns / lanes_),
        memory_(count * step()) {}
  Matrices(const Matrices&) = delete;
  Matrices& operator=(const Matrices&) = delete;
  ~Matrices() {
    if (wiped_ * band_ * limbs_ < memory_.span().size()) wipe(memory_.span());
  }

  /// The limbs from one matrix to the next.
  [[nodiscard]] std::size_t step() const { return bands_ * band_ * limbs_; }

  /// The strip of columns of that number.
  template <class Word>
  [[nodiscard]] Places<Word> columns(std::size_t matrix, std::size_t band) const {
    return {&memory_[matrix * step() + band * band_ * limbs_], lanes_ * lanes_, lanes_, 1};
  }

  template <class Word>
  [[nodiscard]] Places<Word> rows(std::size_t matrix, std::size_t strip) const {
    return {&memory_[matrix * step() + strip * lanes_ * lanes_ * limbs_], band_, 1, lanes_};
  }

  /// For the thread that has just read the band for the last time, and has it in its cache.
  void wipe_band(std::size_t matrix, std::size_t band) {
    wipe(std::span(columns<Limb>(matrix, band).first, band_ * limbs_));
    ++wiped_;
  }

 private:
  std::size_t lanes_, limbs_;
  std::size_t band_;  // in elements, with its gap
  std::size_t bands_;
  Buffer<Limb> memory_;
  std::atomic<std::size_t> wiped_{0};
};

/// Memory for the strips of the jobs that run at once, which each hands on to a later one.
class Scratch {
 public:
  explicit Scratch(std::size_t words) : words_(words) {}

  template <class Job>
  void lend(const Job& job) {
    Buffer<Limb> buffer = take();
    job(buffer.span());
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(buffer));
  }

 private:
  Buffer<Limb> take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return Buffer<Limb>(words_, Contents::kSecret);
    Buffer<Limb> buffer = std::move(idle_.back());
    idle_.pop_back();
    return buffer;
  }

  std::size_t words_;
  std::mutex mutex_;
  std::vector<Buffer<Limb>> idle_;
};

}  // namespace optimsm::poly
