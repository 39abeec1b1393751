// The workspace's view of the open run beside the pinned ones.
#pragma once

#include "ui/model/session.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// Whether it takes the place of the machine and the timeline. Either of those can still be had alone.
bool showsPinnedRuns(const Session& session);
void viewPinnedRuns(Canvas& canvas, Rect area, const Session& session);

}  // namespace gmpsim::ui
