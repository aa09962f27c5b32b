#include "groth16/key_file.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "support/crc32.hpp"

namespace optimsm::groth16 {
namespace {

constexpr std::size_t kFixedPart = 0;
constexpr std::size_t kFirstTablePart = 1;
constexpr std::size_t kTermsPart = KeyHeader::kParts - 1;

/// A zkey counts its variables, rows and terms in 32 bits too.
constexpr std::uint64_t kMaxCount = std::numeric_limits<std::uint32_t>::max();

Origin origin_of(const Key& key, Set set) {
  Origin origin{.format = key.circuit ? "zkey" : "",
                .section = std::string(kSetNames[set]),
                .role = set == kH ? Role::kQuotient : Role::kWitness,
                .size = key[set].size(),
                .witness_begin = set == kC ? key.ic.size() : 0};
  origin.check(origin.size);
  return origin;
}

}  // namespace

void write_key(const Key& key, const std::function<Table(Set)>& table_of, AtomicFile& file,
               Progress& progress) {
  KeyHeader header{};
  file.write(bytes_of(header));
  const auto append = [&](std::size_t part, std::span<const std::byte> bytes) {
    progress.advance(0);
    file.write(bytes);
    header.lengths[part] += bytes.size();
    header.checksums[part] = crc32(bytes, header.checksums[part]);
  };
  for (const Points& points : {key.fixed_g1, key.fixed_g2, key.gamma, key.ic}) {
    append(kFixedPart, std::as_bytes(points.limbs));
  }
  for (std::size_t part = kFirstTablePart; const Set set : kSections) {
    const Seal seal = append_table({table_of(set), origin_of(key, set)}, file, progress);
    header.lengths[part] = seal.bytes;
    header.checksums[part++] = seal.checksum;
  }
  if (key.circuit) key.circuit->write_terms([&](auto records) { append(kTermsPart, records); });

  std::ranges::copy(kKeyMagic, header.magic.begin());
  header.version = kKeyVersion;
  header.curve = key.a.group->info().id;
  header.has_matrices = key.circuit ? 1 : 0;
  header.checksum = checksum_of(header);
  file.rewind();
  file.write(bytes_of(header));
  file.commit();
}

void write_key(const Prover& prover, AtomicFile& file, Progress& progress) {
  const auto table_of = [&](Set set) { return prover.tables()[set].table(progress).table; };
  write_key(prover.key(), table_of, file, progress);
}

KeyFile::KeyFile(std::shared_ptr<const InputFile> file) : file_(std::move(file)) {
  read_header();
  check_length();
  open_tables();
  read_fixed_points();
  find_arrays();
}

void KeyFile::read_header() {
  if (!file_->starts_with(kKeyMagic)) refuse("is not a saved key");
  if (file_->size() < sizeof stored_) refuse("the saved key is cut short, within its header");
  file_->read(0, bytes_of(stored_));
  // A later version may keep its checksum elsewhere, so the version comes first.
  if (version() > kKeyVersion) {
    refuse("the saved key has version " + std::to_string(version()) +
           ", newer than this optimsm, which reads up to version " + std::to_string(kKeyVersion));
  }
  if (stored_.checksum != checksum_of(stored_)) {
    refuse("the saved key is corrupt: its header fails its checksum");
  }
  header_.group = group_with_id(stored_.curve);
  if (header_.group != nullptr) header_.g2 = group_on(header_.group->curve(), 2);
  if (header_.g2 == nullptr) {
    refuse("the saved key is for curve number " + std::to_string(stored_.curve) +
           ", on which this optimsm makes no proofs");
  }
  if (version() == 0 || header_.group == header_.g2 || stored_.has_matrices > 1 ||
      (stored_.has_matrices == 0 && stored_.lengths[kTermsPart] != 0)) {
    refuse("the saved key is corrupt: its header describes no key");
  }
}

void KeyFile::check_length() const {
  std::uint64_t left = file_->size() - sizeof stored_;
  const std::string size = ": it has " + std::to_string(file_->size()) + " bytes";
  for (const std::uint64_t length : stored_.lengths) {
    if (length > left) refuse("the saved key is cut short" + size + ", and its parts take more");
    left -= length;
  }
  if (left != 0) refuse("the saved key is too long" + size + ", and its parts take fewer");
}

void KeyFile::open_tables() {
  for (std::size_t part = kFirstTablePart; const Set set : kSections) {
    const std::string name = "section " + std::string(kSetNames[set]);
    tables_[set] = std::make_shared<TableFile>(file_, extent(part), file_->path() + ": " + name);
    if (tables_[set]->version() < 2 || tables_[set]->seal() != stored_.checksums[part++]) {
      refuse("the saved key is corrupt: the checksums of " + name +
             " are damaged, or are those of another key");
    }
  }
}

void KeyFile::read_fixed_points() {
  const std::size_t in_g1 = header_.group->info().point_bytes();
  const std::size_t in_g2 = header_.g2->info().point_bytes();
  Range rest = extent(kFixedPart);
  if (rest.size() <= 3 * (in_g1 + in_g2) || rest.size() % in_g1 != 0) {
    refuse("the saved key is corrupt: its first part is no verification key");
  }
  const auto take = [&](std::size_t length) {
    std::vector<std::byte> bytes(length);
    file_->read(std::exchange(rest.begin, rest.begin + length), bytes);
    return bytes;
  };
  header_.fixed_g1 = take(3 * in_g1);
  header_.fixed_g2 = take(2 * in_g2);
  header_.gamma = take(in_g2);
  header_.ic = {rest.begin, rest.size() / in_g1};
}

void KeyFile::find_arrays() {
  iden3::Groth16Key& key = header_;
  bool fits = true;
  const auto array = [&](Set set) {
    const TableFile& table = *tables_[set];
    fits &= &table.group() == (set == kB2 ? key.g2 : key.group) && table.size() <= kMaxCount;
    return iden3::Array{table.extent().begin + sizeof(TableHeader), table.size()};
  };
  key.a = array(kA);
  key.b1 = array(kB1);
  key.b2 = array(kB2);
  key.c = array(kC);
  key.h = array(kH);
  const Range terms = extent(kTermsPart);
  const std::size_t term_bytes = iden3::kTermPlaceBytes + key.group->info().scalar_bytes();
  key.terms = {terms.begin, terms.size() / term_bytes};
  if (!fits || key.b1.count != key.a.count || key.b2.count != key.a.count ||
      key.ic.count + key.c.count != key.a.count || terms.size() % term_bytes != 0 ||
      key.terms.count > kMaxCount) {
    refuse("the saved key is corrupt: its parts do not belong together");
  }
  key.variables = key.a.count;
  key.public_values = key.ic.count - 1;
  key.domain = key.h.count;
  key.is_provable = stored_.has_matrices == 1;
}

void KeyFile::check_fixed_points(Progress& progress) const {
  check_part(kFixedPart, "its fixed points", progress);
}

void KeyFile::check_terms(Progress& progress) const {
  check_part(kTermsPart, "its matrices", progress);
}

void KeyFile::verify(Workers workers) const {
  check_fixed_points(workers.progress);
  check_terms(workers.progress);
  for (const Set set : kSections) tables_[set]->verify(workers);
}

void KeyFile::check_part(std::size_t part, const std::string& name, Progress& progress) const {
  constexpr std::uint64_t kPiece = 1 << 18;
  const Buffer<std::byte> scratch(kPiece);
  std::uint32_t checksum = 0;
  for (const Range piece : extent(part).cut(kPiece)) {
    progress.advance(0);
    const std::span bytes = scratch.span().first(piece.size());
    file_->read(piece.begin, bytes);
    checksum = crc32(bytes, checksum);
  }
  if (checksum == stored_.checksums[part]) return;
  file_->check_unchanged();
  refuse("the saved key is corrupt: " + name + " fail their checksum");
}

Range KeyFile::extent(std::size_t part) const {
  const std::span before = std::span(stored_.lengths).first(part);
  const std::uint64_t begin =
      std::accumulate(before.begin(), before.end(), std::uint64_t{sizeof stored_});
  return {begin, begin + stored_.lengths[part]};
}

void KeyFile::refuse(const std::string& cause) const {
  throw InputError(file_->path() + ": " + cause);
}

}  // namespace optimsm::groth16
