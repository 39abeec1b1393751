// Finds the font files that have a text's characters. The desktop asks fontconfig.
#pragma once

#include <imgui.h>

#include <set>
#include <string>
#include <vector>

#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// The characters to take from one font file.
struct FaceShare {
  std::string path;
  int index = 0;
  std::vector<ImWchar> ranges;  // as Dear ImGui wants them: pairs of first and last, and then a zero
  bool tooLight = false;        // it stands in for a bold face, which many Chinese fonts lack
};

// Gives each character to the best face that has it.
std::vector<FaceShare> shareOut(Font font, std::set<ImWchar> characters);

}  // namespace gmpsim::ui
