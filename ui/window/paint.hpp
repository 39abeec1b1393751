// Turns shapes into Dear ImGui's triangles, and gives its widgets the same look.
#pragma once

#include <imgui.h>

#include "ui/view/canvas.hpp"
#include "ui/window/fonts.hpp"

namespace gmpsim::ui {

constexpr ImU32 packed(Color color) {
  return IM_COL32(color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, color >> 24);
}

void applyTheme(float scale);

class Painter {
 public:
  // `origin` is where the canvas's (0, 0) lies, in pixels.
  Painter(ImDrawList& list, const Fonts& fonts, ImVec2 origin, float scale)
      : list_(list), fonts_(fonts), origin_(origin), scale_(scale) {}

  void paint(const Shape& shape) const { paint(shape, shape.rect); }
  void paint(const Shape& shape, Rect at) const;
  // On whole pixels, so that edges are sharp.
  [[nodiscard]] ImVec2 pixel(float x, float y) const;

 private:
  void box(ImVec2 from, ImVec2 to, ImU32 ink, float round) const;
  void text(const Shape& shape, float x, float middle) const;
  void hatch(ImVec2 from, ImVec2 to, ImU32 ink) const;
  void arrow(const Shape& shape) const;

  ImDrawList& list_;
  const Fonts& fonts_;
  ImVec2 origin_;
  float scale_;
};

}  // namespace gmpsim::ui
