// What the narration says at a player's cursor, and how long that takes to read.
#pragma once

#include <string>
#include <string_view>

#include "ui/model/player.hpp"

namespace gmpsim::ui {

struct CursorNarration {
  std::string text;
  std::string detail;         // the exact values behind it, or empty
  std::string_view function;  // of Go, or empty
};

// The current event, or the check of findRunnable that is being stepped.
CursorNarration narrateCursor(const Player& player);

// For someone to whom the subject is new, in a script of letters or of Chinese characters.
double readingSeconds(std::string_view text);

}  // namespace gmpsim::ui
