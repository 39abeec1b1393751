#include "ui/view/layout.hpp"

#include <cmath>
#include <limits>

#include "ui/view/pinned_view.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {

namespace {

constexpr float kLeastTimeline = 130;

void layOutGoTrace(Panes& panes, Rect room, const ViewState& view, const Dividers& dividers) {
  constexpr float kLeastTop = 300, kTopShare = 0.56F, kVerdictShare = 0.52F;
  if (view.tab == Tab::FlameGraph) {
    panes.flameGraph = room;
    return;
  }
  float height = std::max(
      std::min(dividers.machineHeight.value_or(room.h * kTopShare), room.h - kLeastTimeline), kLeastTop);
  if (view.layout == PaneLayout::Machine) height = room.h;
  if (view.layout != PaneLayout::Timeline) {
    Rect top = room.takeTop(std::floor(height), Panes::kGap);
    if (view.tab == Tab::Goroutines) {
      panes.groups = top;
    } else {
      panes.verdict = top.takeLeft(std::floor(top.w * kVerdictShare), Panes::kGap);
      panes.plot = top;
    }
  }
  if (view.layout != PaneLayout::Machine) panes.timeline = room;
}

}  // namespace

float scaleFor(float width, float height, std::optional<float> wanted, int zoom) {
  constexpr float kStep = 0.125F;
  constexpr float kFineStep = 1.F / 32;  // below a scale of 1, where every pixel counts
  constexpr float kElbowRoom = 1.2F;     // a larger window first shows more, and only then larger
  const auto stepped = [](float scale) { return std::floor(scale / kStep + 0.01F) * kStep; };
  const float most = std::min(width / kLeastWidth, height / kLeastHeight);
  const float natural = std::max(stepped(most / kElbowRoom), 1.F);
  const float limit = most >= 1 ? stepped(most) : std::floor(most / kFineStep) * kFineStep;
  return std::max(std::min(wanted.value_or(natural) + kStep * static_cast<float>(zoom), limit), 0.25F);
}

bool presents(const Session& session) {
  const ViewState& view = session.view();
  return view.presenting && !view.showGallery && view.dialog == Dialog::None &&
         (view.showGuide || session.player() != nullptr);
}

float presentationScale(float width, float height) {
  constexpr float kEnlargement = 1.5F;
  return scaleFor(width * kEnlargement, height * kEnlargement, std::numeric_limits<float>::max(), 0);
}

Panes layOut(Rect window, const Session& session, const Dividers& dividers, const TextMetrics& metrics) {
  constexpr float kLeastSide = 420, kLeastMain = 820, kNarration = 54;
  constexpr float kAboutMargins = 48;  // the padding, and the button that hides it
  constexpr std::size_t kMostAboutLines = 5;
  constexpr float kLeastMachine = 370;  // four Ps have a row each, beside all else that a run can have
  // Of the height that the machine and the timeline share.
  constexpr float kLeastMachineShare = 0.45F, kMostMachineShare = 0.68F, kEditorShare = 0.7F;
  Panes panes;
  Rect room = window.inset(Panes::kGap, 0);
  panes.toolbar = room.takeTop(40);
  panes.legend = room.takeBottom(24);
  const float side = dividers.sideWidth.value_or(std::floor(room.w / 3));
  panes.side = room.takeRight(std::max(std::min(side, room.w - kLeastMain), kLeastSide), Panes::kGap);
  const bool editing = session.view().tab == Tab::WhatIf && session.document().draft() != nullptr;
  if (session.player() == nullptr) {
    (editing ? panes.editor : panes.machine) = room;
    return panes;
  }
  if (session.player()->run().fromGo() && session.view().tab != Tab::Scheduler) {
    layOutGoTrace(panes, room, session.view(), dividers);
    return panes;
  }
  if (session.view().showAbout && !session.document().description().empty()) {
    const float text = Canvas(metrics).paragraphHeight(session.document().description(), Font::Body,
                                                       room.w - kAboutMargins, kMostAboutLines);
    panes.about = room.takeTop(text + 10, Panes::kGap);
  }
  const float shared = room.h - kNarration - 2 * Panes::kGap;
  const float most = session.view().showKernel ? shared - kLeastTimeline : shared * kMostMachineShare;
  const float wanted = machinePaneHeightFor(session, most - 2 * Panes::kPadding) + 2 * Panes::kPadding;
  const float natural = std::max(std::min(wanted, most), shared * kLeastMachineShare);
  const float least = std::min(wanted, kLeastMachine);
  float machine =
      std::max(std::min(dividers.machineHeight.value_or(natural), shared - kLeastTimeline), least);
  const bool noTimeline = session.view().layout == PaneLayout::Machine || showsPinnedRuns(session);
  if (noTimeline) machine = shared + Panes::kGap;
  if (editing && session.view().wideEditor) {
    panes.editor = room.takeTop(noTimeline ? machine : std::floor(shared * kEditorShare), Panes::kGap);
  } else if (session.view().layout != PaneLayout::Timeline) {
    panes.machine = room.takeTop(std::floor(machine), Panes::kGap);
  }
  panes.narration = room.takeTop(kNarration, Panes::kGap);
  if (!noTimeline) panes.timeline = room;
  return panes;
}

void drawGaps(Canvas& canvas, const Panes& panes) {
  constexpr float kGap = Panes::kGap, kRound = 8;
  for (const Rect& bar : {panes.toolbar, panes.legend}) canvas.box(bar.inset(-kGap, 0), color::kWindow);
  for (const Rect& pane : {panes.about, panes.machine, panes.editor, panes.narration, panes.timeline,
                           panes.side, panes.verdict, panes.plot, panes.flameGraph, panes.groups}) {
    if (pane.h == 0) continue;
    Rect ring = pane.inset(-kGap, -kGap);
    for (const Rect& edge : {ring.takeTop(kGap + kRound), ring.takeBottom(kGap + kRound), ring.takeLeft(kGap),
                             ring.takeRight(kGap)})
      canvas.box(edge, color::kWindow);
    // The top and the bottom reach into the pane, and its rounded ends are put back over them.
    for (const float y : {pane.y, pane.bottom() - 2 * kRound})
      canvas.box({pane.x, y, pane.w, 2 * kRound}, color::kPanel, kRound);
  }
}

}  // namespace gmpsim::ui
