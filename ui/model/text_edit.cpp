#include "ui/model/text_edit.hpp"

#include <algorithm>
#include <cctype>

#include "ui/model/json_text.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::size_t kIndentWidth = 2;

std::size_t lineStartAt(std::string_view text, std::size_t place) {
  return text.substr(0, place).rfind('\n') + 1;
}

// The caret and the anchor stay with the text that follows them.
void splice(TextAndCaret& edited, std::size_t at, std::size_t removed, const std::string& added) {
  edited.text.replace(at, removed, added);
  for (std::size_t* place : {&edited.caret, &edited.anchor}) {
    if (*place >= at) *place = std::max(*place, at + removed) - removed + added.size();
  }
}

// The innermost bracket that is open at the end of the text.
std::optional<std::size_t> openBracketIn(std::string_view text) {
  std::vector<std::size_t> open;
  for (const JsonToken& token : jsonTokens(text)) {
    const char mark = text[token.begin];
    if (mark == '[' || mark == '{') open.push_back(token.begin);
    if ((mark == ']' || mark == '}') && !open.empty()) open.pop_back();
  }
  return open.empty() ? std::nullopt : std::optional(open.back());
}

bool isClosingBracket(char c) { return c == ']' || c == '}'; }

void indentNewLine(TextAndCaret& edited) {
  const std::string_view before = std::string_view(edited.text).substr(0, edited.caret - 1);
  const std::string outer(indentationAt(before, before.size()));
  const std::optional<std::size_t> bracket = openBracketIn(before);
  const bool deeper = bracket && *bracket >= lineStartAt(before, before.size());
  splice(edited, edited.caret, indentationAt(edited.text, edited.caret).size(),
         outer + std::string(deeper ? kIndentWidth : 0, ' '));
  if (deeper && isClosingBracket(edited.text[edited.caret])) edited.text.insert(edited.caret, "\n" + outer);
}

void alignClosingBracket(TextAndCaret& edited) {
  const std::string_view before = std::string_view(edited.text).substr(0, edited.caret - 1);
  const std::size_t start = lineStartAt(before, before.size());
  if (start + indentationAt(before, start).size() != before.size()) return;
  if (const std::optional<std::size_t> bracket = openBracketIn(before))
    splice(edited, start, before.size() - start, std::string(indentationAt(before, *bracket)));
}

// From the last to the first, so that changing one leaves the others where they are.
std::vector<std::size_t> selectedLineStarts(const TextAndCaret& edited) {
  const auto [from, to] = std::minmax(edited.caret, edited.anchor);
  // A selection that ends at the start of a line has nothing of that line.
  std::vector<std::size_t> starts{lineStartAt(edited.text, to > from ? to - 1 : to)};
  while (starts.back() > from) starts.push_back(lineStartAt(edited.text, starts.back() - 1));
  return starts;
}

}  // namespace

Replacement replacementBetween(std::string_view before, std::string_view after) {
  const auto same = static_cast<std::size_t>(
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin());
  before.remove_prefix(same);
  after.remove_prefix(same);
  const auto sameAtEnd = static_cast<std::size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
  before.remove_suffix(sameAtEnd);
  after.remove_suffix(sameAtEnd);
  return {same, std::string(before), std::string(after)};
}

std::string_view indentationAt(std::string_view text, std::size_t place) {
  const std::string_view line = text.substr(lineStartAt(text, place));
  return line.substr(0, line.find_first_not_of(" \t"));
}

void indentTyped(TextAndCaret& edited) {
  if (edited.caret == 0) return;
  const char typed = edited.text[edited.caret - 1];
  if (typed == '\n') indentNewLine(edited);
  if (isClosingBracket(typed)) alignClosingBracket(edited);
}

void indent(TextAndCaret& edited) {
  if (edited.caret == edited.anchor) {
    const std::size_t column = edited.caret - lineStartAt(edited.text, edited.caret);
    return splice(edited, edited.caret, 0, std::string(kIndentWidth - column % kIndentWidth, ' '));
  }
  for (const std::size_t start : selectedLineStarts(edited))
    splice(edited, start, 0, std::string(kIndentWidth, ' '));
}

void unindent(TextAndCaret& edited) {
  for (const std::size_t start : selectedLineStarts(edited))
    splice(edited, start, std::min(indentationAt(edited.text, start).size(), kIndentWidth), "");
}

void EditHistory::note(const std::string& text) {
  constexpr std::size_t kMostChanges = 1'000;
  if (!text_) text_ = text;
  if (*text_ == text) return;
  Replacement change = replacementBetween(*text_, text);
  text_ = text;
  undone_.clear();
  const bool letter = change.removed.empty() && change.added.size() == 1 &&
                      std::isalnum(static_cast<unsigned char>(change.added.front())) != 0;
  if (letter && inWord_ && change.at == done_.back().at + done_.back().added.size()) {
    done_.back().added += change.added;
  } else {
    done_.push_back(std::move(change));
  }
  inWord_ = letter;
  if (done_.size() > kMostChanges) done_.erase(done_.begin());
}

void EditHistory::undo(TextAndCaret& edited) { takeBack(done_, undone_, edited); }

void EditHistory::redo(TextAndCaret& edited) { takeBack(undone_, done_, edited); }

void EditHistory::takeBack(std::vector<Replacement>& from, std::vector<Replacement>& to,
                           TextAndCaret& edited) {
  if (from.empty()) return;
  const Replacement change = std::move(from.back());
  from.pop_back();
  edited.text.replace(change.at, change.added.size(), change.removed);
  edited.caret = change.at + change.removed.size();
  // Two characters can end in the same bytes, and a change then ends inside one.
  while ((static_cast<unsigned char>(edited.text[edited.caret]) & 0xc0) == 0x80) ++edited.caret;
  edited.anchor = edited.caret;
  to.push_back({change.at, change.added, change.removed});
  text_ = edited.text;
  inWord_ = false;
}

}  // namespace gmpsim::ui
