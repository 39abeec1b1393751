// What `gmpsim advise` finds, in the What if tab of a Go trace: the changes in their order, and the headroom.
#pragma once

#include "ui/model/outlook.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// Until there is advice, the button that asks for it, unless a job is `working` on the outlook.
void drawAdvice(Canvas& canvas, Column& column, const Outlook& outlook, bool working);

}  // namespace gmpsim::ui
