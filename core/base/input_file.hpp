// Reads a file or a pipe from front to back through a buffer, so that memory does not follow its size.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gmpsim {

// Every failure is an Error that names the path. "-" is standard input.
class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // The unread bytes at hand: `least` or more, unless the file ends first. Valid until the next peek.
  std::string_view peek(std::size_t least);
  // Passes over bytes that peek() has returned.
  void skip(std::size_t count) {
    first_ += count;
    position_ += count;
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }
  // The share that has been read; negative for a pipe.
  [[nodiscard]] double fraction() const;

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  int fd_ = -1;
  std::int64_t size_ = -1;
  std::uint64_t position_ = 0;
  bool ended_ = false;
  std::string buffer_;
  std::size_t first_ = 0;  // buffer_[first_, last_) is unread
  std::size_t last_ = 0;
};

}  // namespace gmpsim
