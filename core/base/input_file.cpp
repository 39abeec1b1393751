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
namespace {

class DescriptorSource final : public ByteSource {
 public:
  explicit DescriptorSource(std::string path) : path_(std::move(path)) {
    fd_ = path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    if (fd_ < 0) fail();
    struct stat status {};
    if (fstat(fd_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
  }
  DescriptorSource(const DescriptorSource&) = delete;
  DescriptorSource& operator=(const DescriptorSource&) = delete;
  ~DescriptorSource() override { close(fd_); }

  std::size_t read(std::span<char> room) override {
    for (;;) {
      const ssize_t got = ::read(fd_, room.data(), room.size());
      if (got >= 0) return static_cast<std::size_t>(got);
      if (errno != EINTR) fail();
    }
  }

  [[nodiscard]] double fraction(std::uint64_t taken) const override {
    return size_ > 0 ? std::min(1.0, static_cast<double>(taken) / static_cast<double>(size_)) : -1;
  }

 private:
  [[noreturn]] void fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw Error(printable(path_) + ": cannot read: " + cause);
  }

  std::string path_;
  int fd_ = -1;
  std::int64_t size_ = -1;
};

}  // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)), source_(std::make_unique<DescriptorSource>(path_)) {}

InputFile::InputFile(std::string path, std::unique_ptr<ByteSource> source)
    : path_(std::move(path)), source_(std::move(source)) {}

std::string_view InputFile::peek(std::size_t least) {
  constexpr std::size_t kLeastBuffer = std::size_t{256} << 10;
  if (last_ - first_ < least && !ended_) {
    std::memmove(buffer_.data(), buffer_.data() + first_, last_ - first_);
    last_ -= std::exchange(first_, 0);
  }
  while (last_ - first_ < least && !ended_) {
    // Grows with what arrives, not with what a damaged length asks for.
    if (last_ == buffer_.size()) buffer_.resize(std::max(kLeastBuffer, 2 * last_));
    const std::size_t got = source_->read(std::span(buffer_).subspan(last_));
    last_ += got;
    ended_ = got == 0;
  }
  return {buffer_.data() + first_, last_ - first_};
}

}  // namespace gmpsim
