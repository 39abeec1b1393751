// A scene: the scenario as a Go program with each goroutine at its line, and the calls that lead from the
// line of one goroutine into the runtime.
//
// Anchors:
//   code          the whole listing
//   line          the line of the followed goroutine
//   line.G2       the line of that goroutine, for each whose token is shown
//   calls         both chains of calls
//   calls.G2      the chain of the followed goroutine; calls.M0 is that of the thread at work
//   call.gopark   a frame of either chain
#pragma once

#include "ui/model/player.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// The chains are below the code in a tall area, and at its right in a wide one.
void drawCode(Canvas& canvas, Rect area, const Player& player);

}  // namespace gmpsim::ui
