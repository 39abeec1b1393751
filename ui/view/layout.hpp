// How the window is divided among the panels.
#pragma once

#include <optional>

#include "ui/model/session.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// The window is laid out for at least this many units, whatever it has in pixels.
inline constexpr float kLeastWidth = 1280, kLeastHeight = 720;

// Pixels for each unit. It grows with the window, which serves HiDPI screens and projectors alike. `wanted`
// takes the place of that, and `zoom` is in steps from either; all stop where the layout would not fit.
float scaleFor(float width, float height, std::optional<float> wanted, int zoom);

// A presentation shows the run or the guide as large as one scene allows. A dialog needs the usual room.
bool presents(const Session& session);
float presentationScale(float width, float height);
inline constexpr float kLessonMargin = 10;

// What the user has dragged the dividers to.
struct Dividers {
  std::optional<float> sideWidth, machineHeight;
};

struct Panes {
  static constexpr float kGap = 6, kPadding = 8;

  Rect toolbar, about, machine, editor, narration, timeline, side,
      legend;  // one that is hidden has no height
  // For a Go trace these take the place of the machine and the narration, in all tabs but Scheduler.
  Rect verdict, plot, flameGraph, groups;
};

Panes layOut(Rect window, const Session& session, const Dividers& dividers, const TextMetrics& metrics);

// Paints all but the panes, on a background that has their colour. To fill the panes instead would take
// software OpenGL most of a frame's time.
void drawGaps(Canvas& canvas, const Panes& panes);

}  // namespace gmpsim::ui
