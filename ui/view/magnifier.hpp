// Draws a view larger than the rest of its canvas, for a scene that has room to spare.
#pragma once

#include <functional>

#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// `draw` is given an area that is kMagnification times smaller, and need not know.
void drawMagnified(Canvas& canvas, Rect area, const std::function<void(Canvas&, Rect)>& draw);

}  // namespace gmpsim::ui
