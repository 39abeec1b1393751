// The pieces of a scenario's text, for the editor to colour and indent it by. The text is being typed, so
// nothing here needs it to be valid.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gmpsim::ui {

struct JsonToken {
  // A Step is the word that says which step it is. A Number may also be true, false or null. A Mark is a
  // bracket, a comma or a colon.
  enum class Type : std::uint8_t { Key, Step, String, Number, Comment, Mark, Other };

  Type type = Type::Other;
  std::size_t begin = 0, end = 0;
};

// In order, with nothing but white space between them. Only a comment can span lines.
std::vector<JsonToken> jsonTokens(std::string_view text);

// A place in a list of steps at which another can go.
struct StepGap {
  std::size_t at = 0;                    // just after the step before it, or after the list's bracket
  std::optional<std::size_t> neighbour;  // where the step before it begins, or else the step after it
  bool first = true;
};
// After the step at the caret, in the innermost list of steps round it. Failing that, at the end of `main`.
std::optional<StepGap> stepGapAt(std::string_view text, std::size_t caret);

}  // namespace gmpsim::ui
