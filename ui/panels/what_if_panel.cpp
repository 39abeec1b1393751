// The What if tab: its knobs and buttons, round the editor.
#include <fmt/core.h>
#include <imgui.h>

#include "core/config/policy_json.hpp"
#include "report/message.hpp"
#include "ui/model/knobs.hpp"
#include "ui/model/platform.hpp"
#include "ui/model/poller_text.hpp"
#include "ui/panels/panels.hpp"

namespace gmpsim::ui {
namespace {

void setLater(FrameContext& frame, const JsonPath& path, const std::string& typed) {
  frame.deferred.emplace_back([&session = frame.session, path, json = typedJson(typed)] {
    session.edit([&](Draft& draft) { draft.set(path, json); });
  });
}

// Takes a card off the bottom of `area`.
void showMistake(FrameContext& frame, Rect& area, const Draft& draft) {
  constexpr float kPadX = 8, kPadY = 5;
  constexpr std::size_t kMostLines = 8;
  std::string text = draft.translatedProblem();
  // The message begins with the file's path, which beside its text says nothing.
  if (const std::size_t line = text.find(fmt::format(":{}:", draft.problemLine())); line != std::string::npos)
    text = say("knob.mistake_at", "Line {}", text.substr(line + 1));
  frame.paint([&](Canvas& canvas) {
    const float height = canvas.paragraphHeight(text, Font::Small, area.w - 2 * kPadX, kMostLines);
    const Rect card = area.takeBottom(height + 2 * kPadY, 4);
    canvas.box(card, withAlpha(color::kBad, 0x24), 5);
    canvas.paragraph(card.inset(kPadX, kPadY), text, {Font::Small, color::kBad});
  });
}

}  // namespace

void WhatIfPanel::show(FrameContext& frame, Rect area, Rect elsewhere) {
  Session& session = frame.session;
  const Draft* draft = session.document().draft();
  if (draft == nullptr) {
    return frame.paint([&](Canvas& canvas) {
      canvas.paragraph(
          area, say("knob.no_scenario", "This trace carries no scenario, so there is nothing to change."),
          {Font::Body, color::kMuted});
    });
  }
  // The knobs stay while the text has a mistake, so that the editor does not jump.
  if (draft->scenario() || session.player() == nullptr) lastValid_ = draft->scenario();
  if (lastValid_) showKnobs(frame, area, *lastValid_);
  Rect buttons = area.takeBottom(kControlHeight, 6);
  frame.commandButton(buttons.takeLeft(70, 4), say("dialog.save_as", "Save…"), UiCommand::SaveScenario,
                      draft->unsaved());
  if (draft->unsaved() && frame.button("revert", buttons.takeLeft(70), say("knob.revert", "Revert"),
                                       say("knob.revert_tip", "Go back to the text as it was last saved"))) {
    frame.deferred.emplace_back([&session] { session.edit([](Draft& edited) { edited.revert(); }); });
  }
  if (platform::offers(UiCommand::RunReal))
    frame.commandButton(buttons.takeRight(136, 4), say("knob.run_real", "Run on real Linux"),
                        UiCommand::RunReal);
  if (session.player() != nullptr) {
    if (frame.button("wide", buttons.takeRight(96), say("knob.wide_editor", "Wide editor"),
                     say("knob.wide_editor_tip", "Put the text in place of the machine"),
                     session.view().wideEditor)) {
      session.changeView().wideEditor = !session.view().wideEditor;
    }
    if (elsewhere.h > 0) {
      summary_.show(frame, area, viewSummary);
    } else if (!session.player()->run().figures()->series.empty()) {
      comparison_.show(frame, area.takeTop(kComparisonHeight, 6), viewComparison);
    }
  }
  if (elsewhere.h > 0) area = elsewhere;
  if (!draft->problem().empty()) showMistake(frame, area, *draft);
  editor_.show(frame, area, *draft);
}

void WhatIfPanel::valueField(FrameContext& frame, Rect rect, const JsonPath& path, std::string shown) {
  if (frame.field(path.back().c_str(), rect, shown, say("change.default", "default"))) typed_ = shown;
  if (!ImGui::IsItemDeactivatedAfterEdit() || typed_.empty()) return;
  setLater(frame, path, typed_);
  typed_.clear();
}

void WhatIfPanel::showKnobs(FrameContext& frame, Rect& area, const Scenario& scenario) {
  Rect labels = area.takeTop(16, 1), row = area.takeTop(kControlHeight, 4);
  const float spare = (row.w - 404) / 5;
  const auto knob = [&](float width, std::string_view label) {
    frame.paintText(labels.takeLeft(width + spare, 6), label);
    return row.takeLeft(width + spare, 6);
  };
  const Player* player = frame.session.player();
  const std::int64_t procs = scenario.gomaxprocs != 0 || player == nullptr
                                 ? scenario.gomaxprocs
                                 : player->run().figures()->summary.gomaxprocs;
  Rect stepper = knob(98, "GOMAXPROCS");
  const JsonPath procsPath{"runtime", "gomaxprocs"};
  if (frame.button("fewer", stepper.takeLeft(24, 2), "−") && procs > 1)
    setLater(frame, procsPath, std::to_string(procs - 1));
  if (frame.button("more", stepper.takeRight(24, 2), "+"))
    setLater(frame, procsPath, std::to_string(procs + 1));
  valueField(frame, stepper, procsPath, std::to_string(procs));
  valueField(frame, knob(50, say("knob.cpus", "CPUs")), {"machine", "cpus"},
             std::to_string(scenario.machine.cpus));
  valueField(frame, knob(62, say("knob.seed", "Seed")), {"seed"}, std::to_string(scenario.seed));
  const std::vector<std::string>& profiles = profileNames();
  if (const auto chosen = frame.choice("profile", knob(92, say("knob.go_version", "Go version")),
                                       profiles.at(static_cast<std::size_t>(scenario.profile)), profiles)) {
    setLater(frame, {"runtime", "profile"}, profiles[*chosen]);
  }
  const Rect policy = knob(78, "");
  if (frame.button("policy", policy, say("knob.policy", "Policy…"),
                   say("knob.policy_tip", "The runtime's constants and switches"),
                   scenario.policy != presetOf(scenario.profile))) {
    ImGui::OpenPopup("knobs");
  }
  ImGui::SetNextWindowPos({frame.px(policy.right()), frame.px(policy.bottom() + 4)}, ImGuiCond_Always,
                          {1, 0});
  showPolicy(frame, scenario);

  row = area.takeTop(kControlHeight, 4);
  frame.paintText(row.takeLeft(110), say("knob.poller", "Poller"));
  const std::vector<std::string>& pollers = enumNames<PollerKind>();
  if (const auto chosen =
          frame.choice("which_poller", row.takeLeft(96, 8), nameOf(scenario.policy.poller), pollers)) {
    setLater(frame, {"runtime", "policy", "poller"}, pollers[*chosen]);
  }
  frame.paintText(row, whereUsedText(scenario.policy.poller));

  row = area.takeTop(kControlHeight, 8);
  frame.paintText(row.takeLeft(110), say("knob.add", "Add at the cursor"));
  const float width = (row.w + 4) / 3 - 4;
  frame.commandButton(row.takeLeft(width, 4), say("knob.add_gc", "a GC"), UiCommand::AddGc);
  frame.commandButton(row.takeLeft(width, 4), say("knob.add_stop", "a world stop"), UiCommand::AddStop);
  frame.commandButton(row, say("knob.add_burst", "a burst"), UiCommand::AddBurst);
}

void WhatIfPanel::showPolicy(FrameContext& frame, const Scenario& scenario) {
  constexpr float kWidth = 820;
  ImGui::SetNextWindowSize({frame.px(kWidth), frame.px(520)});
  if (!ImGui::BeginPopup("knobs")) return;
  for (const Knob& knob : knobsOf(scenario)) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    Rect row{corner.x / frame.scale, corner.y / frame.scale, kWidth - 36, kControlHeight};
    frame.paintText(row.takeLeft(164, 4), knob.key,
                    {Font::SmallBold, knob.changed ? color::kWarning : color::kText});
    const Rect control = row.takeLeft(100, 10);
    const JsonPath path{"runtime", "policy", knob.key};
    if (knob.choices.empty()) {
      valueField(frame, control, path, knob.value);
    } else if (const auto chosen = frame.choice(knob.key.c_str(), control, knob.value, knob.choices)) {
      setLater(frame, path, knob.choices[*chosen]);
    }
    frame.paint([&](Canvas& canvas) {
      const bool oneLine = canvas.width(knob.description, Font::Small) <= row.w;
      canvas.paragraph(row.middle(oneLine ? 14 : 30), knob.description, kNotePen);
    });
  }
  if (frame.escaped) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace gmpsim::ui
