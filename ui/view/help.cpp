// The views that tell the reader what the others mean: the description, the legend and the help.
#include "report/catalogue.hpp"
#include "report/message.hpp"
#include "ui/model/platform.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

using HelpRows = std::vector<std::pair<std::string, std::string>>;

HelpRows glossary() {
  return {
      {"G", say("help.g", "A goroutine. Drawn round.")},
      {"M", say("help.m", "An OS thread. Drawn square.")},
      {"P", say("help.p", "The right to run Go code, with a queue of Gs.")},
      {"runnext", say("help.runnext", "The one G that a P runs before its queue.")},
      {"sysmon", say("help.sysmon", "A thread that watches over the others.")},
      {"pollDesc", say("help.poll_desc", "The runtime's record of a socket.")},
      {"rg, wg", say("help.words_of_poll_desc", "Its slots for a waiting reader and writer.")},
      {say("help.inferred_word", "inferred"),
       say("help.inferred", "Worked out from a Go trace. Drawn hatched.")},
  };
}

HelpRows gestures() {
  return {
      {say("help.click", "Click"), say("help.click_does", "Select, and move the cursor")},
      {say("help.drag", "Drag"), say("help.drag_does", "Select a range; on the ruler, scrub")},
      {say("help.shift_drag", "Shift+drag"), say("help.shift_drag_does", "Pan")},
      {say("help.ctrl_wheel", "Ctrl+wheel"), say("help.ctrl_wheel_does", "Zoom at the pointer")},
      {say("help.wheel", "Wheel"), say("help.wheel_does", "Scroll the lanes")},
  };
}

void drawHelpRow(Canvas& canvas, Column& column, std::string_view key, std::string_view text,
                 float keyWidth = 84) {
  Rect row = column.take(18);
  canvas.text(row.takeLeft(keyWidth, 6), key, {Font::SmallBold, color::kAccent});
  canvas.text(row, text, {Font::Small});
}

void drawKeys(Canvas& canvas, Column& column, std::string_view group) {
  column.heading(groupTitle(group));
  for (const CommandInfo& info : allCommands()) {
    const std::string key = platform::keyLabel(info.key());
    if (info.group == group && platform::offers(info.command) && !key.empty())
      drawHelpRow(canvas, column, key, commandTitle(info.command));
  }
}

}  // namespace

void viewAbout(Canvas& canvas, Rect area, const Session& session) {
  const Rect close = area.takeRight(18, 8).takeTop(16);
  canvas.text(close, "×", {Font::Body, color::kFaint, Align::Center});
  canvas.hit(close, Action::run(UiCommand::About), commandTip(UiCommand::About));
  canvas.paragraph(area, session.document().description(), {Font::Body, color::kMuted});
}

void viewLegend(Canvas& canvas, Rect area, const Session& session) {
  for (std::size_t index = 1; index < kTones; ++index) {
    const auto tone = static_cast<Tone>(index);
    const std::string name = toneName(tone);
    Rect item = area.takeLeft(canvas.width(name, Font::Small) + 16, 12);
    canvas.tip(item, toneMeaning(tone));
    canvas.box(item.takeLeft(11, 5).middle(11), fillOf(tone), 3);
    canvas.text(item, name, kNotePen);
  }
  const std::string note = translationNote();
  canvas.text(area, (note.empty() ? "" : note + " · ") + sourceText(session.player()->run()),
              {Font::Small, color::kFaint, Align::Right});
}

void viewHelp(Canvas& canvas, Rect area, const Session& /*session*/) {
  const float width = area.w * 0.29F;
  Column first(canvas, area.takeLeft(width, 12)), second(canvas, area.takeLeft(width, 12)),
      third(canvas, area);
  drawKeys(canvas, first, "Lesson");
  drawKeys(canvas, first, "Step");
  drawKeys(canvas, first, "What if");
  drawKeys(canvas, second, "File");
  drawKeys(canvas, second, "Timeline");
  for (const auto& [gesture, text] : gestures()) drawHelpRow(canvas, second, gesture, text);
  drawKeys(canvas, second, "View");
  third.heading(say("help.words", "Words"));
  for (const auto& [word, text] : glossary()) drawHelpRow(canvas, third, word, text, 60);
  third.heading(say("help.colours", "Colours"));
  for (std::size_t tone = 1; tone < kTones; ++tone) {
    Rect row = third.take(0);
    row.h = 34;
    canvas.chip(row.takeLeft(92, 8).takeTop(16), toneName(static_cast<Tone>(tone)), static_cast<Tone>(tone));
    third.take(std::max(canvas.paragraph(row, toneMeaning(static_cast<Tone>(tone)), kNotePen), 18.F), 1);
  }
}

}  // namespace gmpsim::ui
