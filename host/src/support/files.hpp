#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <span>
#include <string>
#include <string_view>

namespace optimsm {

// All of these throw InputError with the path and the system's reason, or std::bad_alloc.

/// The bytes of a struct that lies in memory as it does in a file.
template <class T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor() { reset(-1); }

  void reset(int number);
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// A regular file. It is read, never mapped: another process could change a mapping, or end this
/// one by cutting the file short.
class InputFile {
 public:
  explicit InputFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool starts_with(std::string_view signature) const;

  /// Fills `bytes` from a range that lies within size(). Threads may call it at once.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

  /// Throws if the file's size or time of change shows a write since it was opened.
  void check_unchanged() const;

  [[noreturn]] void refuse_as_changed() const;

 private:
  std::string path_;
  FileDescriptor file_;
  std::uint64_t size_ = 0;
  std::timespec modified_{};
};

/// A file that takes its name in one step, at commit(). Whatever had that name is untouched until
/// then, so a full disk or a kill leaves it whole. The new file gets its group and its mode.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Whether `path` leads to the file that this one will replace.
  [[nodiscard]] bool replaces(const std::string& path) const;

  void write(std::span<const std::byte> bytes);

  /// The next write() goes over the file's start, as for a header that depends on what follows it.
  void rewind();

  /// All of commit() that a full disk can stop, for files that must appear together.
  void prepare();

  void commit();

 private:
  std::string path_;
  std::string target_;  // path_, with its symbolic links followed
  std::string draft_;   // the name beside the target that the file has just before it moves
  bool drafted_ = false;
  FileDescriptor file_;
};

}  // namespace optimsm
