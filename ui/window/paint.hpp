// Turns shapes into Dear ImGui's triangles, and gives its widgets the same look.
#pragma once

#include <imgui.h>

#include "ui/view/drawing.hpp"
#include "ui/window/fonts.hpp"

namespace gmpsim::ui {

// Like Dear ImGui's style, the theme holds for all that is painted until it is set again.
void applyTheme(Theme theme, float scale);
[[nodiscard]] Theme themeInUse();
// What that role looks like in it.
[[nodiscard]] ImU32 packed(Color role);

class Painter {
 public:
  // `origin` is where the canvas's (0, 0) lies, in pixels. A `drawing` gets a copy of each shape.
  Painter(ImDrawList& list, const Fonts& fonts, ImVec2 origin, float scale, Drawing* drawing = nullptr)
      : list_(list), fonts_(fonts), origin_(origin), scale_(scale), drawing_(drawing) {}

  void paint(const Shape& shape) const { paint(shape, shape.rect); }
  void paint(const Shape& shape, Rect at) const;
  // Only adds it to the drawing.
  void note(Shape shape) const;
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
  Drawing* drawing_;
};

}  // namespace gmpsim::ui
