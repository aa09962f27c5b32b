#include "engine/outputs.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "support/buffer.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "table/table_header.hpp"

namespace optimsm {
namespace {

using Kind = Output::Kind;
using Reason = std::optional<std::string>;
using namespace std::string_view_literals;

constexpr std::size_t kExamined = std::size_t{1} << 20;
constexpr std::size_t kLongestPoint = 256;       // in any binary encoding
constexpr std::size_t kLongestPointText = 1024;  // on its one line
constexpr std::size_t kLongNumber = 40;          // digits, which no date or size has
constexpr std::size_t kLeastScalarBytes = 32;

constexpr std::array kSignatures{
    std::pair("zkey"sv, "a zkey"),  std::pair("zky"sv, "a chunk of a zkey"),
    std::pair("ptau"sv, "a ptau"),  std::pair("wtns"sv, "a wtns"),
    std::pair("r1cs"sv, "an r1cs"), std::pair(kTableMagic, "a table"),
};

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_control(unsigned char byte) { return std::iscntrl(byte) != 0 && std::isspace(byte) == 0; }

/// The words of a text that begin with a digit or are hex.
struct Numbers {
  explicit Numbers(std::string_view text) {
    const auto is_digit = [](unsigned char c) { return std::isxdigit(c) != 0 || c == 'x'; };
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0; };
    while (!text.empty()) {
      const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
      text.remove_prefix(std::max<std::size_t>(word.size(), 1));
      const bool is_long = word.size() >= kLongNumber;
      has_long |= is_long;
      if (word.empty() || !std::ranges::all_of(word, is_digit)) continue;
      if (!is_long && std::isdigit(static_cast<unsigned char>(word[0])) == 0) continue;
      if (count++ > 0) continue;
      begins_with_one = word.find_first_not_of("0x") == word.size() - 1 && word.back() == '1';
    }
  }

  std::uint64_t count = 0;
  bool begins_with_one = false;
  bool has_long = false;  // of any letters and digits, which takes in base64
};

Reason of_binary(std::string_view start, Output output) {
  if (output.kind == Kind::kTable && start.starts_with(kTableMagic)) return std::nullopt;
  for (const auto& [signature, name] : kSignatures) {
    if (start.starts_with(signature)) return std::string("is ") + name;
  }
  const std::string zeros(kLeastScalarBytes - 1, '\0');
  const bool has_a_one = has(start, '\1' + zeros) || has(start, zeros + '\1');
  if (output.kind == Kind::kPoint && start.size() <= kLongestPoint && !has_a_one) {
    return std::nullopt;
  }
  return "is a binary file that may be a key, a setup or a witness";
}

Reason of_text(std::string_view start, const std::string& path, Output output) {
  if (has(start, "\"vk_") || has(start, "\"IC\"")) return "is a key in JSON";
  if (has(start, "\"pi_a\"")) return std::nullopt;
  const Numbers numbers(start);
  const std::size_t opening = start.find_first_of("[{");
  const bool is_json =
      opening != std::string_view::npos && Numbers(start.substr(0, opening)).count == 0;
  if (output.kind == Kind::kProof && is_json && start[opening] == '[') {
    // Public values may begin with 1 too, but a witness has more values than they are.
    const bool is_named = has(std::filesystem::path(path).filename().string(), "public");
    if (!numbers.begins_with_one || numbers.count <= output.public_values || is_named) {
      return std::nullopt;
    }
  }
  const bool is_one_line = start.find('\n') >= start.size() - 1;
  if (output.kind == Kind::kPoint && !is_json && is_one_line && start.size() <= kLongestPointText) {
    return std::nullopt;
  }
  if (numbers.begins_with_one && numbers.count > 1) return "begins with 1, as a witness does";
  if (numbers.has_long || (is_json && numbers.count > 0)) {
    return "holds numbers that may be a key, a setup or a witness";
  }
  return std::nullopt;
}

Reason reason_to_keep(const std::string& path, Output output) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  // Root may write to any file, so the mode counts too.
  if ((status.st_mode & S_IWUSR) == 0 || access(path.c_str(), W_OK) != 0) return "is read-only";
  if (output.kind == Kind::kSuccessor || status.st_size == 0) return std::nullopt;
  if (access(path.c_str(), R_OK) != 0) return "cannot be read, and may be a key or a witness";

  const InputFile file(path);
  const Buffer<char> bytes(std::min<std::uint64_t>(file.size(), kExamined), Contents::kSecret);
  file.read(0, std::as_writable_bytes(bytes.span()));
  const std::string_view start(bytes.span().data(), bytes.span().size());
  return std::ranges::any_of(start, is_control) ? of_binary(start, output)
                                                : of_text(start, path, output);
}

}  // namespace

void check_replaceable(const std::string& path, Output output, const std::string& advice) {
  if (const Reason reason = reason_to_keep(path, output)) {
    throw InputError(path + ": " + *reason + ", so it is not replaced: " + advice);
  }
}

}  // namespace optimsm
