#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "table/table.hpp"
#include "table/table_header.hpp"

namespace optimsm {

void write_table(const Bases& bases, AtomicFile& file, Progress& progress);

/// A table file whose header and length are sound. Every fault is an InputError that names it.
///
/// Points are copied out of the file before their checksums are compared, so nothing that happens
/// to it later can change them.
class TableFile {
 public:
  explicit TableFile(const std::string& path);

  [[nodiscard]] const Group& group() const { return *group_; }
  [[nodiscard]] unsigned version() const { return header_.version; }
  [[nodiscard]] Shape shape() const { return {header_.window, header_.planes, header_.rounds}; }
  [[nodiscard]] std::uint64_t size() const { return header_.points; }
  [[nodiscard]] const Origin& origin() const { return origin_; }

  /// Whether the file records that its points have passed the subgroup check.
  [[nodiscard]] bool is_checked() const { return header_.checked == 1; }

  /// Points [begin, end) of every plane, or of the first alone. Every plane's checksums are
  /// verified either way, and every point that is kept is checked to be on the curve. If
  /// `validation` asks for the subgroup check and the file does not record it, the first plane gets
  /// it now.
  [[nodiscard]] Bases load(std::uint64_t begin, std::uint64_t end, bool with_planes,
                           Validation validation, Workers workers) const;

  /// Compares every checksum and checks that every point is on the curve. Keeps no point.
  void verify(Workers workers) const;

 private:
  void read_header();
  void check_length() const;
  void read_origin();

  /// Compares the checksums of `count` blocks of each plane, from block `first` on. `kept` takes
  /// the blocks of as many planes as it has room for. Those planes, or all if it is empty, must
  /// also lie on the curve.
  void read_blocks(std::uint64_t first, std::uint64_t count, std::span<Limb> kept,
                   Workers workers) const;

  /// Refuses planes that disagree on which points are infinity, which no multiples of points of the
  /// subgroup do. The table's first point is the file's point `begin`.
  void check_infinities(const Table& table, std::uint64_t begin, Workers workers) const;

  [[noreturn]] void refuse_point(unsigned plane, std::uint64_t index, std::string_view cause) const;
  [[noreturn]] void refuse(const std::string& cause) const;
  [[nodiscard]] std::uint64_t plane_offset(unsigned plane) const;
  [[nodiscard]] std::uint64_t checksum_offset(unsigned plane, std::uint64_t block) const;
  [[nodiscard]] std::uint64_t bytes_before(std::uint64_t block) const;  // within a plane
  [[nodiscard]] std::size_t limbs_between(std::uint64_t block, std::uint64_t later) const;

  std::string path_;
  InputFile file_;
  TableHeader header_{};
  const Group* group_ = nullptr;
  Origin origin_;
};

}  // namespace optimsm
