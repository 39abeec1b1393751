// The views: what each panel shows, worked out with no window.
//
// Drawing straight into a GUI library would leave nothing to test but pixels, and would lay every panel out
// again sixty times a second. So a view is a function from the session and a rectangle to a Canvas, which is
// a list of plain shapes and of places that carry an Action or a tip. A test reads that list to see what is
// said, and that nothing overlaps. A panel keeps it until the session's revision changes.
//
// A view only reads the session, and its cost follows the size of `area`, never the length of the run: it
// searches the run's indexes for what is visible, and ends a list that does not fit with a count.
#pragma once

#include "ui/model/session.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

using View = void (*)(Canvas& canvas, Rect area, const Session& session);

// These need a run.
void viewMachine(Canvas& canvas, Rect area, const Session& session);
void viewAbout(Canvas& canvas, Rect area, const Session& session);
void viewLegend(Canvas& canvas, Rect area, const Session& session);
void viewNarration(Canvas& canvas, Rect area, const Session& session);
void viewFindRunnable(Canvas& canvas, Rect area, const Session& session);
void viewPollDesc(Canvas& canvas, Rect area, const Session& session);
// These too, and they scroll: they may be higher than `area`.
void viewInspector(Canvas& canvas, Rect area, const Session& session);
void viewLatency(Canvas& canvas, Rect area, const Session& session);
void viewSummary(Canvas& canvas, Rect area, const Session& session);
void viewChecks(Canvas& canvas, Rect area, const Session& session);
// For a Go trace. The Latency tab has the verdict and the plot above the timeline, and the picked path beside
// them. Each of the other two tabs has a wide view and its details.
void viewVerdict(Canvas& canvas, Rect area, const Session& session);
void viewPlot(Canvas& canvas, Rect area, const Session& session);
void viewPath(Canvas& canvas, Rect area, const Session& session);
void viewFlameGraph(Canvas& canvas, Rect area, const Session& session);
void viewFlameDetails(Canvas& canvas, Rect area, const Session& session);
void viewGroups(Canvas& canvas, Rect area, const Session& session);
void viewGroupDetails(Canvas& canvas, Rect area, const Session& session);
// For a Go trace, also while its predicted run is shown. It scrolls.
void viewPrediction(Canvas& canvas, Rect area, const Session& session);
// The chief figures of the series that the Latency tab shows; the run must have one.
void viewComparison(Canvas& canvas, Rect area, const Session& session);

// The guide, at its stop; and a run with no guide, drawn to be presented.
void viewLesson(Canvas& canvas, Rect area, const Session& session);
void viewPresentation(Canvas& canvas, Rect area, const Session& session);

// These need none, and scroll.
void viewGallery(Canvas& canvas, Rect area, const Session& session);
void viewHelp(Canvas& canvas, Rect area, const Session& session);

// The height at which viewMachine shows all that the run has. It has both the machine and the kernel only if
// they fit in `most`.
float machinePaneHeightFor(const Session& session, float most);
// What a run is: "simulated, seed 1".
std::string sourceText(const Run& run);

inline constexpr float kFindRunnableHeight = 232, kPollDescHeight = 168, kComparisonHeight = 126;

}  // namespace gmpsim::ui
