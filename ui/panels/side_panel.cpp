// The column of tabs beside the machine and the timeline.
#include <cmath>

#include "ui/panels/panels.hpp"

namespace gmpsim::ui {
namespace {

// A word that is underlined while it is the chosen one.
bool showTab(Frame& frame, const char* name, Rect rect, const std::string& label, bool chosen,
             Color ink = color::kText) {
  ImGui::SetCursorScreenPos(frame.corner(rect));
  const bool pressed = ImGui::InvisibleButton(name, frame.extent(rect)), over = ImGui::IsItemHovered();
  frame.target(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  frame.paint([&](Scene& scene) {
    const bool plain = !chosen && !over && ink == color::kText;
    scene.text(rect, label, {chosen ? Font::Bold : Font::Body, plain ? color::kMuted : ink, Align::Center});
    if (chosen) scene.box({rect.x + 4, rect.bottom() - 2, rect.w - 8, 2}, color::kAccent, 1);
  });
  return pressed;
}

void showRule(Frame& frame, Rect& area) {
  const Rect rule = area.takeTop(7);
  frame.paint([&](Scene& scene) {
    scene.line({rule.x, rule.center().y}, {rule.right(), rule.center().y}, color::kControl);
  });
}

}  // namespace

void SidePanel::show(Frame& frame, Rect area, Rect wideEditor) {
  constexpr std::array kTabNames{"Scheduler", "Latency", "What if", "Summary", "Checks"};
  const Session& session = frame.session;
  Rect strip = area.takeTop(28, 6);
  frame.paint([&](Scene& scene) {
    scene.line({strip.x, strip.bottom() - 1}, {strip.right(), strip.bottom() - 1}, color::kLine);
  });
  const float width = strip.w / kTabNames.size();
  for (std::size_t i = 0; i < kTabNames.size(); ++i) {
    const Review* review = static_cast<Tab>(i) == Tab::Checks ? session.review() : nullptr;
    const std::size_t findings = review == nullptr ? 0 : review->problems() + review->misses();
    const std::string label = kTabNames[i] + (findings == 0 ? "" : " " + std::to_string(findings));
    Color ink = color::kText;
    if (findings > 0) ink = review->problems() > 0 ? color::kBad : color::kWarning;
    if (showTab(frame, kTabNames[i], strip.takeLeft(width), label, session.tab == static_cast<Tab>(i), ink)) {
      frame.run(static_cast<Command>(static_cast<std::size_t>(Command::ShowScheduler) + i));
    }
  }
  if (session.tab == Tab::WhatIf) return whatIf_.show(frame, area, wideEditor);
  if (session.player() == nullptr) return;
  if (session.tab == Tab::Scheduler) return showScheduler(frame, area);
  area.w += 6;  // the scroll bar lies in the margin
  if (session.tab == Tab::Latency) latency_.show(frame, area, viewLatency);
  if (session.tab == Tab::Summary) summary_.show(frame, area, viewSummary);
  if (session.tab == Tab::Checks) checks_.show(frame, area, viewChecks);
}

void SidePanel::showScheduler(Frame& frame, Rect area) {
  const Run& run = frame.session.player()->run();
  if (run.fromGo()) {
    const Rect note = area.takeTop(48);
    frame.paint([&](Scene& scene) {
      scene.paragraph(note,
                      "Unknown in a Go trace: the checks of findRunnable, which queue holds a goroutine, "
                      "timers, and pollDescs. What was reconstructed is marked \"inferred\".",
                      {Font::Small, color::kWarning});
    });
    showRule(frame, area);
    inspector_.show(frame, area.takeTop(std::floor(area.h * 0.58F)), viewInspector);
  } else {
    find_.show(frame, area.takeTop(kFindRunnableHeight + std::clamp((area.h - 620) / 6, 0.F, 40.F)),
               viewFindRunnable);
    if (!run.lanes().of(Section::Fds).empty()) {
      showRule(frame, area);
      pollDesc_.show(frame, area.takeTop(kPollDescHeight), viewPollDesc);
    }
  }
  showRule(frame, area);
  showEvents(frame, area);
}

void SidePanel::showEvents(Frame& frame, Rect area) {
  Session& session = frame.session;
  const bool shared = !session.player()->run().fromGo();
  Rect row = area.takeTop(kControlHeight, 4);
  if (showTab(frame, "Events", row.takeLeft(58), "Events", !session.inspecting || !shared))
    session.inspecting = false;
  if (shared && showTab(frame, "Inspector", row.takeLeft(78), "Inspector", session.inspecting))
    session.inspecting = true;
  if (shared && session.inspecting) {
    inspector_.show(frame, area, viewInspector);
    return;
  }
  row.takeLeft(8);
  if (frame.field("filter", row, eventList_.words, "Filter: steal, park, G5, fd7…")) events_.invalidate();
  const auto touch = events_.show(
      frame, area, [&](Scene& scene, Rect room) { eventList_.draw(scene, room, *session.player()); });
  if (touch.clicked) frame.deferred.emplace_back([&session] { session.inspecting = false; });
  if (!touch.over || ImGui::GetIO().MouseWheel == 0) return;
  wheel_ -= 3 * ImGui::GetIO().MouseWheel;
  eventList_.scroll(static_cast<std::int64_t>(wheel_));
  wheel_ -= std::trunc(wheel_);
  events_.invalidate();
}

}  // namespace gmpsim::ui
