#include "formats/container.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>

#include "support/errors.hpp"

namespace optimsm::iden3 {
namespace {

using std::to_string;

constexpr std::size_t kHeaderBytes = 12;  // of the file, and of each section
constexpr std::uint64_t kLongestFields = 1024;

template <class Integer>
Integer little_endian(std::span<const std::byte> bytes) {
  Integer value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

/// A writer leaves zeros in a section's header, and fills them in when the section is complete.
/// `empty` is the section before this one, if that has a length of 0.
void require_filled_in(std::uint32_t number, std::uint64_t length, std::uint64_t offset,
                       std::optional<std::uint32_t> empty) {
  constexpr std::uint64_t kLongestSection = std::uint64_t{1} << 48;
  if (number == 0 && length == 0) {
    throw InputError("the section header at byte " + to_string(offset) +
                     " has a type and a length of 0: its writer did not fill it in, or the file "
                     "has a hole");
  }
  if (empty && (number > kMaxSections || length > kLongestSection)) {
    throw InputError("section " + to_string(*empty) +
                     " has a length of 0, but data follows: its writer did not fill the length in");
  }
}

}  // namespace

std::span<const std::byte> Fields::take(std::size_t length) {
  if (length > bytes_.size() - taken_) throw InputError("its header section is cut short");
  taken_ += length;
  return std::span(bytes_).subspan(taken_ - length, length);
}

std::uint32_t Fields::u32() { return little_endian<std::uint32_t>(take(sizeof(std::uint32_t))); }

std::uint64_t Fields::u64() { return little_endian<std::uint64_t>(take(sizeof(std::uint64_t))); }

Container::Container(Input input, std::string_view kind, std::uint32_t newest_version)
    : input_(std::move(input)) {
  const std::string name(kind);
  if (input_.size < kind.size() ||
      !std::ranges::equal(input_.read(0, kind.size()), std::as_bytes(std::span(kind)))) {
    throw InputError("is not a " + name + " file: it does not begin with '" + name + "'");
  }
  Fields start = header(kind.size(), kHeaderBytes - kind.size());
  const std::uint32_t version = start.u32();
  const std::uint32_t count = start.u32();
  if (version < 1 || version > newest_version) {
    throw InputError("has " + name + " version " + to_string(version) + "; the newest known is " +
                     to_string(newest_version));
  }
  if (count > kMaxSections) {
    throw InputError("claims " + to_string(count) + " sections, more than the limit of " +
                     to_string(kMaxSections));
  }

  std::uint64_t offset = kHeaderBytes;
  std::optional<std::uint32_t> empty;
  for (std::uint32_t i = 0; i < count; ++i) {
    Fields section = header(offset, kHeaderBytes);
    const std::uint32_t number = section.u32();
    const std::uint64_t length = section.u64();
    require_filled_in(number, length, offset, empty);
    offset += kHeaderBytes;
    if (length > input_.size - offset) {
      throw InputError("is cut short: section " + to_string(number) + " claims " +
                       to_string(length) + " bytes, and " + to_string(input_.size - offset) +
                       " are left");
    }
    if (!sections_.emplace(number, Extent{offset, length}).second) {
      throw InputError("has section " + to_string(number) + " twice");
    }
    offset += length;
    empty = length == 0 ? std::optional(number) : std::nullopt;
  }
}

std::uint64_t Container::length(std::uint32_t section) const {
  return sections_.contains(section) ? find(section).length : 0;
}

Fields Container::fields(std::uint32_t section) const {
  const auto [offset, length] = find(section);
  return Fields(input_.read(offset, std::min(length, kLongestFields)));
}

Array Container::array(std::uint32_t section, std::uint64_t count, std::size_t stride,
                       std::string_view what, std::size_t skipped) const {
  const auto [offset, length] = find(section);
  if ((length - skipped) % stride != 0 || (length - skipped) / stride != count) {
    throw InputError("its header calls for " + to_string(count) + " " + std::string(what) + " of " +
                     to_string(stride) + " bytes in section " + to_string(section) +
                     ", which has " + to_string(length) + " bytes");
  }
  return {offset + skipped, count};
}

Fields Container::header(std::uint64_t offset, std::size_t length) const {
  if (length > input_.size - offset) {
    throw InputError("is cut short: it ends at byte " + to_string(input_.size) + ", in a header");
  }
  return Fields(input_.read(offset, length));
}

Container::Extent Container::find(std::uint32_t section) const {
  const auto found = sections_.find(section);
  if (found == sections_.end()) throw InputError("has no section " + to_string(section));
  return found->second;
}

}  // namespace optimsm::iden3
