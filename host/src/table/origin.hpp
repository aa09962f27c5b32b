#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace optimsm {

/// What a section's points are for. Table files and the C header have the same numbers.
enum class Role : std::uint8_t {
  kPlain,     // any scalars, on any part
  kLagrange,  // a Lagrange basis: an MSM over a part of it is refused
  kQuotient,  // a proving key's section h, which no witness multiplies
  kWitness,   // a proving key's section that a witness multiplies
  kBlob,      // Ethereum's Lagrange basis, in a blob's order, which takes a whole blob
};

/// Throws InputError for a number that is no role.
Role role_with_number(std::uint32_t number);

/// The scalars of one MSM, before any is read.
struct Use {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
  bool is_witness = false;  // known to be a circuit's whole witness
  bool is_part = false;     // the caller means them to multiply only some of the points
};

/// Where bases came from, and so which scalars go with them.
///
/// A slice has the same origin, except for `first`. Whoever cuts a section means to use a part, so
/// too few scalars are refused only for bases that are the whole section.
struct Origin {
  static constexpr std::size_t kNameBytes = 32;  // with the zero byte that ends a stored name

  std::string format;  // empty if unknown
  std::string section;
  Role role = Role::kPlain;
  std::uint64_t size = 0;           // the points of the whole section
  std::uint64_t first = 0;          // the index there of the bases' first point
  std::uint64_t witness_begin = 0;  // the index in a witness of the value for the section's point 0

  [[nodiscard]] bool is_whole(std::uint64_t points) const { return first == 0 && points == size; }

  /// The length of the circuit's witness, or 0 if none multiplies the section.
  [[nodiscard]] std::uint64_t witness_end() const {
    return role == Role::kWitness ? witness_begin + size : 0;
  }

  /// The origin of the bases from index `begin` on.
  [[nodiscard]] Origin from(std::uint64_t begin) const;

  /// Throws InputError unless this can describe so many points, and a table can hold it.
  void check(std::uint64_t points) const;

  // In these, `points` is the number of the bases, and `name` that of their file, if there is one.

  /// Throws InputError for scalars that run past the bases or take a part of a Lagrange basis.
  void check_range(std::uint64_t points, std::uint64_t offset, std::uint64_t count,
                   std::string_view name = {}) const;

  /// The number of leading scalars that multiply no point: a witness's public part, for section c.
  ///
  /// Throws InputError as check_range() does, for a witness of another circuit, and for too few
  /// scalars on a section that is meant to be used whole. That last message ends with `advice`,
  /// which completes the sentence "To use a part of the points, ".
  [[nodiscard]] std::uint64_t pair(std::uint64_t points, Use use, std::string_view name,
                                   std::string_view advice) const;
};

}  // namespace optimsm
