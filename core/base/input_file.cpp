#include "core/base/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace gmpsim {

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  fd_ = path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd_ < 0) fail();
  struct stat status {};
  if (fstat(fd_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

InputFile::~InputFile() { close(fd_); }

std::string_view InputFile::peek(std::size_t least) {
  constexpr std::size_t kLeastBuffer = std::size_t{256} << 10;
  if (last_ - first_ < least && !ended_) {
    std::memmove(buffer_.data(), buffer_.data() + first_, last_ - first_);
    last_ -= std::exchange(first_, 0);
  }
  while (last_ - first_ < least && !ended_) {
    // Grows with what arrives, not with what a damaged length asks for.
    if (last_ == buffer_.size()) buffer_.resize(std::max(kLeastBuffer, 2 * last_));
    const ssize_t got = read(fd_, buffer_.data() + last_, buffer_.size() - last_);
    if (got < 0 && errno != EINTR) fail();
    if (got > 0) last_ += static_cast<std::size_t>(got);
    ended_ = got == 0;
  }
  return {buffer_.data() + first_, last_ - first_};
}

double InputFile::fraction() const {
  return size_ > 0 ? std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_)) : -1;
}

void InputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error(printable(path_) + ": cannot read: " + cause);
}

}  // namespace gmpsim
