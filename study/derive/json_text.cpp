#include "study/derive/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/base/text.hpp"
#include "core/json/quantity.hpp"
#include "core/json/quote.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {

void Lines::add(std::string text, std::string comment) {
  lines_.push_back({std::move(text), std::move(comment)});
}

void Lines::append(Lines more) {
  std::move(more.lines_.begin(), more.lines_.end(), std::back_inserter(lines_));
}

std::string Lines::enclosed(std::string_view open, std::string_view close) const {
  std::string all(open);
  for (const Line& line : lines_) {
    std::string text = &line == &lines_.back() ? line.text : line.text + ',';
    if (!line.comment.empty())
      text.insert(std::min(text.find('\n'), text.size()), "  // " + printable(line.comment));
    all += "\n  ";
    for (const char c : text) all += c == '\n' ? std::string_view("\n  ") : std::string_view(&c, 1);
  }
  if (!lines_.empty()) all += '\n';
  return all.append(close);
}

std::string blockText(std::string_view head, const Lines& steps) {
  return steps.enclosed(fmt::format(R"({{{}, "do": [)", head), "]}");
}

std::string roundSize(std::int64_t bytes) {
  const std::int64_t rounded = roundToThreeDigits(bytes);
  return rounded < 1'000'000 ? fmt::format("{}", rounded)
                             : fmt::format(R"("{}MB")", static_cast<double>(rounded) / 1e6);
}

std::string timeText(Duration time) { return jsonString(spellTime(time)); }

}  // namespace gmpsim::derive
