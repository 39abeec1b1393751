// Go's spelling of names, texts and amounts, and the reverse: the parts of a line, for colouring it.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gmpsim {

// Gives out identifiers that differ from each other, from Go's own and from the helpers'.
class Identifiers {
 public:
  // An inner scope also keeps clear of the names of the outer one, which must outlive it.
  explicit Identifiers(const Identifiers* outer = nullptr) : outer_(outer) {}

  // "read-loop" becomes readLoop, and then readLoop2. `kind` stands in for a name with no usable letter.
  std::string take(std::string_view name, std::string_view kind = "");

 private:
  [[nodiscard]] bool isTaken(const std::string& name) const;

  const Identifiers* outer_;
  std::set<std::string> taken_;
};

// A string literal, from valid UTF-8.
std::string goString(std::string_view text);

// gofmt puts spaces round `*`, except within a call of several arguments or within brackets.
enum class Spacing : std::uint8_t { Wide, Tight };
// "2 * ms", with the helpers' short units.
std::string goTime(std::int64_t nanoseconds, Spacing spacing);
// "2 * time.Millisecond".
std::string goTimeInFull(std::int64_t nanoseconds);
// "5", "64 * KiB".
std::string goSize(std::int64_t bytes, Spacing spacing);

enum class Syntax : std::uint8_t { Plain, Keyword, Function, Number, Text };

struct CodePiece {
  Syntax syntax = Syntax::Plain;
  std::string_view text;
};
// Together they are the line.
std::vector<CodePiece> piecesOf(std::string_view line);

// The words of a text that has single spaces between them.
std::vector<std::string_view> spacedWords(std::string_view text);

// go_helpers.cpp: what comes before and after a listing in the whole program.
std::string_view goImports();
std::string_view goHelpers();

}  // namespace gmpsim
