#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "support/range.hpp"
#include "table/table.hpp"
#include "table/table_header.hpp"

namespace optimsm {

/// What a larger file records of one of its parts, so that no other part can pass for it.
struct Seal {
  std::uint64_t bytes = 0;
  std::uint32_t checksum = 0;
};

/// Writes a table as the next part of a file.
Seal append_table(const Bases& bases, AtomicFile& file, Progress& progress);

/// Writes a table as the whole file, and commits that.
void write_table(const Bases& bases, AtomicFile& file, Progress& progress);

/// A table file whose header and length are sound. Every fault is an InputError that names it.
///
/// Points are copied out of the file before their checksums are compared, so nothing that happens
/// to it later can change them.
class TableFile {
 public:
  explicit TableFile(const std::string& path);

  /// A table that is a part of a file. Messages call it `name`.
  TableFile(std::shared_ptr<const InputFile> file, Range extent, std::string name);

  [[nodiscard]] const Group& group() const { return *group_; }
  [[nodiscard]] unsigned version() const { return header_.version; }
  [[nodiscard]] Shape shape() const { return {header_.window, header_.planes, header_.rounds}; }
  [[nodiscard]] std::uint64_t size() const { return header_.points; }
  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] Range extent() const { return extent_; }

  /// The checksum over its blocks' checksums and its origin, as in the Seal that append_table()
  /// gave. The table must have a trailer.
  [[nodiscard]] std::uint32_t seal() const;

  /// Whether the file records that its points have passed the subgroup check.
  [[nodiscard]] bool is_checked() const { return header_.checked == 1; }

  /// Points [begin, end) of every plane, or of the first alone. Every plane's checksums are
  /// verified either way, and every point that is kept is checked to be on the curve. If
  /// `validation` asks for the subgroup check and the file does not record it, the first plane gets
  /// it now.
  [[nodiscard]] Bases load(std::uint64_t begin, std::uint64_t end, bool with_planes,
                           Validation validation, Workers workers) const;

  /// Reads and checks these points of plane 0 as load() does, and touches no other plane.
  [[nodiscard]] Points first_plane(Range points, Validation validation, Workers workers) const;

  /// Completes a table whose plane 0 is `first`, which first_plane() read from point `begin` on.
  /// `wanted` is Shape{}, or has the file's window and a multiple of its rounds.
  [[nodiscard]] Table later_planes(const Points& first, std::uint64_t begin, Shape wanted,
                                   Workers workers) const;

  /// Compares every checksum and checks that every point is on the curve. Keeps no point.
  void verify(Workers workers) const;

 private:
  void open();
  void read_header();
  void check_length() const;
  void read_origin();

  /// Shares the blocks among the threads, and then refuses a file that has changed meanwhile.
  void each_block(Range blocks, Workers workers,
                  const std::function<void(std::uint64_t)>& body) const;

  /// Fills `limbs` with one block, and compares its checksum.
  void read_block(unsigned plane, std::uint64_t block, std::span<Limb> limbs,
                  Progress& progress) const;

  void check_curve(unsigned plane, std::uint64_t block, std::span<const Limb> limbs) const;

  /// Refuses a plane that disagrees with the first on which of these points are infinity, as no
  /// multiples of points of the subgroup do. The table's first point is the file's point `begin`.
  void check_infinities(const Table& table, unsigned kept, unsigned plane, std::uint64_t begin,
                        Range points) const;

  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  [[noreturn]] void refuse_point(unsigned plane, std::uint64_t index, std::string_view cause) const;
  [[noreturn]] void refuse(const std::string& cause) const;
  [[nodiscard]] std::uint64_t plane_offset(unsigned plane) const;
  [[nodiscard]] std::uint64_t checksum_offset(unsigned plane, std::uint64_t block) const;
  [[nodiscard]] std::uint64_t bytes_before(std::uint64_t block) const;  // within a plane
  [[nodiscard]] std::size_t limbs_between(std::uint64_t block, std::uint64_t later) const;

  std::shared_ptr<const InputFile> file_;
  Range extent_;
  std::string name_;
  TableHeader header_{};
  const Group* group_ = nullptr;
  Origin origin_;
};

}  // namespace optimsm
