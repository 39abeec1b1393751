// The What if tab of a Go trace: the knobs of `gmpsim predict`, above its figures.
#include <fmt/core.h>
#include <imgui.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/panels/panels.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kKnobGap = 6;

void predictLater(FrameContext& frame, std::function<void(study::Change&)> edit) {
  frame.deferred.emplace_back(
      [&session = frame.session, change = std::move(edit)] { session.predict(change); });
}

void setSettingLater(FrameContext& frame, const std::string& path, const std::string& value) {
  predictLater(frame, [path, value](study::Change& change) { setSetting(change, path, value); });
}

// Fills `text` with one of the offers. It takes its room off the right of `row`, if there are any.
void showOffers(FrameContext& frame, const char* name, const std::string& label, Rect& row,
                const std::vector<std::string>& offers, std::string& text) {
  if (offers.empty()) return;
  std::vector<std::string> shown(offers.size());
  std::transform(offers.begin(), offers.end(), shown.begin(),
                 [](const std::string& offer) { return printable(offer); });
  if (const auto chosen = frame.choice(name, row.takeRight(92, 4), label, shown)) text = offers[*chosen];
}

}  // namespace

void PredictionPanel::show(FrameContext& frame, Rect area) {
  const OpenDocument& document = frame.session.document();
  if (const Outlook* outlook = document.outlook().get()) {
    showSettings(frame, area, *outlook);
    showFunction(frame, area);
    showOtherSetting(frame, area, *outlook);
    Rect buttons = area.takeBottom(kControlHeight, kKnobGap);
    if (frame.session.askedChange() != study::Change() &&
        frame.button("reset", buttons.takeLeft(70), say("knob.reset", "Reset"),
                     say("knob.reset_tip", "Take every change back")))
      predictLater(frame, [](study::Change& change) { change = {}; });
    frame.commandButton(buttons.takeRight(224),
                        document.showsPredictedRun()
                            ? say("knob.back_to_go", "Back to the Go trace")
                            : say("knob.predicted_run", "Step through the predicted run"),
                        UiCommand::PredictedRun, true);
  }
  area.w += 6;  // the scroll bar lies in the margin
  figures_.show(frame, area, viewPrediction);
}

std::optional<std::string> PredictionPanel::knobField(FrameContext& frame, const char* name, Rect rect,
                                                      std::string shown, const std::string& recorded) {
  if (frame.field(name, rect, shown, recorded)) typed_ = shown;
  if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;
  return typed_;
}

// A field is empty, and hints at what was recorded, until it is changed.
void PredictionPanel::showSettings(FrameContext& frame, Rect& area, const Outlook& outlook) {
  constexpr float kStepperWidth = 98, kOtherKnobs = 4;
  const study::Change change = frame.session.askedChange();
  Rect labels = area.takeTop(16, 1), row = area.takeTop(kControlHeight, 8);
  const float width = (row.w - kStepperWidth) / kOtherKnobs - kKnobGap;
  const auto knob = [&](std::string_view label, float room) {
    frame.paintText(labels.takeLeft(room + kKnobGap), label);
    return row.takeLeft(room, kKnobGap);
  };
  const auto setting = [&](Rect rect, const char* path, const std::string& recorded) {
    if (const auto typed = knobField(frame, path, rect, settingIn(change, path), recorded))
      setSettingLater(frame, path, *typed);
  };

  Rect stepper = knob("GOMAXPROCS", kStepperWidth);
  for (const int step : {-1, 1}) {
    const Rect rect = step < 0 ? stepper.takeLeft(24, 2) : stepper.takeRight(24, 2);
    if (frame.button(step < 0 ? "fewer" : "more", rect, step < 0 ? "−" : "+"))
      predictLater(frame, [step, recorded = outlook.model->procs](study::Change& asked) {
        stepProcs(asked, recorded, step);
      });
  }
  setting(stepper, kProcsPath, std::to_string(outlook.model->procs));
  if (const auto typed = knobField(frame, "load", knob(say("knob.load", "Load ×"), width),
                                   change.load == 1 ? "" : fmt::format("{}", change.load), "1"))
    predictLater(frame, [text = *typed](study::Change& asked) {
      asked.load = text.empty() ? 1 : study::parseFactor(text);
    });
  const GcSettings& gc = outlook.scenario->gc;
  setting(knob("GOGC", width), "gc.gogc", gc.gogc == GcSettings::kOff ? "off" : std::to_string(gc.gogc));
  setting(knob(say("knob.memory_limit", "Mem. limit"), width), "gc.memory_limit",
          gc.memoryLimit == GcSettings::kOff ? say("knob.none", "none") : formatBytes(gc.memoryLimit));
  setting(knob(say("knob.quota", "CPU quota"), width), "machine.quota", say("knob.none", "none"));
}

void PredictionPanel::showFunction(FrameContext& frame, Rect& area) {
  const Diagnosis* diagnosis = frame.session.document().goDiagnosis();
  Rect row = area.takeTop(kControlHeight, 4);
  showOffers(frame, "Culprits", say("knob.culprits", "Culprits"), row,
             diagnosis == nullptr ? std::vector<std::string>() : culpritFunctionsIn(*diagnosis), function_);
  frame.field("function", row, function_,
              say("knob.function_hint", "A function, such as main.(*cache).refresh"));

  row = area.takeTop(kControlHeight, 8);
  const auto named = [function = function_] {
    if (function.empty())
      throw Error(say("problem.no_function", "choose a function among the culprits, or type its name"));
    return function;
  };
  if (frame.button("remove", row.takeRight(92, 4), say("knob.remove", "Remove it"),
                   say("knob.remove_tip", "As if that function did nothing")))
    predictLater(frame, [named](study::Change& change) { setWithout(change, named()); });
  if (frame.button(
          "speed up", row.takeLeft(98, kKnobGap), say("knob.speed_up", "Speed it up"),
          say("knob.speed_up_tip", "It covers what that function calls, and the goroutines that it starts")))
    predictLater(frame, [named, factor = factor_](study::Change& change) {
      setSpeedup(change, {named(), study::parseFactor(factor)});
    });
  frame.field("factor", row.takeLeft(48, kKnobGap), factor_);
  frame.paintText(row, say("knob.times", "times"));
}

void PredictionPanel::showOtherSetting(FrameContext& frame, Rect& area, const Outlook& outlook) {
  Rect row = area.takeTop(kControlHeight, 10);
  const bool pressed =
      frame.button("set", row.takeRight(44, 4), say("dialog.set", "Set"),
                   say("knob.set_tip", "Change any key of the scenario that “gmpsim derive” writes"));
  showOffers(frame, "Pools", say("knob.pools", "Pools"), row, sizeSettingsIn(outlook), setting_);
  frame.field("setting", row, setting_, say("knob.setting_hint", "Any other setting: PATH=VALUE"));
  const bool entered = frame.entered && ImGui::IsItemDeactivated();
  if (pressed || entered)
    predictLater(frame, [text = setting_](study::Change& change) { setAssignment(change, text); });
}

}  // namespace gmpsim::ui
