// Pixels that have been read back from the window, for a PNG or a frame of a GIF.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

struct Image {
  int width = 0, height = 0;
  std::vector<Color> pixels;  // row by row from the top, all opaque

  bool operator==(const Image&) const = default;
};

// That part, in pixels, of what Window::draw() has drawn in a window of that height.
Image readDrawnPixels(Rect part, int windowHeight);
// Throws Error.
std::string pngOf(const Image& image);

}  // namespace gmpsim::ui
