// Finds the source lines round a frame of a stack, if its file is at hand.
//
// A trace names files as the compiler saw them: on another machine, or relative after -trimpath. So a file is
// looked for where it is recorded, and then by ever shorter endings of its path, in the folders that the
// user gave, in the trace's folder, and in the folders directly inside those. A short ending such as main.go
// fits many files, so one counts only if that line of it lies in the frame's function.
//
// The path comes from the trace, which anybody may have written. Only regular .go files of a bounded size
// are read, and their text is never anything but text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/stacks/stacks.hpp"

namespace gmpsim::ui {

struct Excerpt {
  std::string path;  // at which it was found
  std::uint32_t firstLine = 0;
  std::vector<std::string> lines;  // printable, and without the indentation that all of them have
};

class Sources {
 public:
  static constexpr std::uint32_t kLinesAround = 4;

  void addFolder(const std::string& folder);
  [[nodiscard]] const std::vector<std::string>& folders() const { return folders_; }
  void useTrace(const std::string& path);

  // Null if there is none. The answer is kept, and lasts until one of the above is called.
  [[nodiscard]] const Excerpt* around(const Frame& frame) const;

 private:
  [[nodiscard]] const std::vector<std::string>& roots() const;
  [[nodiscard]] std::vector<std::string> candidatesFor(std::string_view file) const;

  std::vector<std::string> folders_;
  std::string traceFolder_;
  mutable std::vector<std::string> roots_;  // listed when they are first needed
  mutable std::map<std::tuple<std::string, std::string, std::uint32_t>, Excerpt> found_;
};

}  // namespace gmpsim::ui
