// Time across a row of the screen, with its ruler and its cursor. The timeline, the strips of runs side by
// side and the latency plot share these. In each, `view` runs from the row's left edge to its right.
#pragma once

#include <string>

#include "ui/model/viewport.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// The part of the row that a range takes.
Rect rectAcross(Period range, Rect row, Period view);
// The time that is too short to draw apart.
Duration grainOf(Period view, float width);

// "1.25 ms", with as many digits as tell ticks `step` apart.
std::string tickText(Time time, Duration step);
// 1, 2 or 5 times a power of ten, and no less than `least`.
Duration roundStep(Duration least);

// The times in `ruler`, with lines down to `bottom`.
void drawTicks(Canvas& canvas, Rect ruler, float bottom, Period view);
void drawCursorAt(Canvas& canvas, float x, float top, float bottom);

}  // namespace gmpsim::ui
