// Reads a file or a pipe from front to back through a buffer, so that memory does not follow its size.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace gmpsim {

// Where an InputFile's bytes come from.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills some of `room`, and says how much: 0 only at the end.
  virtual std::size_t read(std::span<char> room) = 0;
  // The share of the file that lies behind the first `taken` of these bytes; negative if it is not known.
  [[nodiscard]] virtual double fraction(std::uint64_t taken) const = 0;
};

// Every failure is an Error that names the path. "-" is standard input.
class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(std::string path, std::unique_ptr<ByteSource> source);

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
  [[nodiscard]] double fraction() const { return source_->fraction(position_); }

 private:
  std::string path_;
  std::unique_ptr<ByteSource> source_;
  std::uint64_t position_ = 0;
  bool ended_ = false;
  std::string buffer_;
  std::size_t first_ = 0;  // buffer_[first_, last_) is unread
  std::size_t last_ = 0;
};

}  // namespace gmpsim
