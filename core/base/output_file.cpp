#include "core/base/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace gmpsim {
namespace {

bool sameInode(const struct stat& first, const struct stat& second) {
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// Short enough for the file system however long the target's own name is.
std::string temporaryBeside(const std::string& target) {
  static std::atomic<unsigned> made{0};
  const std::size_t name = target.rfind('/') + 1;
  return target.substr(0, name + NAME_MAX / 2) + "." + std::to_string(getpid()) + "-" +
         std::to_string(made++) + ".partial";
}

// The names of the temporary files, where a signal handler can read them: with no lock, and in memory that is
// never freed. There are more places than any command has outputs.
struct TemporaryName {
  std::atomic<const OutputFile*> owner{nullptr};
  std::atomic<bool> written{false};
  std::array<char, PATH_MAX> path{};
};
std::array<TemporaryName, 8> temporaryNames;

void rememberTemporary(const OutputFile* owner, const std::string& path) {
  for (TemporaryName& name : temporaryNames) {
    const OutputFile* nobody = nullptr;
    if (path.size() >= name.path.size()) continue;
    const bool claimed = name.owner.compare_exchange_strong(nobody, owner);
    if (!claimed) continue;
    path.copy(name.path.data(), path.size());
    name.path[path.size()] = '\0';
    name.written = true;
    return;
  }
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(path_) {
  if (path_.empty()) throw Error("the name of the output file is empty");
  struct stat old {};
  replaces_ = stat(path_.c_str(), &old) == 0;
  if (isStandardOutput(path_)) {
    fd_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (replaces_ && !S_ISREG(old.st_mode)) {
    fd_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (replaces_) {
      char resolved[PATH_MAX];
      if (access(path_.c_str(), W_OK) != 0 || realpath(path_.c_str(), resolved) == nullptr) fail();
      target_ = resolved;
    }
    temporary_ = temporaryBeside(target_);
    rememberTemporary(this, temporary_);
    fd_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
               replaces_ ? old.st_mode & 0777 : 0666);
  }
  if (fd_ >= 0) return;
  forgetTemporary();
  fail();
}

OutputFile::~OutputFile() {
  if (fd_ >= 0) close(fd_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
  forgetTemporary();
}

void OutputFile::write(std::string_view bytes) {
  if (!writeAll(fd_, bytes)) fail();
}

void OutputFile::showIfNew() {
  if (!replaces_) moveIntoPlace();
}

void OutputFile::commit() {
  const int closed = close(fd_);
  fd_ = -1;
  if (closed != 0) fail();
  moveIntoPlace();
}

void OutputFile::moveIntoPlace() {
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  forgetTemporary();
}

void OutputFile::forgetTemporary() {
  temporary_.clear();
  for (TemporaryName& name : temporaryNames) {
    if (name.owner != this) continue;
    name.written = false;
    name.owner = nullptr;
  }
}

void OutputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error(printable(path_) + ": cannot write: " + cause);
}

void removeTemporaryOutputs() {
  for (const TemporaryName& name : temporaryNames) {
    if (name.written) unlink(name.path.data());
  }
}

void writeWholeFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

bool writeAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

bool isSameFile(const std::string& first, const std::string& second) {
  struct stat one {};
  struct stat other {};
  return stat(first.c_str(), &one) == 0 && stat(second.c_str(), &other) == 0 && S_ISREG(one.st_mode) &&
         sameInode(one, other);
}

void refuseToOverwrite(const std::string& input, const std::string& output) {
  if (isSameFile(input == "-" ? "/dev/stdin" : input, output == "-" ? "/dev/stdout" : output)) {
    throw Error(printable(output + ": this is the input " + input + ", which would be overwritten"));
  }
}

bool isStandardOutput(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return true;
  struct stat file {};
  struct stat out {};
  // Two writers to /dev/null do not disturb each other.
  return stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &out) == 0 && !S_ISCHR(file.st_mode) &&
         sameInode(file, out);
}

}  // namespace gmpsim
