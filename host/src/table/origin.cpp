#include "table/origin.hpp"

#include <algorithm>
#include <limits>

#include "support/errors.hpp"

namespace optimsm {
namespace {

using std::to_string;

/// Names reach terminals, so they hold no control characters.
bool is_name(std::string_view text) {
  return text.size() < Origin::kNameBytes &&
         std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

std::string in(std::string_view name) { return name.empty() ? "" : " in " + std::string(name); }

std::string circuit(std::string_view name) {
  return "the circuit of " + std::string(name.empty() ? "these points" : name);
}

/// Why `use`, which has fewer scalars than the whole section has points, may be a mistake. Empty
/// where a prefix is customary, as it is for powers of tau.
std::string doubt(const Origin& origin, Use use, std::string_view name) {
  const std::string points = to_string(origin.size) + " points" + in(name);
  const std::string prefix = to_string(use.count) + " scalars use a part of the " + points;
  switch (origin.role) {
    case Role::kBlob:
      return prefix +
             ", which are a Lagrange basis: the sum would commit to a blob that ends in zeros, not "
             "to a smaller blob or to coefficients";
    case Role::kQuotient:
      return prefix + ", and section h takes one value of the quotient for each";
    case Role::kWitness:
      return prefix + ", so they may be another circuit's witness: this one's has " +
             to_string(origin.witness_end()) + " values";
    case Role::kPlain:
      // A bare array may be a key's section, while a setup is meant for any length.
      if (!use.is_witness || !origin.section.empty()) break;
      return "the witness has " + to_string(use.count) + " values for " + points +
             ", so it may be another circuit's witness";
    case Role::kLagrange:
      break;
  }
  return "";
}

}  // namespace

Role role_with_number(std::uint32_t number) {
  if (number > static_cast<std::uint32_t>(Role::kBlob)) {
    throw InputError("the origin has the unknown role " + to_string(number));
  }
  return static_cast<Role>(number);
}

Origin Origin::from(std::uint64_t begin) const {
  Origin part = *this;
  part.first += begin;
  return part;
}

void Origin::check(std::uint64_t points) const {
  if (!is_name(format) || !is_name(section)) {
    throw InputError("the origin's format and section must be at most " +
                     to_string(kNameBytes - 1) + " printable ASCII characters");
  }
  if (first > size || points > size - first) {
    throw InputError("the origin's section of " + to_string(size) + " points has no " +
                     to_string(points) + " from index " + to_string(first));
  }
  if (role != Role::kWitness && witness_begin != 0) {
    throw InputError("the origin has a place in a witness, but a role that takes none");
  }
  constexpr std::uint64_t kLongest = std::numeric_limits<std::uint32_t>::max();
  if (role == Role::kWitness && (size > kLongest || witness_begin > kLongest - size)) {
    throw InputError("the origin's witness has 2^32 values or more");
  }
}

void Origin::check_range(std::uint64_t points, std::uint64_t offset, std::uint64_t count,
                         std::string_view name) const {
  const auto scalars = [&] {
    return to_string(count) + " scalars" + (offset != 0 ? " at offset " + to_string(offset) : "");
  };
  if (offset > points || count > points - offset) {
    throw InputError(scalars() + " are too many for " + to_string(points) + " points" + in(name));
  }
  if (role == Role::kLagrange && is_whole(points) && count != 0 && count != points) {
    throw InputError(scalars() + " would use a part of a Lagrange basis of size " +
                     to_string(points) + in(name) + ", and a part is not a smaller basis");
  }
}

std::uint64_t Origin::pair(std::uint64_t points, Use use, std::string_view name,
                           std::string_view advice) const {
  if (use.is_witness && role == Role::kQuotient) {
    throw InputError("section h" + in(name) + " takes a quotient's values, not a witness");
  }
  if (use.is_witness && role == Role::kWitness && use.count != witness_end()) {
    throw InputError("the witness has " + to_string(use.count) + " values, and " + circuit(name) +
                     " has " + to_string(witness_end()));
  }
  const bool from_start = is_whole(points) && use.offset == 0;
  if (from_start && role == Role::kWitness && use.count == witness_end()) return witness_begin;
  check_range(points, use.offset, use.count, name);
  if (!from_start || use.is_part || use.count == 0 || use.count == points) return 0;
  const std::string cause = doubt(*this, use, name);
  if (cause.empty()) return 0;
  throw InputError(cause + ". To use a part of the points, " + std::string(advice));
}

}  // namespace optimsm
