// The container that snarkjs's and circom's files share: numbered sections, in any order.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace optimsm::iden3 {

// What is here throws InputError, with a message that goes after the file's name.

inline constexpr std::uint32_t kMaxSections = 1024;

/// A file or a buffer. Only headers are read through this, and only within `size`.
struct Input {
  std::uint64_t size;
  std::function<std::vector<std::byte>(std::uint64_t offset, std::size_t length)> read;
};

/// A section of `count` records that begins at `offset` and lies within the input.
struct Array {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
};

/// The little-endian fields of a header, in turn.
class Fields {
 public:
  explicit Fields(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}

  std::span<const std::byte> take(std::size_t length);
  std::uint32_t u32();
  std::uint64_t u64();

 private:
  std::vector<std::byte> bytes_;
  std::size_t taken_ = 0;
};

class Container {
 public:
  /// Reads the header of every section. `kind` is the four letters that the file must begin with.
  Container(Input input, std::string_view kind, std::uint32_t newest_version);

  /// Zero if there is no such section.
  [[nodiscard]] std::uint64_t length(std::uint32_t section) const;

  /// The start of a section, which is enough for any header.
  [[nodiscard]] Fields fields(std::uint32_t section) const;

  /// A section that must hold just `count` records of `stride` bytes, which messages call `what`.
  /// They may follow some bytes that the caller has read.
  [[nodiscard]] Array array(std::uint32_t section, std::uint64_t count, std::size_t stride,
                            std::string_view what, std::size_t skipped = 0) const;

 private:
  struct Extent {
    std::uint64_t offset;
    std::uint64_t length;
  };

  [[nodiscard]] Fields header(std::uint64_t offset, std::size_t length) const;
  [[nodiscard]] Extent find(std::uint32_t section) const;

  Input input_;
  std::map<std::uint32_t, Extent> sections_;
};

}  // namespace optimsm::iden3
