// The views. Each turns the session into the scene of one panel, within `area`.
#pragma once

#include "ui/model/session.hpp"
#include "ui/view/scene.hpp"

namespace gmpsim::ui {

using View = void (*)(Scene& scene, Rect area, const Session& session);

// These need a run.
void viewMachine(Scene& scene, Rect area, const Session& session);
void viewAbout(Scene& scene, Rect area, const Session& session);
void viewLegend(Scene& scene, Rect area, const Session& session);
void viewNarration(Scene& scene, Rect area, const Session& session);
void viewFindRunnable(Scene& scene, Rect area, const Session& session);
void viewPollDesc(Scene& scene, Rect area, const Session& session);
// These too, and they scroll: they may be higher than `area`.
void viewInspector(Scene& scene, Rect area, const Session& session);
void viewLatency(Scene& scene, Rect area, const Session& session);
void viewSummary(Scene& scene, Rect area, const Session& session);
void viewChecks(Scene& scene, Rect area, const Session& session);
// The chief figures of the series that the Latency tab shows; the run must have one.
void viewComparison(Scene& scene, Rect area, const Session& session);

// These need none, and scroll.
void viewGallery(Scene& scene, Rect area, const Session& session);
void viewHelp(Scene& scene, Rect area, const Session& session);

// The height at which the machine view shows all that this run has.
float machineHeightFor(const Run& run);
// What a run is: "simulated, seed 1".
std::string sourceText(const Run& run);

inline constexpr float kFindRunnableHeight = 232, kPollDescHeight = 168;

}  // namespace gmpsim::ui
