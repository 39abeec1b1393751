// Shapes as they were painted on the window, kept so that a picture can be made of them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/theme.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// Shapes of one canvas. The origin and the clip are in the window's pixels.
struct Layer {
  Position origin;
  float scale = 1;
  Rect clip;
  std::vector<Shape> shapes;  // back to front

  // Whether any of the shape may show in that part of the window.
  [[nodiscard]] bool shows(const Shape& shape, Rect part) const;
};

struct Drawing {
  Color background = color::kPanel;
  std::vector<Layer> layers;  // back to front
};

// That part of the window, with its text as text.
std::string svgOf(const Drawing& drawing, Rect part, Theme theme);

// What every painter must make of a shape, in the canvas's units.
inline constexpr float kHatchPitch = 7;
struct ArrowOutline {
  std::vector<Position> shaft;
  std::optional<std::array<Position, 3>> head;
};
ArrowOutline outlineOfArrow(const Shape& arrow);

}  // namespace gmpsim::ui
