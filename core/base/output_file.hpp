// Writes a file so that a failure never leaves half of it in place of a good one.
#pragma once

#include <string>
#include <string_view>

namespace gmpsim {

// A regular file is written under a temporary name beside it, and takes its place at commit(). A pipe, a
// device or standard output ("-") is written directly. Every failure is an Error that names the path.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // Without commit(), removes the temporary file.
  ~OutputFile();

  // Not buffered: pass large pieces.
  void write(std::string_view bytes);
  // Puts the file at its path now, where it goes on growing, unless that would replace another.
  void showIfNew();
  void commit();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail() const;
  void moveIntoPlace();
  void forgetTemporary();

  std::string path_;
  std::string target_;     // the path with symbolic links followed
  std::string temporary_;  // empty once the file is in place
  bool replaces_ = false;
  int fd_ = -1;
};

// Removes the temporary file of every OutputFile, for a signal handler that is about to end the process.
void removeTemporaryOutputs();

void writeWholeFile(const std::string& path, std::string_view bytes);

// Goes on after a short or interrupted write. False, with errno set, if it fails.
bool writeAll(int fd, std::string_view bytes);

// Whether both paths lead to one regular file.
bool isSameFile(const std::string& first, const std::string& second);
// Throws Error if they do. "-" is standard input, or standard output.
void refuseToOverwrite(const std::string& input, const std::string& output);
// Whether writing to the path would mix with what the process prints.
bool isStandardOutput(const std::string& path);

}  // namespace gmpsim
