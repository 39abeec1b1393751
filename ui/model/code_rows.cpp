#include "ui/model/code_rows.hpp"

#include <algorithm>

namespace gmpsim::ui {
namespace {

using HeightOfLine = std::function<std::size_t(LineIndex)>;

// It stops counting once it has passed `most`.
std::size_t rowsOfLines(LineIndex first, LineIndex last, std::size_t most, const HeightOfLine& heightOfLine) {
  std::size_t rows = 0;
  for (LineIndex line = first; line <= last && rows <= most; ++line) rows += heightOfLine(line);
  return rows;
}

void addLines(std::vector<CodeRow>& rows, LineIndex first, LineIndex last) {
  for (LineIndex line = first; line <= last; ++line) rows.push_back({CodeRow::Type::Line, line, line});
}

// A window round the focus. It moves a few lines at a time, so that the text stands still while a goroutine
// steps on.
std::vector<CodeRow> rowsRound(const Listing& listing, const CodeFunction& function, LineIndex focus,
                               std::size_t room, const HeightOfLine& heightOfLine) {
  constexpr std::size_t kFoldRows = 4;  // what lies before and after the function, and its own start and end
  const auto lastOfAll = static_cast<LineIndex>(listing.lines.size() - 1);
  std::size_t left = room - std::min(room, kFoldRows);
  LineIndex first = function.first, last = function.last;
  if (rowsOfLines(first, last, left + 2, heightOfLine) > left + 2) {
    const auto stride = static_cast<LineIndex>(std::max<std::size_t>(left / 3, 1));
    first = focus - (focus - function.first) % stride;
    last = std::min(first + stride - 1, function.last);
    if (rowsOfLines(first, last, left, heightOfLine) > left) first = last = focus;
    left -= std::min(left, rowsOfLines(first, last, left, heightOfLine));
    for (bool grew = true; grew;) {
      const bool down = last < function.last && heightOfLine(last + 1) <= left;
      if (down) left -= heightOfLine(++last);
      const bool up = first > function.first && heightOfLine(first - 1) <= left;
      if (up) left -= heightOfLine(--first);
      grew = down || up;
    }
  }
  std::vector<CodeRow> rows;
  if (function.first > 0) rows.push_back({CodeRow::Type::Lines, 0, function.first - 1});
  if (first > function.first) rows.push_back({CodeRow::Type::Function, function.first, first - 1});
  addLines(rows, first, last);
  if (last < function.last) rows.push_back({CodeRow::Type::Lines, last + 1, function.last});
  if (function.last < lastOfAll) rows.push_back({CodeRow::Type::Lines, function.last + 1, lastOfAll});
  return rows;
}

}  // namespace

std::vector<CodeRow> chooseRows(const Listing& listing, LineIndex focus, std::size_t room,
                                const HeightOfLine& heightOfLine) {
  std::vector<CodeRow> rows;
  const auto lastOfAll = static_cast<LineIndex>(listing.lines.size() - 1);
  if (rowsOfLines(0, lastOfAll, room, heightOfLine) <= room) {
    addLines(rows, 0, lastOfAll);
    return rows;
  }
  const auto holdsFocus = [focus](const CodeFunction& each) {
    return each.first <= focus && focus <= each.last;
  };
  const CodeFunction& followed =
      *std::find_if(listing.functions.begin(), listing.functions.end(), holdsFocus);
  std::size_t used =
      listing.functions.size() + rowsOfLines(followed.first, followed.last, room, heightOfLine);
  if (used > room) return rowsRound(listing, followed, focus, room, heightOfLine);

  std::vector<CodeFunction> functions = listing.functions;
  std::sort(functions.begin(), functions.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  // Each of these has one row already. The blank lines between them are dropped.
  const auto open = [&](CodeRow part) {
    const std::size_t more = rowsOfLines(part.first, part.last, room, heightOfLine) - 1;
    if (used + more > room) return rows.push_back(part);
    used += more;
    addLines(rows, part.first, part.last);
  };
  const LineIndex variables = functions.front().first == 0 ? 0 : functions.front().first - 1;
  if (variables == 0) --used;
  for (const CodeFunction& function : functions) {
    if (holdsFocus(function)) {
      addLines(rows, function.first, function.last);
    } else {
      open({CodeRow::Type::Function, function.first, function.last});
    }
  }
  const auto functionRows = static_cast<std::ptrdiff_t>(rows.size());
  if (variables > 0) open({CodeRow::Type::Lines, 0, variables - 1});
  std::rotate(rows.begin(), rows.begin() + functionRows, rows.end());
  return rows;
}

}  // namespace gmpsim::ui
