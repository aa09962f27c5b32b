#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <new>
#include <random>
#include <system_error>
#include <utility>

#include "support/errors.hpp"

namespace optimsm {
namespace {

constexpr mode_t kNewFileMode = 0666;

[[noreturn]] void fail(const std::string& path, const char* action, int code = errno) {
  if (code == ENOMEM) throw std::bad_alloc();
  throw InputError(path + ": cannot " + action + ": " + std::generic_category().message(code));
}

std::string own_link(const FileDescriptor& file) {
  return "/proc/self/fd/" + std::to_string(file.get());
}

std::filesystem::path resolved(const std::string& path, std::error_code& error) {
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  return error ? absolute : std::filesystem::weakly_canonical(absolute, error);
}

bool is_open_as(const struct stat& file, int descriptor) {
  struct stat other{};
  return fstat(descriptor, &other) == 0 && other.st_dev == file.st_dev &&
         other.st_ino == file.st_ino;
}

/// Only root can keep another's file theirs, and only a member its group. What that group might do
/// is then not passed on to another.
void inherit(const FileDescriptor& file, const struct stat& earlier) {
  const bool keeps_group = fchown(file.get(), earlier.st_uid, earlier.st_gid) == 0 ||
                           fchown(file.get(), -1, earlier.st_gid) == 0;
  const mode_t others = earlier.st_mode & S_IRWXO;
  const mode_t withheld = keeps_group ? 0 : S_ISGID | (S_IRWXG & ~(others << 3U));
  fchmod(file.get(), earlier.st_mode & ALLPERMS & ~S_ISUID & ~withheld);
}

}  // namespace

void FileDescriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

InputFile::InputFile(std::string path)
    : path_(std::move(path)),
      // Without O_NONBLOCK, opening a pipe would wait for a writer.
      file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (file_.get() < 0 || fstat(file_.get(), &status) != 0) fail(path_, "read");
  if (!S_ISREG(status.st_mode)) throw InputError(path_ + ": is not a regular file");
  size_ = status.st_size;
  modified_ = status.st_mtim;
}

bool InputFile::starts_with(std::string_view signature) const {
  if (size_ < signature.size()) return false;
  std::string start(signature.size(), '\0');
  read(0, std::as_writable_bytes(std::span(start)));
  return start == signature;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got == 0) refuse_as_changed();
    if (got < 0 && errno != EINTR) fail(path_, "read");
    if (got < 0) continue;
    bytes = bytes.subspan(got);
    offset += got;
  }
}

void InputFile::check_unchanged() const {
  struct stat status{};
  if (fstat(file_.get(), &status) != 0) fail(path_, "read");
  if (std::cmp_not_equal(status.st_size, size_) || status.st_mtim.tv_sec != modified_.tv_sec ||
      status.st_mtim.tv_nsec != modified_.tv_nsec) {
    refuse_as_changed();
  }
}

void InputFile::refuse_as_changed() const {
  throw InputError(path_ + ": changed while it was being read");
}

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
  struct stat earlier{};
  const bool exists = stat(path_.c_str(), &earlier) == 0;
  if (exists && !S_ISREG(earlier.st_mode)) throw InputError(path_ + ": is not a regular file");
  if (exists && (is_open_as(earlier, STDOUT_FILENO) || is_open_as(earlier, STDERR_FILENO))) {
    throw InputError(path_ + ": is this process's own output, which replacing it would lose");
  }

  std::error_code error;
  const std::filesystem::path target = resolved(path_, error);
  if (error) fail(path_, "write", error.value());
  target_ = target;
  draft_ = target.parent_path() / (".optimsm-" + std::to_string(std::random_device()()) + ".tmp");

  // A file without a name vanishes with a killed process. Not every file system has them.
  file_.reset(open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
  if (file_.get() < 0 || access(own_link(file_).c_str(), F_OK) != 0) {
    file_.reset(-1);
    file_.reset(open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
    if (file_.get() < 0) fail(path_, "write");
    drafted_ = true;
  }
  if (exists) inherit(file_, earlier);
}

AtomicFile::~AtomicFile() {
  if (drafted_) unlink(draft_.c_str());
}

bool AtomicFile::replaces(const std::string& path) const {
  std::error_code error;
  return resolved(path, error) == target_;
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(path_, "write");
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void AtomicFile::rewind() {
  if (lseek(file_.get(), 0, SEEK_SET) != 0) fail(path_, "write");
}

void AtomicFile::prepare() {
  if (fsync(file_.get()) != 0) fail(path_, "write");
  const std::string link = own_link(file_);
  if (!drafted_ &&
      linkat(AT_FDCWD, link.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    fail(path_, "write");
  }
  drafted_ = true;
}

void AtomicFile::commit() {
  prepare();
  if (rename(draft_.c_str(), target_.c_str()) != 0) fail(path_, "write");
  drafted_ = false;
}

}  // namespace optimsm
