#pragma once

// The one source of every code's Kernels. This is compiled for one instruction set: see
// field/vector/target.hpp for how to include it.

#include "poly/roots.hpp"

namespace optimsm::poly {

/// `Math` is ScalarMath or a LaneMath, for the field of `P`.
template <class Math, class P>
class KernelsIn final : public Kernels {
  using Fr = Field<P>;
  using Value = typename Math::Value;
  using Multiplier = typename Math::Multiplier;
  using Elements = std::array<Fr*, Math::kWidth>;

  static constexpr std::size_t kWidth = Math::kWidth;

 public:
  KernelsIn(std::string_view code, Sides sides)
      : Kernels({code, sides, kWidth, P::kLimbs, sizeof(Value) / sizeof(Limb)}),
        roots_(sides),
        radix_(Math::radix()),
        by_radix_(Math::multiplier(radix_)) {
    tree_.reserve(sides.columns);
    for (const Fr& root : roots_.tree()) tree_.push_back(Math::multiplier(root));
  }

  void load(Strip out, Places<const Limb> places) const override {
    for (std::size_t k = 0; k < out.length; ++k) {
      prefetch(places, k, out.length);
      Math::load(entries(out)[k], elements(places, k));
    }
  }

  void store(Places<Limb> places, Strip in) const override {
    for (std::size_t k = 0; k < in.length; ++k) {
      prefetch(places, k, in.length);
      Math::store(elements(places, k), Math::reduced(entry(in, k)));
    }
  }

  void store_twiddled(Places<Limb> places, std::size_t step, std::span<const Strip> in,
                      const Twiddles& twiddles) const override {
    const Fr scale = twiddles.divides ? radix_ * roots_.inverse_size() : radix_;
    Value twiddle{};
    typename Math::Multipliers ratio{};
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      Math::set_lane(twiddle, lane, roots_.power(twiddles.start, lane) * scale);
      Math::set_lane(ratio, lane, roots_.power(twiddles.ratio, lane));
    }
    const std::size_t length = in.front().length;
    for (std::size_t k = 0; k < length; ++k) {
      Places<Limb> own = places;
      for (const Strip& strip : in) {
        prefetch(own, k, length);
        Math::store(elements(own, k), Math::product(entry(strip, k), twiddle));
        own.first += step;
      }
      Math::set(twiddle, Math::shrunk(Math::times(twiddle, ratio)));
    }
  }

  /// Descends the tree of factors, and finishes a block of its leaves while that is in the cache.
  void transform(Strip strip) const override {
    const std::size_t block = std::min(strip.length, kBlock);
    for (std::size_t first = 0; first < strip.length; first += block) {
      for (std::size_t span = strip.length; span > 1; span /= 2) {
        if (first % span == 0) butterflies(strip, span / 2, first / 2, std::max(span, block) / 2);
      }
    }
  }

  void twist(Strip out, Strip in, int power) const override {
    for (std::size_t k = 0; k < in.length; ++k) {
      if (power == 0 || k == 0) {
        Math::set(entries(out)[k], Math::shrunk(entry(in, k)));
        continue;
      }
      // The root to the power of -k is minus the root to the power of length - k.
      const Order sense = power > 0 ? Order::kForward : Order::kInverse;
      Value twisted = Math::times(entry(in, k), tree_[roots_.position(sense, k, in.length)]);
      if (power < 0) Math::set(twisted, Math::shrunk(Math::subtract({}, twisted)));
      Math::set(entries(out)[k], twisted);
    }
  }

  void multiply(Strip out, Strip a, Strip b) const override {
    for (std::size_t i = 0; i < out.length; ++i) {
      Math::set(entries(out)[i],
                Math::times(Math::product(entries(a)[i], entries(b)[i]), by_radix_));
    }
  }

  void subtract(Strip out, Strip a, Strip b) const override {
    for (std::size_t i = 0; i < out.length; ++i) {
      Math::set(entries(out)[i], Math::shrunk(Math::subtract(Math::shrunk(entries(a)[i]),
                                                             Math::shrunk(entries(b)[i]))));
    }
  }

 private:
  /// So many entries and their multipliers fit the first cache.
  static constexpr std::size_t kBlock = 32;

  /// `count` butterflies from number `first` on, of the level whose nodes hold 2 half entries.
  ///
  /// Each level adds a fresh value to the lower entry, which is shrunk before it runs out of room.
  [[gnu::noinline]] void butterflies(Strip strip, std::size_t half, std::size_t first,
                                     std::size_t count) const {
    const int shift = std::countr_zero(half);
    const int level = std::countr_zero(strip.length) - 1 - shift;
    const bool is_full = level > 0 && level % (Math::kRoom - 1) == 0;
    for (std::size_t i = first; i < first + count; ++i) {
      const std::size_t node = i >> shift;
      Value& lower = entries(strip)[i + (node << shift)];
      Value& upper = (&lower)[half];
      if (is_full) Math::set(lower, Math::shrunk(lower));
      if (node > 0) {
        Math::cross(lower, upper, Math::times(upper, tree_[node]));
      } else if (level > 0) {
        Math::cross(lower, upper, Math::shrunk(upper));
      } else {
        Math::cross(lower, upper, upper);
      }
    }
  }

  [[gnu::always_inline]] static Value* entries(Strip strip) {
    return reinterpret_cast<Value*>(strip.words);
  }

  [[nodiscard]] [[gnu::always_inline]] const Value& entry(Strip strip, std::size_t k) const {
    return entries(strip)[roots_.position(strip.order, k, strip.length)];
  }

  template <class Word>
  [[gnu::always_inline]] static Elements elements(const Places<Word>& places, std::size_t k) {
    Fr* const first = reinterpret_cast<Fr*>(const_cast<Limb*>(places.first)) +
                      k / kWidth * places.run_step + k % kWidth * places.entry_step;
    Elements result;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kWidth; ++i) result[i] = first + i * places.lane_step;
    return result;
  }

  /// The steps between a strip's elements are too long for the processor to foresee.
  template <class Word>
  [[gnu::always_inline]] static void prefetch(const Places<Word>& places, std::size_t k,
                                              std::size_t length) {
    constexpr std::size_t kAhead = 8;
    const Elements ahead = elements(places, (k + kAhead) & (length - 1));
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kWidth; ++i) __builtin_prefetch(ahead[i]);
  }

  Roots<P> roots_;
  Fr radix_;
  Multiplier by_radix_;
  std::vector<Multiplier> tree_;
};

}  // namespace optimsm::poly
