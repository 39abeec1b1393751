// The column of tabs beside the machine and the timeline.
#include <cmath>

#include "report/message.hpp"
#include "ui/panels/panels.hpp"
#include "ui/view/code_view.hpp"

namespace gmpsim::ui {
namespace {

// A word that is underlined while it is the chosen one.
bool showTab(FrameContext& frame, const char* name, Rect rect, const std::string& label, bool chosen,
             Color ink = color::kText, bool small = false) {
  ImGui::SetCursorScreenPos(frame.corner(rect));
  const bool pressed = ImGui::InvisibleButton(name, frame.extent(rect)), over = ImGui::IsItemHovered();
  frame.target(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  frame.paint([&](Canvas& canvas) {
    const bool plain = !chosen && !over && ink == color::kText;
    const Font regular = small ? Font::Small : Font::Body, bold = small ? Font::SmallBold : Font::Bold;
    canvas.text(rect, label, {chosen ? bold : regular, plain ? color::kMuted : ink, Align::Center});
    if (chosen) canvas.box({rect.x + 4, rect.bottom() - 2, rect.w - 8, 2}, color::kAccent, 1);
  });
  return pressed;
}

struct TabLook {
  const char* name;
  std::string label;
  UiCommand command;
};

TabLook lookOf(Tab tab) {
  switch (tab) {
    case Tab::Scheduler:
      return {"Scheduler", say("tab.scheduler", "Scheduler"), UiCommand::ShowScheduler};
    case Tab::Latency:
      return {"Latency", say("tab.latency", "Latency"), UiCommand::ShowLatency};
    case Tab::WhatIf:
      return {"What if", say("tab.what_if", "What if"), UiCommand::ShowWhatIf};
    case Tab::Summary:
      return {"Summary", say("tab.summary", "Summary"), UiCommand::ShowSummary};
    case Tab::Checks:
      return {"Checks", say("tab.checks", "Checks"), UiCommand::ShowChecks};
    case Tab::FlameGraph:
      return {"Flames", say("tab.flames", "Flames"), UiCommand::ShowFlameGraph};
    case Tab::Goroutines:
      return {"Goroutines", say("tab.goroutines", "Goroutines"), UiCommand::ShowGoroutines};
    case Tab::Code:
      return {"Code", say("tab.code", "Code"), UiCommand::ShowCode};
  }
  return {};
}

void showRule(FrameContext& frame, Rect& area) {
  const Rect rule = area.takeTop(7);
  frame.paint([&](Canvas& canvas) {
    canvas.line({rule.x, rule.center().y}, {rule.right(), rule.center().y}, color::kControl);
  });
}

}  // namespace

void SidePanel::show(FrameContext& frame, Rect area, Rect wideEditor) {
  const Session& session = frame.session;
  Rect strip = area.takeTop(28, 6);
  frame.paint([&](Canvas& canvas) {
    canvas.line({strip.x, strip.bottom() - 1}, {strip.right(), strip.bottom() - 1}, color::kLine);
  });
  const std::span<const Tab> tabs = tabsOf(session.document().run().get());
  const auto marginIn = [&](Font font) {
    float spare = strip.w;
    for (const Tab tab : tabs) spare -= frame.fonts.width(lookOf(tab).label, font);
    return spare / static_cast<float>(tabs.size());
  };
  constexpr float kLeastMargin = 5;
  const bool small = marginIn(Font::Bold) < kLeastMargin;
  const Font widest = small ? Font::SmallBold : Font::Bold;
  const float margin = marginIn(widest);
  for (const Tab tab : tabs) {
    const TabLook look = lookOf(tab);
    const float width = frame.fonts.width(look.label, widest) + margin;
    const Review* review = tab == Tab::Checks ? session.document().review() : nullptr;
    const std::size_t findings =
        review == nullptr ? 0 : review->problems() + review->misses() + review->inconclusive.size();
    const std::string label = look.label + (findings == 0 ? "" : " " + std::to_string(findings));
    Color ink = color::kText;
    if (findings > 0) ink = review->problems() > 0 ? color::kBad : color::kWarning;
    if (showTab(frame, look.name, strip.takeLeft(width), label, session.view().tab == tab, ink, small))
      frame.run(look.command);
  }
  if (session.view().tab == Tab::WhatIf && session.document().goTrace()) return prediction_.show(frame, area);
  if (session.view().tab == Tab::WhatIf) return whatIf_.show(frame, area, wideEditor);
  if (session.player() == nullptr) return;
  if (session.view().tab == Tab::Scheduler) return showScheduler(frame, area);
  if (session.view().tab == Tab::Code) return showCode(frame, area);
  area.w += 6;  // the scroll bar lies in the margin
  const bool fromGo = session.player()->run().fromGo();
  if (session.view().tab == Tab::Latency && !fromGo) latency_.show(frame, area, viewLatency);
  if (session.view().tab == Tab::Latency && fromGo) path_.show(frame, area, viewPath);
  if (session.view().tab == Tab::FlameGraph) flameDetails_.show(frame, area, viewFlameDetails);
  if (session.view().tab == Tab::Goroutines) groupDetails_.show(frame, area, viewGroupDetails);
  if (session.view().tab == Tab::Summary) summary_.show(frame, area, viewSummary);
  if (session.view().tab == Tab::Checks) checks_.show(frame, area, viewChecks);
}

void SidePanel::showCode(FrameContext& frame, Rect area) {
  const std::string label = say("code.copy", "Copy the program");
  const Rect button = area.takeBottom(kControlHeight, 2).takeRight(frame.fonts.width(label, Font::Body) + 24);
  if (frame.button("Copy the program", button, label, commandTip(UiCommand::CopyProgram)))
    frame.run(UiCommand::CopyProgram);
  code_.show(frame, area,
             [&](Canvas& canvas, Rect room) { drawCode(canvas, room, *frame.session.player()); });
}

void SidePanel::showScheduler(FrameContext& frame, Rect area) {
  const Run& run = frame.session.player()->run();
  if (run.fromGo()) {
    // A stack needs room, and the few fields of an event do not.
    const float share = frame.session.player()->selection() ? 0.62F : 0.25F;
    inspector_.show(frame, area.takeTop(std::floor(area.h * share)), viewInspector);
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

void SidePanel::showEvents(FrameContext& frame, Rect area) {
  Session& session = frame.session;
  const bool shared = !session.player()->run().fromGo();
  Rect row = area.takeTop(kControlHeight, 4);
  if (showTab(frame, "Events", row.takeLeft(58), say("tab.events", "Events"),
              !session.view().inspecting || !shared))
    session.changeView().inspecting = false;
  if (shared && showTab(frame, "Inspector", row.takeLeft(78), say("tab.inspector", "Inspector"),
                        session.view().inspecting))
    session.changeView().inspecting = true;
  if (shared && session.view().inspecting) {
    inspector_.show(frame, area, viewInspector);
    return;
  }
  row.takeLeft(8);
  if (frame.field("filter", row, eventList_.words, say("filter.hint", "Filter: steal, park, G5, fd7…")))
    events_.invalidate();
  const auto pointer = events_.show(
      frame, area, [&](Canvas& canvas, Rect room) { eventList_.draw(canvas, room, *session.player()); });
  if (pointer.clicked) frame.deferred.emplace_back([&session] { session.changeView().inspecting = false; });
  if (!pointer.over || ImGui::GetIO().MouseWheel == 0) return;
  wheel_ -= 3 * ImGui::GetIO().MouseWheel;
  eventList_.scroll(static_cast<std::int64_t>(wheel_));
  wheel_ -= std::trunc(wheel_);
  events_.invalidate();
}

}  // namespace gmpsim::ui
