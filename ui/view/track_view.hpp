// One row of states. Spans that are too narrow to tell apart are folded together, so that the cost of a row
// follows its width and not the length of the run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ui/model/run.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// A stretch of a track as it is drawn: one span, or several that are too narrow to tell apart.
struct Piece {
  Period range;
  std::size_t first = 0;  // the index of a span
  std::size_t count = 1;
  ToneTimes times{};  // only if there are several
};

// At most about two for every `grain` of the view, however many spans it has.
std::vector<Piece> piecesOf(const Track& track, Period view, Duration grain);

// `view` runs across the row.
void drawTrack(Canvas& canvas, Rect row, const Track& track, Period view,
               const std::function<std::string(const Track::Span&)>& label);
// A span, with as much of its label as fits. `label` is called only if there is room for any.
void drawSpan(Canvas& canvas, Rect rect, Tone tone, const std::function<std::string()>& label);
// What is written on a span of that object's lane.
std::string spanLabel(const Run& run, Ref lane, const Track::Span& span);

}  // namespace gmpsim::ui
