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
constexpr std::size_t kLongWord = 40;          // as a key's numbers are, in any base
constexpr std::uint64_t kNumbersOfProof = 12;  // x, y and z of its points
constexpr std::uint64_t kFewestInTable = 4;

constexpr std::array kSignatures{
    std::pair("zkey"sv, "a zkey"),       std::pair("zky"sv, "a chunk of a zkey"),
    std::pair("ptau"sv, "a ptau"),       std::pair("wtns"sv, "a wtns"),
    std::pair("r1cs"sv, "an r1cs"),      std::pair(kTableMagic, "a table"),
    std::pair(kKeyMagic, "a saved key"),
};

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_control(unsigned char byte) { return std::iscntrl(byte) != 0 && std::isspace(byte) == 0; }

/// What a text's runs of letters and digits are like. A number is one that begins with a digit.
struct Words {
  explicit Words(std::string_view text) {
    const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
    while (!text.empty()) {
      const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_alphanumeric));
      text.remove_prefix(std::max<std::size_t>(word.size(), 1));
      if (word.empty()) continue;
      ++count;
      has_long |= word.size() >= kLongWord;
      if (std::isdigit(static_cast<unsigned char>(word[0])) == 0 || numbers++ > 0) continue;
      begins_with_one = word.find_first_not_of("0x") == word.size() - 1 && word.back() == '1';
    }
  }

  std::uint64_t count = 0;
  std::uint64_t numbers = 0;
  bool begins_with_one = false;  // of the numbers
  bool has_long = false;
};

Reason of_binary(std::string_view start, Output output) {
  const bool is_key = output.kind == Kind::kSavedKey;
  if (is_key && start.starts_with(kKeyMagic)) return std::nullopt;
  if ((is_key || output.kind == Kind::kTable) && start.starts_with(kTableMagic))
    return std::nullopt;
  for (const auto& [signature, name] : kSignatures) {
    if (start.starts_with(signature)) return std::string("is ") + name;
  }
  return "is a binary file that may be a key, a setup or a witness";
}

bool is_from_a_prover(std::string_view start, const Words& words, const std::string& path,
                      Output output) {
  if (has(start, "\"pi_a\"")) return words.numbers <= kNumbersOfProof;
  const bool is_flat_array =
      std::ranges::count(start, '[') == 1 &&
      start.find_first_not_of("[]0123456789\", \t\r\n") == std::string_view::npos;
  // Public values may begin with 1 too, but a witness has more values than they are.
  return is_flat_array && (!words.begins_with_one || words.numbers <= output.public_values ||
                           std::filesystem::path(path).filename().string().starts_with("public"));
}

Reason of_text(std::string_view start, const std::string& path, Output output) {
  if (has(start, "\"vk_") || has(start, "\"IC\"")) return "is a key in JSON";
  const Words words(start);
  if (output.kind == Kind::kProof && is_from_a_prover(start, words, path, output)) {
    return std::nullopt;
  }
  if (words.begins_with_one && words.numbers > 1) return "begins with 1, as a witness does";
  const bool has_fields = words.numbers > 0 && start.find_first_of("[{=") != std::string_view::npos;
  const bool is_table = words.numbers >= kFewestInTable && 2 * words.numbers >= words.count;
  if (words.has_long || has_fields || is_table) {
    return "holds numbers that may be a key, a setup or a witness";
  }
  return std::nullopt;
}

Reason reason_to_keep(const std::string& path, Output output) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  // Root may write to any file, so the mode counts too.
  if ((status.st_mode & S_IWUSR) == 0 || access(path.c_str(), W_OK) != 0) return "is read-only";
  if (output.kind == Kind::kRecognised || status.st_size == 0) return std::nullopt;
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
