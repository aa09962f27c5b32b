#pragma once

#include <cstdint>
#include <span>
#include <string>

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

  /// Points [begin, end) of every plane, or bare. Every plane's checksums are verified either way.
  [[nodiscard]] Bases load(std::uint64_t begin, std::uint64_t end, bool with_planes,
                           Workers workers) const;

  /// Compares every checksum, and keeps no point.
  void verify(Workers workers) const;

 private:
  void read_header();
  void check_length() const;
  void read_origin();

  /// Verifies `count` blocks of each plane. `kept` takes those of as many planes as it has room
  /// for.
  void read_blocks(std::uint64_t first, std::uint64_t count, std::span<std::byte> kept,
                   Workers workers) const;

  [[noreturn]] void refuse(const std::string& cause) const;
  [[nodiscard]] std::uint64_t plane_offset(unsigned plane) const;
  [[nodiscard]] std::uint64_t checksum_offset(unsigned plane, std::uint64_t block) const;
  [[nodiscard]] std::uint64_t bytes_before(std::uint64_t block) const;  // within a plane

  std::string path_;
  InputFile file_;
  TableHeader header_{};
  const Group* group_ = nullptr;
  Origin origin_;
};

}  // namespace optimsm
