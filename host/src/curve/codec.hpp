#pragma once

#include <optional>
#include <vector>

#include "curve/fastest_batch.hpp"
#include "curve/records.hpp"

namespace optimsm {

/// Converts points of the curve `C` between memory form and one layout.
template <class C>
class PointCodec {
  using Fp = typename C::Coordinate;

 public:
  explicit PointCodec(const PointLayout& layout) : layout_(layout) {
    require_room(layout, C::kInfo);
    if (!layout.montgomery) return;
    to_stored_ = to_stored_ * Fp::one().twice().power(Limbs<1>{Limb{8} * layout.coordinate_bytes});
    from_stored_ = to_stored_.inverse();
  }

  /// Fills `points` from records that begin `stride` bytes apart, as far as the first that it
  /// refuses. Checks all but the subgroup.
  std::optional<Rejection> decode(std::span<const std::byte> bytes, std::size_t stride,
                                  std::span<Limb> points) const {
    std::optional<Rejection> bad;
    std::vector<Compressed> compressed;
    for (std::size_t i = 0; i < points.size() / C::kInfo.point_limbs() && !bad; ++i) {
      const PointRecord record =
          read_record(bytes.subspan(i * stride, layout_.bytes()), layout_, Fp::kLimbs);
      Affine<C> point = Affine<C>::infinity();
      if (const std::optional<Fault> fault = read(record, point)) {
        bad = {i, *fault};
      } else if (layout_.compressed && !record.infinity) {
        compressed.push_back({i, point.x, record.sign});
      } else {
        point.store(points, i);
      }
    }
    const std::optional<Rejection> earlier = decompress(compressed, points);
    return earlier ? earlier : bad;
  }

  void encode(const Affine<C>& point, std::span<std::byte> bytes) const {
    PointRecord record;
    store_limbs((point.x * to_stored_).limbs, record.x);
    store_limbs((point.y * to_stored_).limbs, record.y);
    record.infinity = point.is_infinity();
    record.sign = sign_of(point.y);
    write_record(record, layout_, bytes);
  }

 private:
  struct Compressed {
    std::size_t index;
    Fp x;
    bool sign;
  };

  [[nodiscard]] bool sign_of(const Fp& y) const {
    return layout_.flags == PointFlags::kParity ? (y.to_integer()[0] & 1) != 0 : y.is_large();
  }

  /// Leaves y alone if the layout is compressed.
  std::optional<Fault> read(const PointRecord& record, Affine<C>& point) const {
    if (record.fault || record.infinity) return record.fault;
    const auto x = load_limbs<Fp::kLimbs>(record.x);
    const auto y = load_limbs<Fp::kLimbs>(record.y);
    if (!Fp::in_range(x) || !Fp::in_range(y)) return Fault::kCoordinateRange;
    point.x = Fp::from_montgomery(x) * from_stored_;
    if (layout_.compressed) return std::nullopt;
    point.y = Fp::from_montgomery(y) * from_stored_;
    return point.satisfies_equation() ? std::nullopt : std::optional(Fault::kOffCurve);
  }

  std::optional<Rejection> decompress(const std::vector<Compressed>& compressed,
                                      std::span<Limb> points) const {
    std::vector<Fp> squares;
    squares.reserve(compressed.size());
    for (const Compressed& point : compressed) squares.push_back(Affine<C>::y_squared(point.x));
    const std::vector<std::optional<Fp>> roots = square_roots<C>(squares);
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const auto& [index, x, sign] = compressed[i];
      const std::optional<Fp>& y = roots[i];
      if (!y) return Rejection{index, Fault::kOffCurve};
      Affine<C>{x, sign_of(*y) == sign ? *y : -*y}.store(points, index);
    }
    return std::nullopt;
  }

  PointLayout layout_;
  Fp to_stored_ =
      Fp::from_montgomery({1});  // a product with this has the stored integer as its limbs
  Fp from_stored_ = Fp::from_integer(Fp::one().limbs);
};

}  // namespace optimsm
