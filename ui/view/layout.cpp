#include "ui/view/layout.hpp"

#include <cmath>

#include "ui/view/views.hpp"

namespace gmpsim::ui {

float scaleFor(float width, float height, std::optional<float> wanted, int zoom) {
  constexpr float kStep = 0.125F;
  const auto stepped = [](float scale) { return std::floor(scale / kStep + 0.01F) * kStep; };
  const float most = std::min(width / kLeastWidth, height / kLeastHeight);
  const float natural = std::max(stepped(most / 1.2F), 1.F);
  const float limit = most >= 1 ? stepped(most) : std::floor(most * 32) / 32;
  return std::max(std::min(wanted.value_or(natural) + kStep * static_cast<float>(zoom), limit), 0.25F);
}

Panes layOut(Rect window, const Session& session, const Dividers& dividers, const TextMetrics& metrics) {
  constexpr float kLeastSide = 420, kLeastMain = 820, kLeastTimeline = 130, kNarration = 54;
  constexpr float kAboutMargins = 48;  // the padding, and the button that hides it
  Panes panes;
  Rect room = window.inset(Panes::kGap, 0);
  panes.toolbar = room.takeTop(40);
  panes.legend = room.takeBottom(24);
  const float side = dividers.sideWidth.value_or(std::floor(room.w / 3));
  panes.side = room.takeRight(std::max(std::min(side, room.w - kLeastMain), kLeastSide), Panes::kGap);
  const bool editing = session.tab == Tab::WhatIf && session.draft() != nullptr;
  if (session.player() == nullptr) {
    (editing ? panes.editor : panes.machine) = room;
    return panes;
  }
  if (session.showAbout && !session.about().empty()) {
    const std::size_t lines = Scene(metrics).wrap(session.about(), Font::Body, room.w - kAboutMargins).size();
    panes.about = room.takeTop(static_cast<float>(std::min<std::size_t>(lines, 5)) * 18 + 10, Panes::kGap);
  }
  const float shared = room.h - kNarration - 2 * Panes::kGap;
  const float wanted = machineHeightFor(session.player()->run()) + 2 * Panes::kPadding;
  const float natural = std::clamp(wanted, shared * 0.45F, shared * 0.64F);
  const float least = std::min(wanted, 340.F);
  float machine =
      std::max(std::min(dividers.machineHeight.value_or(natural), shared - kLeastTimeline), least);
  if (session.layout == Layout::Machine) machine = shared + Panes::kGap;
  if (editing && session.wideEditor) {
    panes.editor =
        room.takeTop(session.layout == Layout::Machine ? machine : std::floor(shared * 0.7F), Panes::kGap);
  } else if (session.layout != Layout::Timeline) {
    panes.machine = room.takeTop(std::floor(machine), Panes::kGap);
  }
  panes.narration = room.takeTop(kNarration, Panes::kGap);
  if (session.layout != Layout::Machine) panes.timeline = room;
  return panes;
}

}  // namespace gmpsim::ui
