// The views that tell the reader what the others mean: the description, the legend and the help.
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kGlossary{{
    {"G", "A goroutine. Drawn round."},
    {"M", "An OS thread. Drawn square."},
    {"P", "The right to run Go code, with a queue of Gs."},
    {"runnext", "The one G that a P runs before its queue."},
    {"sysmon", "A thread that watches over the others."},
    {"pollDesc", "The runtime's record of a socket."},
    {"rg, wg", "Its slots for a waiting reader and writer."},
    {"inferred", "Worked out from a Go trace. Drawn hatched."},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kGestures{{
    {"Click", "Select, and move the cursor"},
    {"Drag", "Select a range; on the ruler, scrub"},
    {"Shift+drag", "Pan"},
    {"Ctrl+wheel", "Zoom at the pointer"},
    {"Wheel", "Scroll the lanes"},
}};

void drawHelpRow(Canvas& canvas, Column& column, std::string_view key, std::string_view text,
                 float keyWidth = 84) {
  Rect row = column.take(18);
  canvas.text(row.takeLeft(keyWidth, 6), key, {Font::SmallBold, color::kAccent});
  canvas.text(row, text, {Font::Small});
}

void drawKeys(Canvas& canvas, Column& column, std::string_view group) {
  column.heading(group);
  for (const CommandInfo& info : allCommands()) {
    if (info.group == group) drawHelpRow(canvas, column, info.key(), info.title);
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
  for (std::size_t tone = 1; tone < kTones; ++tone) {
    const ToneStyle style = styleOf(static_cast<Tone>(tone));
    Rect item = area.takeLeft(canvas.width(style.name, Font::Small) + 16, 12);
    canvas.tip(item, std::string(style.meaning));
    canvas.box(item.takeLeft(11, 5).middle(11), style.fill, 3);
    canvas.text(item, style.name, kNotePen);
  }
  canvas.text(area, sourceText(session.player()->run()), {Font::Small, color::kFaint, Align::Right});
}

void viewHelp(Canvas& canvas, Rect area, const Session& /*session*/) {
  const float width = area.w * 0.29F;
  Column first(canvas, area.takeLeft(width, 12)), second(canvas, area.takeLeft(width, 12)),
      third(canvas, area);
  drawKeys(canvas, first, "Step");
  drawKeys(canvas, first, "What if");
  drawKeys(canvas, first, "File");
  drawKeys(canvas, second, "Timeline");
  for (const auto& [gesture, text] : kGestures) drawHelpRow(canvas, second, gesture, text);
  drawKeys(canvas, second, "View");
  third.heading("Words");
  for (const auto& [word, text] : kGlossary) drawHelpRow(canvas, third, word, text, 60);
  third.heading("Colours");
  for (std::size_t tone = 1; tone < kTones; ++tone) {
    Rect row = third.take(0);
    row.h = 34;
    canvas.chip(row.takeLeft(92, 8).takeTop(16), std::string(styleOf(static_cast<Tone>(tone)).name),
                static_cast<Tone>(tone));
    third.take(std::max(canvas.paragraph(row, styleOf(static_cast<Tone>(tone)).meaning, kNotePen), 18.F), 1);
  }
}

}  // namespace gmpsim::ui
