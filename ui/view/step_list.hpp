// The editor's reference of steps. A click on one puts its example into the scenario.
#pragma once

#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

void drawStepList(Canvas& canvas, Rect area);

}  // namespace gmpsim::ui
