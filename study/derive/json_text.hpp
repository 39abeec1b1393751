// The pieces of a derived scenario. It is JSON with comments, laid out for a person, so it is built as text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"

namespace gmpsim::derive {

// The lines of a JSON array or object, without their commas.
class Lines {
 public:
  // `text` may have several lines. The comment follows the first.
  void add(std::string text, std::string comment = "");
  void append(Lines more);
  [[nodiscard]] bool empty() const { return lines_.empty(); }
  // Between those brackets, indented.
  [[nodiscard]] std::string enclosed(std::string_view open, std::string_view close) const;

 private:
  struct Line {
    std::string text, comment;
  };
  std::vector<Line> lines_;
};

// `{"NAME": VALUE, "do": [...]}`.
std::string blockText(std::string_view head, const Lines& steps);
// Three digits are enough for a person, and for a rate or a size.
std::string roundSize(std::int64_t bytes);
std::string timeText(Duration time);

}  // namespace gmpsim::derive
