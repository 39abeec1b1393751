#include "report/code/go_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "core/base/time.hpp"

namespace gmpsim {
namespace {

constexpr std::string_view kGoKeywords =
    "break case chan const continue default defer else fallthrough for func go goto if import interface map "
    "package range return select struct switch type var";

// Go's predeclared names, the imported packages, and the variables that any function may declare.
constexpr std::string_view kGoReserved =
    "any append bool byte cap clear close comparable complex complex64 complex128 copy delete error false "
    "float32 float64 imag init int int8 int16 int32 int64 iota len main make max min new nil panic print "
    "println "
    "real recover rune string true uint uint8 uint16 uint32 uint64 uintptr "
    "atomic context errors io math net os rand runtime sync syscall time trace "
    "buf err i ok pending wg";

bool isAsciiDigit(char byte) { return byte >= '0' && byte <= '9'; }
bool isAsciiLower(char byte) { return byte >= 'a' && byte <= 'z'; }
bool isAsciiWord(char byte) {
  return isAsciiDigit(byte) || isAsciiLower(byte) || (byte >= 'A' && byte <= 'Z');
}
bool isIdentifierByte(char byte) {
  return isAsciiWord(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

std::size_t identifierLength(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), isIdentifierByte) -
                                  text.begin());
}

std::set<std::string_view> reservedNames() {
  std::set<std::string_view> names;
  for (const std::string_view list : {kGoKeywords, kGoReserved}) {
    for (const std::string_view word : spacedWords(list)) names.insert(word);
  }
  const std::string_view helpers = goHelpers();
  for (const std::string_view opening : {"\nfunc ", "\ntype ", "\nvar ", "\nconst "}) {
    for (std::size_t at = helpers.find(opening); at != std::string_view::npos;
         at = helpers.find(opening, at + 1)) {
      const std::string_view rest = helpers.substr(at + opening.size());
      names.insert(rest.substr(0, identifierLength(rest)));
    }
  }
  return names;
}

struct Rune {
  char32_t code = 0;
  std::string_view bytes;
};

std::vector<Rune> runesOf(std::string_view text) {
  std::vector<Rune> runes;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const std::size_t length = std::max(std::countl_one(lead), 1);
    Rune rune{length == 1 ? lead : lead & (0x7fU >> length), text.substr(0, length)};
    for (const char byte : rune.bytes.substr(1)) rune.code = rune.code << 6 | (byte & 0x3f);
    runes.push_back(rune);
    text.remove_prefix(rune.bytes.size());
  }
  return runes;
}

// Ranges that hold nothing but letters: Latin, Greek, Cyrillic, kana, Han and Hangul. Go allows more.
bool isForeignLetter(char32_t code) {
  static constexpr std::array<std::pair<char32_t, char32_t>, 9> kLetters{{{0xc0, 0xd6},
                                                                          {0xd8, 0xf6},
                                                                          {0xf8, 0x2af},
                                                                          {0x3a3, 0x3f5},
                                                                          {0x400, 0x481},
                                                                          {0x3041, 0x3096},
                                                                          {0x30a1, 0x30fa},
                                                                          {0x4e00, 0x9fa5},
                                                                          {0xac00, 0xd7a3}}};
  return std::any_of(kLetters.begin(), kLetters.end(),
                     [code](const auto& range) { return code >= range.first && code <= range.second; });
}

// Controls, what is invisible or turns the direction of writing, and the backtick, which marks code in prose.
bool needsEscape(char32_t code) {
  return code < ' ' || code == '`' || (code >= 0x7f && code <= 0x9f) || (code >= 0x200b && code <= 0x200f) ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2060 && code <= 0x206f) || code == 0xfeff;
}

std::string camelCased(std::string_view name) {
  constexpr std::size_t kMostBytes = 24;  // with longer names, gofmt would break up a short func literal
  std::string word;
  bool afterGap = false;
  for (const Rune& rune : runesOf(name)) {
    const char first = rune.bytes.front();
    const bool usable = isAsciiWord(first) || isForeignLetter(rune.code);
    if (word.size() + rune.bytes.size() > kMostBytes) break;
    if (usable && afterGap && isAsciiLower(first)) {
      word += static_cast<char>(first - 'a' + 'A');
    } else if (usable) {
      word += rune.bytes;
    }
    afterGap = !usable && !word.empty();
  }
  return word;
}

struct GoUnit {
  std::int64_t size;
  std::string_view name;
};

// In the first unit that divides it. The last is 1.
std::string inUnits(std::int64_t value, std::span<const GoUnit> units, Spacing spacing) {
  const GoUnit& unit = *std::find_if(units.begin(), units.end(),
                                     [value](const GoUnit& each) { return value % each.size == 0; });
  const std::string count = std::to_string(value / unit.size);
  if (unit.name.empty()) return count;
  return fmt::format("{}{}{}", count, spacing == Spacing::Wide ? " * " : "*", unit.name);
}

std::size_t literalLength(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

CodePiece firstPiece(std::string_view line) {
  static const std::vector<std::string_view> kKeywords = spacedWords(kGoKeywords);
  if (line.front() == '"') return {Syntax::Text, line.substr(0, literalLength(line))};
  const std::string_view word = line.substr(0, identifierLength(line));
  if (word.empty()) return {Syntax::Plain, line.substr(0, 1)};
  if (isAsciiDigit(word.front())) return {Syntax::Number, word};
  if (std::binary_search(kKeywords.begin(), kKeywords.end(), word)) return {Syntax::Keyword, word};
  return {line.substr(word.size()).starts_with('(') ? Syntax::Function : Syntax::Plain, word};
}

}  // namespace

std::string Identifiers::take(std::string_view name, std::string_view kind) {
  std::string stem = camelCased(name);
  if (stem.empty() || isAsciiDigit(stem.front())) stem.insert(0, kind);
  std::string candidate = stem;
  // Counting on from the number of names keeps a function with thousands of like variables from being slow.
  constexpr std::size_t kFewTries = 20;
  for (std::size_t number = 2; isTaken(candidate); ++number) {
    if (number == kFewTries) number += taken_.size();
    candidate = stem + std::to_string(number);
  }
  taken_.insert(candidate);
  return candidate;
}

bool Identifiers::isTaken(const std::string& name) const {
  static const std::set<std::string_view> kReserved = reservedNames();
  return taken_.contains(name) || (outer_ != nullptr ? outer_->isTaken(name) : kReserved.contains(name));
}

std::string goString(std::string_view text) {
  std::string literal = "\"";
  for (const Rune& rune : runesOf(text)) {
    if (rune.code == '"' || rune.code == '\\') literal += '\\';
    if (needsEscape(rune.code)) {
      literal += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(rune.code));
    } else {
      literal += rune.bytes;
    }
  }
  return literal + '"';
}

std::string goTime(std::int64_t nanoseconds, Spacing spacing) {
  static constexpr std::array<GoUnit, 4> kUnits{
      {{kSecond, "sec"}, {kMillisecond, "ms"}, {kMicrosecond, "us"}, {1, "ns"}}};
  return nanoseconds >= kForever ? "forever" : inUnits(nanoseconds, kUnits, spacing);
}

std::string goTimeInFull(std::int64_t nanoseconds) {
  static constexpr std::array<GoUnit, 4> kUnits{{{kSecond, "time.Second"},
                                                 {kMillisecond, "time.Millisecond"},
                                                 {kMicrosecond, "time.Microsecond"},
                                                 {1, "time.Nanosecond"}}};
  if (nanoseconds == 0) return "0";
  return nanoseconds >= kForever ? "forever" : inUnits(nanoseconds, kUnits, Spacing::Wide);
}

std::string goSize(std::int64_t bytes, Spacing spacing) {
  static constexpr std::array<GoUnit, 3> kUnits{{{1 << 20, "MiB"}, {1 << 10, "KiB"}, {1, ""}}};
  return bytes == 0 ? "0" : inUnits(bytes, kUnits, spacing);
}

std::vector<CodePiece> piecesOf(std::string_view line) {
  std::vector<CodePiece> pieces;
  while (!line.empty()) {
    const CodePiece piece = firstPiece(line);
    line.remove_prefix(piece.text.size());
    if (pieces.empty() || pieces.back().syntax != piece.syntax) {
      pieces.push_back(piece);
      continue;
    }
    std::string_view& before = pieces.back().text;
    before = {before.data(), before.size() + piece.text.size()};
  }
  return pieces;
}

std::vector<std::string_view> spacedWords(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(' '), text.size());
    words.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

}  // namespace gmpsim
