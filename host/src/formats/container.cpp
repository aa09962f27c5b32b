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
constexpr std::uint64_t kLongestSection = std::uint64_t{1} << 48;

template <class Integer>
Integer little_endian(std::span<const std::byte> bytes) {
  Integer value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

}  // namespace

Input Input::of(const InputFile& file) {
  return {file.size(),
          [&file](std::uint64_t offset, std::span<std::byte> bytes) { file.read(offset, bytes); }};
}

Input Input::of(std::span<const std::byte> buffer) {
  return {buffer.size(), [buffer](std::uint64_t offset, std::span<std::byte> bytes) {
            std::ranges::copy(buffer.subspan(offset, bytes.size()), bytes.begin());
          }};
}

Fields::Fields(const Input& input, std::uint64_t offset, std::size_t length) : bytes_(length) {
  input.read(offset, bytes_);
}

std::span<const std::byte> Fields::take(std::size_t length) {
  if (length > bytes_.size() - taken_) throw InputError("its header section is cut short");
  taken_ += length;
  return std::span(bytes_).subspan(taken_ - length, length);
}

std::uint32_t Fields::u32() { return little_endian<std::uint32_t>(take(sizeof(std::uint32_t))); }

std::uint64_t Fields::u64() { return little_endian<std::uint64_t>(take(sizeof(std::uint64_t))); }

Container::Container(Input input, std::string_view kind, std::uint32_t newest_version,
                     Contents contents)
    : input_(std::move(input)), contents_(contents) {
  const std::string name(kind);
  if (input_.size < kind.size() || !std::ranges::equal(header(0, kind.size()).take(kind.size()),
                                                       std::as_bytes(std::span(kind)))) {
    throw InputError("is not a " + name + " file: it does not begin with '" + name + "'");
  }
  Fields start = header(kind.size(), kHeaderBytes - kind.size());
  const std::uint32_t version = start.u32();
  const std::uint32_t count = start.u32();
  if (version < 1 || version > newest_version) {
    const std::string newest = "; the newest known is " + to_string(newest_version);
    refuse([&] { return "has " + name + " version " + to_string(version) + newest; },
           "has an unknown " + name + " version" + newest);
  }
  if (count > kMaxSections) {
    const std::string limit = "than the limit of " + to_string(kMaxSections);
    refuse([&] { return "claims " + to_string(count) + " sections, more " + limit; },
           "claims more sections " + limit);
  }
  read_sections(count);
}

void Container::read_sections(std::uint32_t count) {
  std::uint64_t offset = kHeaderBytes;
  std::optional<std::uint32_t> empty;  // the section before, if it has a length of 0
  for (std::uint32_t i = 0; i < count; ++i) {
    Fields section = header(offset, kHeaderBytes);
    const std::uint32_t number = section.u32();
    const std::uint64_t length = section.u64();
    // A writer leaves zeros in a section's header, and fills them in when the section is complete.
    if (number == 0 && length == 0) {
      const std::string blank =
          " has a type and a length of 0: its writer did not fill it in, or the file has a hole";
      refuse([&] { return "the section header at byte " + to_string(offset) + blank; },
             "a section header" + blank);
    }
    if (empty && (number > kMaxSections || length > kLongestSection)) {
      const std::string unfilled =
          " has a length of 0, but data follows: its writer did not fill the length in";
      refuse([&] { return "section " + to_string(*empty) + unfilled; }, "a section" + unfilled);
    }
    offset += kHeaderBytes;
    if (length > input_.size - offset) {
      refuse(
          [&] {
            return "is cut short: section " + to_string(number) + " claims " + to_string(length) +
                   " bytes, and " + to_string(input_.size - offset) + " are left";
          },
          "is cut short, or a section's length is damaged: a section goes beyond its " +
              to_string(input_.size) + " bytes");
    }
    if (!sections_.emplace(number, Extent{offset, length}).second) {
      refuse([&] { return "has section " + to_string(number) + " twice"; }, "has a section twice");
    }
    offset += length;
    empty = length == 0 ? std::optional(number) : std::nullopt;
  }
}

void Container::refuse(const std::function<std::string()>& in_full,
                       const std::string& discreet) const {
  throw InputError(contents_ == Contents::kSecret ? discreet : in_full());
}

std::uint64_t Container::length(std::uint32_t section) const {
  return sections_.contains(section) ? find(section).length : 0;
}

Fields Container::fields(std::uint32_t section) const {
  const auto [offset, length] = find(section);
  return {input_, offset, std::min(length, kLongestFields)};
}

Array Container::array(std::uint32_t section, std::uint64_t count, std::size_t stride,
                       std::string_view what, std::size_t skipped) const {
  const Extent found = find(section);
  if ((found.length - skipped) % stride != 0 || (found.length - skipped) / stride != count) {
    refuse(
        [&] {
          return "its header calls for " + to_string(count) + " " + std::string(what) + " of " +
                 to_string(stride) + " bytes in section " + to_string(section) + ", which has " +
                 to_string(found.length) + " bytes";
        },
        "its header calls for another number of " + std::string(what) + " than section " +
            to_string(section) + " holds");
  }
  return {found.offset + skipped, count};
}

Fields Container::header(std::uint64_t offset, std::size_t length) const {
  if (length > input_.size - offset) {
    throw InputError("is cut short: it ends at byte " + to_string(input_.size) + ", in a header");
  }
  return {input_, offset, length};
}

Container::Extent Container::find(std::uint32_t section) const {
  const auto found = sections_.find(section);
  if (found == sections_.end()) throw InputError("has no section " + to_string(section));
  return found->second;
}

}  // namespace optimsm::iden3
