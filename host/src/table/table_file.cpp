#include "table/table_file.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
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

template <class T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

}  // namespace

void write_table(const Bases& bases, AtomicFile& file, Progress& progress) {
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
  file.write(std::as_bytes(std::span(checksums)));
  TableTrailer trailer = TableTrailer::of(bases.origin, header);
  file.write(bytes_of(trailer));
  file.commit();
}

TableFile::TableFile(const std::string& path) : path_(path), file_(path) {
  read_header();
  check_length();
  read_origin();
}

void TableFile::read_header() {
  file_.read(0, bytes_of(header_).first(std::min<std::uint64_t>(file_.size(), sizeof header_)));
  if (!std::ranges::equal(header_.magic, kTableMagic)) refuse("is not an optimsm table");
  if (file_.size() < sizeof header_) refuse("the table is cut short, within its header");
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
  const bool fits = size() <= file_.size() / group_->info().point_bytes() / header_.planes;
  const std::uint64_t length =
      checksum_offset(header_.planes, 0) + (header_.has_trailer() ? sizeof(TableTrailer) : 0);
  if (!fits || file_.size() != length) {
    refuse(std::string("the table is ") +
           (!fits || file_.size() < length ? "cut short" : "too long") + ": " +
           std::to_string(file_.size()) + " bytes for " + std::to_string(header_.planes) +
           " planes of " + std::to_string(size()) + " points");
  }
}

void TableFile::read_origin() {
  TableTrailer trailer{};
  if (header_.has_trailer()) {
    file_.read(file_.size() - sizeof trailer, bytes_of(trailer));
    if (!trailer.is_intact(header_)) refuse("the table is corrupt: its origin fails its checksum");
  }
  try {
    origin_ = header_.has_trailer() ? trailer.origin(header_) : header_.origin();
  } catch (const InputError& error) {
    refuse(std::string("the table is corrupt: ") + error.what());
  }
}

Bases TableFile::load(std::uint64_t begin, std::uint64_t end, bool with_planes,
                      Validation validation, Workers workers) const {
  if (begin > end || end > size()) {
    refuse("the table holds " + std::to_string(size()) + " points, not " + std::to_string(end));
  }
  const std::uint64_t first = begin / kBlockPoints;
  const std::size_t stride = limbs_between(first, blocks_of(end));
  const unsigned planes = with_planes ? header_.planes : 1;
  // Asked for at once, more than the machine has is refused before any of it is filled.
  const LimbBuffer memory(planes * stride);
  read_blocks(first, blocks_of(end) - first, memory.limbs, workers);

  const std::size_t limbs = group_->info().point_limbs();
  const bool checked = is_checked() || validation == Validation::kSubgroup;
  Bases bases{{with_planes ? shape() : Shape{}, {}}, origin_.from(begin)};
  for (unsigned plane = 0; plane < planes; ++plane) {
    const std::size_t start = plane * stride + begin % kBlockPoints * limbs;
    bases.table.planes.push_back(
        {group_, memory.limbs.subspan(start, (end - begin) * limbs), memory.owner, checked});
  }
  if (checked && !is_checked()) {
    if (const auto bad = group_->check_subgroup(bases.table.planes.front().limbs, workers)) {
      refuse("point " + std::to_string(begin + bad->index) + " " +
             std::string(describe(bad->fault)));
    }
  }
  if (checked) check_infinities(bases.table, begin, workers);
  return bases;
}

void TableFile::verify(Workers workers) const { read_blocks(0, blocks_of(size()), {}, workers); }

void TableFile::read_blocks(std::uint64_t first, std::uint64_t count, std::span<Limb> kept,
                            Workers workers) const {
  const std::size_t stride = limbs_between(first, first + count);
  workers.progress.expect(header_.planes * count);
  parallel_for(header_.planes * count, 1, workers, [&](std::size_t job, std::size_t /*end*/) {
    const unsigned plane = job / count;
    const std::uint64_t block = first + job % count;
    const std::size_t length = limbs_between(block, block + 1);
    const std::size_t place = plane * stride + limbs_between(first, block);
    const bool is_kept = place < kept.size();
    const Buffer<Limb> scratch(is_kept ? 0 : length);
    const std::span limbs = is_kept ? kept.subspan(place, length) : scratch.span();
    const std::span bytes = std::as_writable_bytes(limbs);
    std::uint32_t checksum = 0;
    file_.read(plane_offset(plane) + bytes_before(block), bytes);
    file_.read(checksum_offset(plane, block), bytes_of(checksum));
    if (crc32(bytes) != checksum) {
      file_.check_unchanged();
      refuse("the table is corrupt: plane " + std::to_string(plane) +
             " fails its checksum in the block from point " + std::to_string(block * kBlockPoints));
    }
    if (!is_kept && !kept.empty()) return;
    if (const std::optional<Rejection> bad = group_->check_curve(limbs)) {
      refuse_point(plane, block * kBlockPoints + bad->index, describe(bad->fault));
    }
  });
  // Another table of the same length would pass its own checksums.
  TableHeader again{};
  file_.read(0, bytes_of(again));
  if (again.checksum != header_.checksum) file_.refuse_as_changed();
  file_.check_unchanged();
}

void TableFile::check_infinities(const Table& table, std::uint64_t begin, Workers workers) const {
  workers.progress.expect(table.size());
  parallel_for(table.size(), kBlockPoints, workers, [&](std::size_t from, std::size_t to) {
    for (unsigned plane = 1; plane < table.planes.size(); ++plane) {
      for (std::size_t i = from; i < to; ++i) {
        if (all_zero(table.planes[plane].at(i)) == all_zero(table.planes.front().at(i))) continue;
        refuse_point(plane, begin + i,
                     "is no multiple of that point of plane 0: only one is infinity");
      }
    }
  });
}

void TableFile::refuse_point(unsigned plane, std::uint64_t index, std::string_view cause) const {
  refuse("the table is corrupt: point " + std::to_string(index) + " of plane " +
         std::to_string(plane) + " " + std::string(cause));
}

void TableFile::refuse(const std::string& cause) const { throw InputError(path_ + ": " + cause); }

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
