// What the editor does to a text beyond typing: it indents, and it undoes. Places are in bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gmpsim::ui {

struct TextAndCaret {
  std::string text;
  std::size_t caret = 0;
  std::size_t anchor = caret;  // the other end of the selection
};

// At `at`, `removed` gave way to `added`.
struct Replacement {
  std::size_t at = 0;
  std::string removed, added;
};
// The smallest one that turns the first text into the second.
Replacement replacementBetween(std::string_view before, std::string_view after);

// The spaces and tabs that begin the line with that place.
std::string_view indentationAt(std::string_view text, std::size_t place);

// For the character before the caret, which has just been typed. A new line is indented as the last was, or
// deeper after an opening bracket. A closing bracket that begins a line goes under the line that opened it.
void indentTyped(TextAndCaret& edited);
// Tab: moves the selected lines right. With no selection, it goes on to the next level.
void indent(TextAndCaret& edited);
// Shift+Tab: moves the selected lines, or the caret's, left.
void unindent(TextAndCaret& edited);

// Dear ImGui's own undo knows only of what was typed, and would garble a text that had also been indented.
class EditHistory {
 public:
  // Takes note of whatever has changed since the last call. A word that is being typed is one change.
  void note(const std::string& text);
  // The text must have been noted. With nothing to undo or redo, it stays as it is.
  void undo(TextAndCaret& edited);
  void redo(TextAndCaret& edited);

 private:
  void takeBack(std::vector<Replacement>& from, std::vector<Replacement>& to, TextAndCaret& edited);

  std::optional<std::string> text_;
  std::vector<Replacement> done_, undone_;
  bool inWord_ = false;
};

}  // namespace gmpsim::ui
