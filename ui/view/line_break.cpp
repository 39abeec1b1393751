#include "ui/view/line_break.hpp"

#include <algorithm>
#include <bit>

namespace gmpsim::ui {
namespace {

// A straight quotation mark may be either.
constexpr std::u32string_view kClosingMarks = U"，。、；：？！）》〉】」』”’…—％,.;:?!)]}%/\"";
constexpr std::u32string_view kOpeningMarks = U"（《〈【「『“‘([{~≥\"";

bool mayBreakBetween(char32_t before, char32_t after) {
  if (after == ' ') return true;
  if (kClosingMarks.find(after) != std::u32string_view::npos) return false;
  if (kOpeningMarks.find(before) != std::u32string_view::npos || before == ' ') return false;
  return isIdeographic(before) || isIdeographic(after);
}

// Whether the space at `at` stands between a number and its unit, as in "18.3 ms".
bool partsQuantity(std::string_view text, std::size_t at) {
  if (text[at] != ' ' || text[at - 1] < '0' || text[at - 1] > '9') return false;
  const std::string_view rest = text.substr(at + 1);
  const std::string_view word = rest.substr(0, rest.find_first_not_of("nmusBKMGi"));
  const bool isWhole = word.size() == rest.size() || rest[word.size()] < 'a' || rest[word.size()] > 'z';
  return isWhole && (word.ends_with('s') || word.ends_with('B'));
}

}  // namespace

char32_t characterAt(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0xc0) return lead;
  // A lead byte begins with as many ones as its character has bytes.
  const std::size_t length = std::min(std::countl_one(lead), 4);
  char32_t character = lead & (0x7fU >> length);
  for (const char byte : text.substr(at + 1, length - 1))
    character = character << 6 | (static_cast<unsigned char>(byte) & 0x3fU);
  return character;
}

bool isIdeographic(char32_t character) {
  const auto within = [character](char32_t first, char32_t last) {
    return character >= first && character <= last;
  };
  // Radicals, marks, kana and ideographs; compatibility ideographs; full-width forms; the rare ideographs.
  return within(0x2e80, 0x9fff) || within(0xf900, 0xfaff) || within(0xff00, 0xff60) ||
         within(0x20000, 0x3ffff);
}

std::size_t lastBreak(std::string_view text, std::size_t most) {
  if (most >= text.size()) return text.size();
  for (std::size_t at = most; at > 0; --at) {
    if (continuesCharacter(text[at])) continue;
    std::size_t before = at - 1;
    while (before > 0 && continuesCharacter(text[before])) --before;
    if (mayBreakBetween(characterAt(text, before), characterAt(text, at)) && !partsQuantity(text, at))
      return at;
  }
  return 0;
}

}  // namespace gmpsim::ui
