// Where a line of text may end. English breaks at its spaces. Chinese has none, and breaks between any two
// characters, except before a closing mark and after an opening one. Latin words in it stay whole.
#pragma once

#include <cstddef>
#include <string_view>

namespace gmpsim::ui {

// The length of the longest line that `text` can begin with, of at most `most` bytes; 0 if there is none. A
// space at the break belongs to neither line.
std::size_t lastBreak(std::string_view text, std::size_t most);

// The character that begins at that byte of UTF-8.
char32_t characterAt(std::string_view text, std::size_t at);
inline bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }
// Whether it is of Chinese or Japanese, whose letters and marks each fill a square.
bool isIdeographic(char32_t character);

}  // namespace gmpsim::ui
