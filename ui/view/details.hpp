// Stretches of a column that several views have in common. Each adds to the column's end.
#pragma once

#include <string>
#include <string_view>

#include "ui/view/views.hpp"

namespace gmpsim::ui {

// verdict_view.cpp. A click on a culprit picks a request that it delayed.
void drawVerdict(Canvas& canvas, Column& column, const Session& session);

// latency_view.cpp. Every series, with its chief figures; a click shows it.
void drawSeriesTable(Canvas& canvas, Column& column, const Session& session);

// split_view.cpp. The picked request: how long it took, its causes as a bar, and why.
void drawSplitSummary(Canvas& canvas, Column& column, const Split& split);

// inspector.cpp.
void drawInspector(Canvas& canvas, Column& column, const Session& session);

// stack_view.cpp. A frame a row, innermost first, with the source beneath one of them: the frame that the
// user clicked, or else that of `place`, or else the program's own.
void drawStack(Canvas& canvas, Column& column, const Session& session, NameId stack,
               const SourcePlace& place = {});
// The stacks of the holder and of the waiter, as far as they are known.
void drawCulpritStacks(Canvas& canvas, Column& column, const Session& session, const Culprit& culprit);
// The lines round that frame, or else how to get them.
void drawSource(Canvas& canvas, Column& column, const Session& session, const Frame& frame);

// "2.68 ms to 2.71 ms", or one figure if the two round to the same.
std::string boundsText(Duration least, Duration most);
// Without the folders of its package: "http.(*conn).serve". Printable.
std::string shortFunction(std::string_view function);
// The same for the handler of a Go trace's request, which may be unknown.
std::string handlerLabel(std::string_view handler);

}  // namespace gmpsim::ui
