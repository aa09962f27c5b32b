// A saved key: a whole proving key with its tables in one file, as docs/tables.md describes it.

#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "groth16/prover.hpp"
#include "support/files.hpp"

namespace optimsm::groth16 {

inline constexpr std::uint32_t kKeyVersion = 1;

/// Writes the key and commits the file. It asks table_of() for each set's planes in turn, and keeps
/// them no longer than it takes to write them.
void write_key(const Key& key, const std::function<Table(Set)>& table_of, AtomicFile& file,
               Progress& progress);

/// The same with the tables that a prover has. Planes that only devices have are computed again.
void write_key(const Prover& prover, AtomicFile& file, Progress& progress);

struct KeyHeader {
  /// The fixed points, a table for each of kSections, and the terms.
  static constexpr std::size_t kParts = kSets + 2;

  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t curve;
  std::array<std::uint64_t, kParts> lengths;
  std::array<std::uint32_t, kParts> checksums;
  std::uint32_t has_matrices;
  std::array<std::uint32_t, 5> reserved;
  std::uint32_t checksum;
};
static_assert(sizeof(KeyHeader) == 128);

/// A saved key whose headers and length are sound, and whose tables were written with it. Every
/// fault is an InputError that names the file.
class KeyFile {
 public:
  explicit KeyFile(std::shared_ptr<const InputFile> file);

  [[nodiscard]] unsigned version() const { return stored_.version; }

  /// The key described as a zkey's header is. Its arrays are the tables' first planes, and it is
  /// provable if it has matrices.
  [[nodiscard]] const iden3::Groth16Key& header() const { return header_; }

  [[nodiscard]] const std::shared_ptr<const TableFile>& table(Set set) const {
    return tables_[set];
  }

  // Each compares the checksum of its part.
  void check_fixed_points(Progress& progress) const;
  void check_terms(Progress& progress) const;

  /// Compares every checksum, and checks that every point of the tables is on the curve.
  void verify(Workers workers) const;

 private:
  void read_header();
  void check_length() const;
  void open_tables();
  void read_fixed_points();
  void find_arrays();

  void check_part(std::size_t part, const std::string& name, Progress& progress) const;
  [[nodiscard]] Range extent(std::size_t part) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  std::shared_ptr<const InputFile> file_;
  KeyHeader stored_{};
  iden3::Groth16Key header_{{nullptr, iden3::ProvingKey::Protocol::kGroth16, 0, 0, 0}};
  std::array<std::shared_ptr<const TableFile>, kSets> tables_;
};

}  // namespace optimsm::groth16
