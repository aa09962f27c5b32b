// The container that snarkjs's and circom's files share: numbered sections, in any order.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "support/buffer.hpp"
#include "support/files.hpp"
#include "support/secret.hpp"

namespace optimsm::iden3 {

// What is here throws InputError, with a message that goes after the file's name.

inline constexpr std::uint32_t kMaxSections = 1024;

/// A file or a buffer. read() fills its bytes from a range that lies within `size`.
struct Input {
  std::uint64_t size;
  std::function<void(std::uint64_t offset, std::span<std::byte> bytes)> read;

  // The file or the buffer must outlive the result.
  static Input of(const InputFile& file);
  static Input of(std::span<const std::byte> buffer);
};

/// A section of `count` records that begins at `offset` and lies within the input.
struct Array {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
};

/// The little-endian fields of a header, in turn.
class Fields {
 public:
  Fields(const Input& input, std::uint64_t offset, std::size_t length);

  std::span<const std::byte> take(std::size_t length);
  std::uint32_t u32();
  std::uint64_t u64();

 private:
  SecretVector<std::byte> bytes_;  // a damaged length makes any bytes a header
  std::size_t taken_ = 0;
};

class Container {
 public:
  /// Reads the header of every section. `kind` is the four letters that the file must begin with.
  ///
  /// In a damaged file any bytes may pass for a header. So if the contents are secret, no message
  /// has a number that comes from them.
  Container(Input input, std::string_view kind, std::uint32_t newest_version,
            Contents contents = Contents::kPublic);

  /// The bytes of a section, or zero if there is no such section.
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

  void read_sections(std::uint32_t count);

  /// Throws in_full(), or `discreet` if the contents are secret.
  [[noreturn]] void refuse(const std::function<std::string()>& in_full,
                           const std::string& discreet) const;

  [[nodiscard]] Fields header(std::uint64_t offset, std::size_t length) const;
  [[nodiscard]] Extent find(std::uint32_t section) const;

  Input input_;
  Contents contents_;
  std::map<std::uint32_t, Extent> sections_;
};

}  // namespace optimsm::iden3
