// Draws Dear ImGui's triangles without OpenGL, for machines that have no graphics processor.
//
// There, OpenGL is a program too, and runs a general shader on every pixel. But nearly all that the window
// shows is upright rectangles, plain or with a letter on them, and filling those directly takes a fraction
// of the time. The picture is the one that OpenGL would give, except for rounding.
#pragma once

#include <imgui.h>

#include "ui/window/image.hpp"

namespace gmpsim::ui {

// The one texture: white, with this opacity in each texel.
struct Atlas {
  const unsigned char* opacity = nullptr;  // row by row
  int width = 0, height = 0;
};

// Fills the image with the opaque background, and blends the frame onto that.
void rasterize(const ImDrawData& frame, const Atlas& atlas, Color background, Image& image);

}  // namespace gmpsim::ui
