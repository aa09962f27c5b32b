#pragma once

#include <vector>

#include "curve/codec.hpp"
#include "curve/equation.hpp"
#include "curve/fastest_batch.hpp"
#include "curve/first_rejection.hpp"
#include "curve/point.hpp"
#include "curve/registry.hpp"
#include "curve/split.hpp"
#include "curve/subgroup.hpp"
#include "curves.hpp"
#include "support/parallel.hpp"

namespace optimsm {

template <class C>
class GroupOf final : public Group {
  using Fp = typename C::Coordinate;
  using Fr = Field<typename C::Scalar>;
  static constexpr std::size_t kPointLimbs = C::kInfo.point_limbs();

 public:
  [[nodiscard]] const GroupInfo& info() const override { return C::kInfo; }
  [[nodiscard]] const Curve& curve() const override { return curve_of<typename C::Curve>(); }

  [[nodiscard]] Sum add(const Sum& left, const Sum& right) const override {
    return (Jacobian<C>::from(left) += Jacobian<C>::from(right)).to_sum();
  }

  [[nodiscard]] Sum negated(const Sum& sum) const override {
    auto point = Jacobian<C>::from(sum);
    point.y = -point.y;
    return point.to_sum();
  }

  [[nodiscard]] Sum shifted(const Sum& sum, unsigned doublings) const override {
    auto point = Jacobian<C>::from(sum);
    point.shift(doublings);
    return point.to_sum();
  }

  [[nodiscard]] Sum times(const Sum& sum, std::span<const Limb> factor) const override {
    return Jacobian<C>::from(sum).times(factor).to_sum();
  }

  [[nodiscard]] std::optional<Sum> from_homogeneous(std::span<const Limb> xyz) const override {
    const auto coordinate = [&](std::size_t i) {
      return Fp::reduce(xyz.subspan(i * Fp::kLimbs, Fp::kLimbs));
    };
    const Fp x = coordinate(0);
    const Fp y = coordinate(1);
    const Fp z = coordinate(2);
    const Fp zz = z.square();
    const Fp lower_terms = Fp::from_montgomery(C::kA) * x + Fp::from_montgomery(C::kB) * z;
    if (y.square() * z != x.square() * x + lower_terms * zz) return std::nullopt;
    if (y.is_zero() && z.is_zero()) return std::nullopt;
    return Jacobian<C>{x * z, y * zz, z}.to_sum();
  }

  [[nodiscard]] bool is_on_curve(const Sum& sum) const override {
    const auto [x, y, z] = Jacobian<C>::from(sum);
    const Fp zz = z.square();
    const Fp lower_terms = Fp::from_montgomery(C::kA) * x + Fp::from_montgomery(C::kB) * zz;
    return z.is_zero() || y.square() == x.square() * x + lower_terms * zz.square();
  }

  [[nodiscard]] bool contains(const Sum& sum) const override {
    const auto point = Jacobian<C>::from(sum);
    if (point.is_infinity()) return true;
    const std::array affine{point.to_affine()};
    if (!affine[0].satisfies_equation()) return false;
    if constexpr (C::kPrimeOrder) {
      return true;
    } else {
      return !test_each<C>(affine);
    }
  }

  [[nodiscard]] Sum from_affine(std::span<const Limb> point) const override {
    return Jacobian<C>::from(Affine<C>::load(point)).to_sum();
  }

  void to_affine(const Sum& sum, std::span<Limb> point) const override {
    Jacobian<C>::from(sum).to_affine().store(point);
  }

  void split(std::span<const Limb> scalars, std::span<Limb> parts) const override {
    for (std::size_t i = 0; i < scalars.size() / Fr::kLimbs; ++i) {
      store_limbs(split_scalar<C>(load_limbs<Fr::kLimbs>(scalars, i)), parts, i);
    }
  }

  void shift(std::span<const Limb> from, std::span<Limb> to, unsigned doublings,
             Workers workers) const override {
    constexpr std::size_t kGrain = C::Base::kLimbs > 6 ? 16 : 128;  // the points of one inversion
    parallel_for(from.size() / kPointLimbs, kGrain, workers, [&](auto begin, auto end) {
      std::vector<Jacobian<C>> points;
      points.reserve(end - begin);
      for (std::size_t i = begin; i < end; ++i) {
        points.push_back(Jacobian<C>::from(Affine<C>::load(from, i)));
      }
      shift_all<C>(points, doublings);
      normalize<C>(points, to.subspan(begin * kPointLimbs));
    });
  }

  [[nodiscard]] std::optional<Rejection> decode_points(
      std::span<const std::byte> bytes, std::size_t stride, const PointLayout& layout,
      Validation validation, std::span<Limb> points, Workers workers) const override {
    const PointCodec<C> codec(layout);
    const std::size_t count = points.size() / kPointLimbs;
    require_records(bytes.size(), count, stride, layout.bytes());
    const bool tests_subgroup = validation == Validation::kSubgroup && !C::kPrimeOrder;
    workers.progress.expect(tests_subgroup ? 2 * count : count);

    constexpr std::size_t kGrain = 64;  // 40 ms of square roots on the widest curve
    const auto bad = first_rejection(count, kGrain, workers.threads, [&](auto begin, auto end) {
      workers.progress.advance(end - begin);
      return codec.decode(bytes.subspan(begin * stride), stride,
                          points.subspan(begin * kPointLimbs, (end - begin) * kPointLimbs));
    });
    if (!tests_subgroup) return bad;
    const auto decoded = points.first((bad ? bad->index : count) * kPointLimbs);
    const std::optional<std::uint64_t> outsider = first_outsider<C>(decoded, workers);
    return outsider ? Rejection{*outsider, Fault::kOutsideSubgroup} : bad;
  }

  [[nodiscard]] std::optional<Rejection> check_curve(std::span<const Limb> points) const override {
    return check_equation<C>(points);
  }

  [[nodiscard]] std::optional<Rejection> check_subgroup(std::span<const Limb> points,
                                                        Workers workers) const override {
    if (!C::kPrimeOrder) workers.progress.expect(points.size() / kPointLimbs);
    const std::optional<std::uint64_t> outsider = first_outsider<C>(points, workers);
    return outsider ? std::optional(Rejection{*outsider, Fault::kOutsideSubgroup}) : std::nullopt;
  }

  void encode_points(std::span<const Limb> points, const PointLayout& layout,
                     std::span<std::byte> bytes, std::size_t stride,
                     Workers workers) const override {
    constexpr std::size_t kGrain = 4096;
    const PointCodec<C> codec(layout);
    const std::size_t count = points.size() / kPointLimbs;
    require_records(bytes.size(), count, stride, layout.bytes());
    workers.progress.expect(count);
    parallel_for(count, kGrain, workers, [&](auto begin, auto end) {
      for (std::size_t i = begin; i < end; ++i) {
        codec.encode(Affine<C>::load(points, i), bytes.subspan(i * stride, layout.bytes()));
      }
    });
  }

  void progression(std::span<const Limb> first, std::span<const Limb> step, std::span<Limb> points,
                   Workers workers) const override {
    constexpr std::size_t kGrain = 2048;
    const Jacobian<C> start = generator().times(first);
    const Affine<C> difference = generator().times(step).to_affine();
    workers.progress.expect(points.size() / kPointLimbs);
    parallel_for(points.size() / kPointLimbs, kGrain, workers, [&](auto begin, auto end) {
      Jacobian<C> next = Jacobian<C>::from(difference).times(Limbs<1>{begin});
      next += start;
      std::vector<Jacobian<C>> run(end - begin);
      for (Jacobian<C>& point : run) {
        point = next;
        next += difference;
      }
      normalize<C>(run, points.subspan(begin * kPointLimbs));
    });
  }

  [[nodiscard]] Sum progression_msm(std::span<const Limb> first, std::span<const Limb> step,
                                    std::span<const Limb> scalars) const override {
    const Fr difference = Fr::reduce(step);
    Fr logarithm = Fr::reduce(first);
    Fr total = Fr::zero();  // as a plain integer, like the scalars
    for (std::size_t i = 0; i < scalars.size() / Fr::kLimbs; ++i) {
      total.set_sum(total, logarithm * Fr::from_montgomery(load_limbs<Fr::kLimbs>(scalars, i)));
      logarithm.set_sum(logarithm, difference);
    }
    return generator().times(total.limbs).to_sum();
  }

 private:
  static Jacobian<C> generator() { return Jacobian<C>::from(Affine<C>::generator()); }
};

template <class C>
const Group& group_of() {
  static const GroupOf<C> group;
  return group;
}

}  // namespace optimsm
