// Two or three runs on one clock. Each has a column, with what it is doing now and its figures so far. Under
// the columns, strips show each run's activity on one time axis.
//
// Anchors: "run.1", "run.2" and "run.3" are the columns. "figures" is the figures of each column, and
// "figure.NAME" one of them, for threads, cpu (the busy time), syscalls, eagains, polls, requests and failed.
// A figure that is 0 throughout all the runs is left out. "threads" and "goroutines" are the tokens of each
// column, and "ending" says how a run has ended. "strips" is all the strips, and "strip.1" to "strip.3" one
// run's. A detail scene's anchors keep their names in every column.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "ui/model/player.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

using SceneFunction = std::function<void(Canvas&, Rect, const Player&)>;

struct SideRun {
  std::string title;
  const Player* player = nullptr;
};

// All the players are at the same time, or at their ends. Only the first run's tokens can be selected, and
// the strips show the stretch of time that its player has in view. `detail` takes the place of the tokens.
void drawSideBySide(Canvas& canvas, Rect area, std::span<const SideRun> runs,
                    const SceneFunction& detail = nullptr);

}  // namespace gmpsim::ui
