#pragma once

#include <optional>
#include <vector>

#include "curve/records.hpp"
#include "curve/square_roots.hpp"

namespace optimsm {

/// Converts points of the curve `C` between memory form and one layout.
template <class C>
class PointCodec {
  using Fp = typename C::Coordinate;
  using Base = Field<typename C::Base>;
  static constexpr unsigned kDegree = C::kInfo.degree;

 public:
  explicit PointCodec(const PointLayout& layout) : layout_(layout) {
    require_room(layout, C::kInfo);
    if (!layout.montgomery) return;
    const Limb bits = Limb{8} * layout.coordinate_bytes / kDegree;
    to_stored_ = to_stored_ * Base::one().twice().power(Limbs<1>{bits});
    from_stored_ = to_stored_.inverse();
  }

  /// Fills `points` from records that begin `stride` bytes apart, as far as the first that it
  /// refuses. Checks all but the subgroup.
  std::optional<Rejection> decode(std::span<const std::byte> bytes, std::size_t stride,
                                  std::span<Limb> points) const {
    std::optional<Rejection> bad;
    std::vector<Compressed> compressed;
    for (std::size_t i = 0; i < points.size() / C::kInfo.point_limbs() && !bad; ++i) {
      const PointRecord record = read_record(bytes.subspan(i * stride, layout_.bytes()), layout_);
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
    write(point.x, record.x);
    write(point.y, record.y);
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
    const bool by_parity =
        layout_.flags == PointFlags::kParity || layout_.flags == PointFlags::kPasta;
    return by_parity ? y.is_odd() : y.is_large();
  }

  /// The first limb of c0 or c1 in a stored coordinate.
  [[nodiscard]] std::size_t start(unsigned index) const {
    return index * (layout_.coordinate_bytes / kDegree / sizeof(Limb));
  }

  void write(const Fp& coordinate, std::span<Limb> stored) const {
    const auto parts = std::bit_cast<std::array<Base, kDegree>>(coordinate);
    for (unsigned i = 0; i < kDegree; ++i) {
      store_limbs((parts[i] * to_stored_).limbs, stored.subspan(start(i)));
    }
  }

  /// Converts a stored coordinate to memory form. False if it is out of range.
  bool read(std::span<const Limb> stored, Fp& coordinate) const {
    std::array<Base, kDegree> parts;
    for (unsigned i = kDegree; i-- > 0; stored = stored.first(start(i))) {
      const auto value = load_limbs<Base::kLimbs>(stored.subspan(start(i)));
      if (!Base::in_range(value) || !all_zero(stored.subspan(start(i) + Base::kLimbs)))
        return false;
      parts[i].set_product(Base::from_montgomery(value), from_stored_);
    }
    coordinate = std::bit_cast<Fp>(parts);
    return true;
  }

  /// Converts a record's coordinates, and gives its fault if it has one. Leaves y alone if the
  /// layout is compressed.
  std::optional<Fault> read(const PointRecord& record, Affine<C>& point) const {
    if (record.fault || record.infinity) return record.fault;
    if (!read(record.x, point.x)) return Fault::kCoordinateRange;
    if (layout_.compressed) return std::nullopt;
    if (!read(record.y, point.y)) return Fault::kCoordinateRange;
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
  /// A product with this has the stored integer as its limbs.
  Base to_stored_ = Base::from_montgomery({1});
  Base from_stored_ = Base::from_integer(Base::one().limbs);
};

}  // namespace optimsm
