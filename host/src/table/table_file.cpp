#include "table/table_file.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "support/crc32.hpp"
#include "support/parallel.hpp"

namespace optimsm {
namespace {

static_assert(std::endian::native == std::endian::little, "tables are used as they lie on disk");

constexpr std::uint64_t kBlockPoints = 4096;  // under one checksum
constexpr unsigned kMaxWindow = 31;

/// Whether the planes and rounds cover every digit, with no plane or round to spare.
bool is_sound(const Shape& shape, const GroupInfo& group) {
  if (shape.window < 1 || shape.window > kMaxWindow) return false;
  const unsigned digits = group.digits(shape.window);
  return shape.rounds >= 1 && shape.rounds <= digits &&
         shape.planes == divide_up(digits, shape.rounds);
}

std::uint64_t blocks_of(std::uint64_t points) { return divide_up(points, kBlockPoints); }

Range blocks_around(Range points) { return {points.begin / kBlockPoints, blocks_of(points.end)}; }

}  // namespace

Seal append_table(const Bases& bases, AtomicFile& file, Progress& progress) {
  const Table& table = bases.table;
  TableHeader header = TableHeader::of(bases);
  file.write(bytes_of(header));

  const std::size_t block_bytes = kBlockPoints * table.group().info().point_bytes();
  std::vector<std::uint32_t> checksums;
  progress.expect(table.planes.size() * blocks_of(table.size()));
  for (const Points& plane : table.planes) {
    for (std::span rest = std::as_bytes(plane.limbs); !rest.empty(); progress.advance(1)) {
      const std::span block = rest.first(std::min(block_bytes, rest.size()));
      checksums.push_back(crc32(block));
      file.write(block);
      rest = rest.subspan(block.size());
    }
  }
  const std::span listed = std::as_bytes(std::span(checksums));
  file.write(listed);
  TableTrailer trailer = TableTrailer::of(bases.origin, header);
  file.write(bytes_of(trailer));
  const std::uint64_t plane_bytes = table.planes.front().limbs.size_bytes();
  return {sizeof header + table.planes.size() * plane_bytes + listed.size() + sizeof trailer,
          crc32(bytes_of(trailer).first(offsetof(TableTrailer, checksum)), crc32(listed))};
}

void write_table(const Bases& bases, AtomicFile& file, Progress& progress) {
  append_table(bases, file, progress);
  file.commit();
}

TableFile::TableFile(const std::string& path)
    : file_(std::make_shared<InputFile>(path)), extent_{0, file_->size()}, name_(path) {
  if (file_->starts_with(kKeyMagic)) refuse("is a saved key, and not a table of one section");
  open();
}

TableFile::TableFile(std::shared_ptr<const InputFile> file, Range extent, std::string name)
    : file_(std::move(file)), extent_(extent), name_(std::move(name)) {
  open();
}

void TableFile::open() {
  read_header();
  check_length();
  read_origin();
}

void TableFile::read_header() {
  read(0, bytes_of(header_).first(std::min<std::uint64_t>(extent_.size(), sizeof header_)));
  if (!std::ranges::equal(header_.magic, kTableMagic)) refuse("is not an optimsm table");
  if (extent_.size() < sizeof header_) refuse("the table is cut short, within its header");
  // A later version may keep its checksum elsewhere, so the version comes first.
  if (version() > kTableVersion) {
    refuse("the table has version " + std::to_string(version()) +
           ", newer than this optimsm, which reads up to version " + std::to_string(kTableVersion));
  }
  if (!header_.is_intact()) refuse("the table is corrupt: its header fails its checksum");

  group_ = group_with_id(header_.curve);
  if (group_ == nullptr) {
    refuse("the table is for curve number " + std::to_string(header_.curve) +
           ", which this optimsm does not know");
  }
  if (version() == 0 || !is_sound(shape(), group_->info())) {
    refuse("the table is corrupt: its header describes no table");
  }
}

void TableFile::check_length() const {
  // The first test keeps the arithmetic of the second from overflowing.
  const bool fits = size() <= extent_.size() / group_->info().point_bytes() / header_.planes;
  const std::uint64_t length =
      checksum_offset(header_.planes, 0) + (header_.has_trailer() ? sizeof(TableTrailer) : 0);
  if (!fits || extent_.size() != length) {
    refuse(std::string("the table is ") +
           (!fits || extent_.size() < length ? "cut short" : "too long") + ": " +
           std::to_string(extent_.size()) + " bytes for " + std::to_string(header_.planes) +
           " planes of " + std::to_string(size()) + " points");
  }
}

void TableFile::read_origin() {
  TableTrailer trailer{};
  if (header_.has_trailer()) {
    read(extent_.size() - sizeof trailer, bytes_of(trailer));
    if (!trailer.is_intact(header_)) refuse("the table is corrupt: its origin fails its checksum");
  }
  try {
    origin_ = header_.has_trailer() ? trailer.origin(header_) : header_.origin();
  } catch (const InputError& error) {
    refuse(std::string("the table is corrupt: ") + error.what());
  }
}

std::uint32_t TableFile::seal() const {
  const std::uint64_t start = checksum_offset(0, 0);
  std::vector<std::byte> covered(extent_.size() - start - sizeof(TableTrailer::checksum));
  read(start, covered);
  return crc32(covered);
}

Bases TableFile::load(std::uint64_t begin, std::uint64_t end, bool with_planes,
                      Validation validation, Workers workers) const {
  const Points first = first_plane({begin, end}, validation, workers);
  return {later_planes(first, begin, with_planes ? shape() : Shape{}, workers),
          origin_.from(begin)};
}

Points TableFile::first_plane(Range points, Validation validation, Workers workers) const {
  if (points.begin > points.end || points.end > size()) {
    refuse("the table holds " + std::to_string(size()) + " points, not " +
           std::to_string(points.end));
  }
  const Range blocks = blocks_around(points);
  const LimbBuffer memory(limbs_between(blocks.begin, blocks.end));
  workers.progress.expect(blocks.size());
  each_block(blocks, workers, [&](std::uint64_t block) {
    const std::span limbs =
        memory.limbs.subspan(limbs_between(blocks.begin, block), limbs_between(block, block + 1));
    read_block(0, block, limbs, workers.progress);
    check_curve(0, block, limbs);
  });

  const std::size_t point_limbs = group_->info().point_limbs();
  const std::span limbs =
      memory.limbs.subspan(points.begin % kBlockPoints * point_limbs, points.size() * point_limbs);
  const bool checks_now = validation == Validation::kSubgroup && !is_checked();
  if (const auto bad = checks_now ? group_->check_subgroup(limbs, workers) : std::nullopt) {
    refuse("point " + std::to_string(points.begin + bad->index) + " " +
           std::string(describe(bad->fault)));
  }
  return {group_, limbs, memory.owner, checks_now || is_checked()};
}

Table TableFile::later_planes(const Points& first, std::uint64_t begin, Shape wanted,
                              Workers workers) const {
  const Range points{begin, begin + first.size()};
  const Range blocks = blocks_around(points);
  const std::size_t stride = limbs_between(blocks.begin, blocks.end);
  const unsigned step = wanted == Shape{} ? header_.planes : wanted.rounds / header_.rounds;
  const unsigned later = (header_.planes - 1) / step;
  // Asked for at once, more than the machine has is refused before any of it is filled.
  const LimbBuffer memory(later * stride);
  Table table{wanted, {first}};
  for (unsigned i = 0; i < later; ++i) {
    const std::size_t start = i * stride + begin % kBlockPoints * group_->info().point_limbs();
    table.planes.push_back(
        {group_, memory.limbs.subspan(start, first.limbs.size()), memory.owner, first.is_checked});
  }

  workers.progress.expect((header_.planes - 1) * blocks.size());
  each_block(blocks, workers, [&](std::uint64_t block) {
    const std::size_t length = limbs_between(block, block + 1);
    const Buffer<Limb> scratch(step == 1 ? 0 : length);
    for (unsigned plane = 1; plane < header_.planes; ++plane) {
      if (plane % step != 0) {
        read_block(plane, block, scratch.span(), workers.progress);
        continue;
      }
      const unsigned kept = plane / step;
      const std::span limbs =
          memory.limbs.subspan((kept - 1) * stride + limbs_between(blocks.begin, block), length);
      read_block(plane, block, limbs, workers.progress);
      check_curve(plane, block, limbs);
      if (!first.is_checked) continue;
      check_infinities(table, kept, plane, begin,
                       points.within({block * kBlockPoints, (block + 1) * kBlockPoints}));
    }
  });
  return table;
}

void TableFile::verify(Workers workers) const {
  workers.progress.expect(header_.planes * blocks_of(size()));
  each_block({0, blocks_of(size())}, workers, [&](std::uint64_t block) {
    const Buffer<Limb> scratch(limbs_between(block, block + 1));
    for (unsigned plane = 0; plane < header_.planes; ++plane) {
      read_block(plane, block, scratch.span(), workers.progress);
      check_curve(plane, block, scratch.span());
    }
  });
}

void TableFile::each_block(Range blocks, Workers workers,
                           const std::function<void(std::uint64_t)>& body) const {
  run_jobs(blocks.size(), workers.threads, [&](std::size_t job) { body(blocks.begin + job); });
  // Another table of the same length would pass its own checksums.
  TableHeader again{};
  read(0, bytes_of(again));
  if (again.checksum != header_.checksum) file_->refuse_as_changed();
  file_->check_unchanged();
}

void TableFile::read_block(unsigned plane, std::uint64_t block, std::span<Limb> limbs,
                           Progress& progress) const {
  const std::span bytes = std::as_writable_bytes(limbs);
  std::uint32_t checksum = 0;
  read(plane_offset(plane) + bytes_before(block), bytes);
  read(checksum_offset(plane, block), bytes_of(checksum));
  if (crc32(bytes) != checksum) {
    file_->check_unchanged();
    refuse("the table is corrupt: plane " + std::to_string(plane) +
           " fails its checksum in the block from point " + std::to_string(block * kBlockPoints));
  }
  progress.advance(1);
}

void TableFile::check_curve(unsigned plane, std::uint64_t block,
                            std::span<const Limb> limbs) const {
  if (const std::optional<Rejection> bad = group_->check_curve(limbs)) {
    refuse_point(plane, block * kBlockPoints + bad->index, describe(bad->fault));
  }
}

void TableFile::check_infinities(const Table& table, unsigned kept, unsigned plane,
                                 std::uint64_t begin, Range points) const {
  const std::size_t limbs = group_->info().point_limbs();
  const auto is_infinity = [&](const Points& some, std::uint64_t index) {
    const std::span point = some.limbs.subspan((index - begin) * limbs, limbs);
    return point.front() == 0 && all_zero(point);
  };
  for (std::uint64_t i = points.begin; i < points.end; ++i) {
    if (is_infinity(table.planes[kept], i) == is_infinity(table.planes.front(), i)) continue;
    refuse_point(plane, i, "is no multiple of that point of plane 0: only one is infinity");
  }
}

void TableFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  file_->read(extent_.begin + offset, bytes);
}

void TableFile::refuse_point(unsigned plane, std::uint64_t index, std::string_view cause) const {
  refuse("the table is corrupt: point " + std::to_string(index) + " of plane " +
         std::to_string(plane) + " " + std::string(cause));
}

void TableFile::refuse(const std::string& cause) const { throw InputError(name_ + ": " + cause); }

std::uint64_t TableFile::plane_offset(unsigned plane) const {
  return sizeof header_ + plane * size() * group_->info().point_bytes();
}

std::uint64_t TableFile::checksum_offset(unsigned plane, std::uint64_t block) const {
  return plane_offset(header_.planes) + (plane * blocks_of(size()) + block) * sizeof(std::uint32_t);
}

std::uint64_t TableFile::bytes_before(std::uint64_t block) const {
  return std::min(block * kBlockPoints, size()) * group_->info().point_bytes();
}

std::size_t TableFile::limbs_between(std::uint64_t block, std::uint64_t later) const {
  return (bytes_before(later) - bytes_before(block)) / sizeof(Limb);
}

}  // namespace optimsm
