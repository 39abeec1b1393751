// What is predicted of a change to a Go program, beside what was recorded, and how far to trust it.
#include <array>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/prediction_text.hpp"
#include "ui/view/advice_view.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

void drawAskedChange(Canvas& canvas, Column& column, const Session& session) {
  const std::vector<study::Change> parts = partsOf(session.askedChange());
  if (parts.empty())
    return column.paragraph(
        say("outlook.no_change", "Nothing is changed yet. Turn a knob, or choose a function."), kNotePen);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Rect row = column.take(22, 3);
    canvas.box(row, color::kAccentFill, 5);
    const Rect cross = row.takeRight(24);
    canvas.text(cross, "×", {Font::Body, color::kText, Align::Center});
    canvas.hit(cross, Action::with(Action::Type::TakeBackChange, i),
               say("outlook.take_back", "Take this back"));
    canvas.text(row.inset(8, 0), printable(changeDescription(parts[i])));
  }
  column.take(3);
}

// Each column is as wide as its widest cell, and the names of the figures get what is left.
void drawPredictionTable(Canvas& canvas, Column& column, const study::Prediction& prediction,
                         bool withChange) {
  constexpr float kLeastGap = 6, kMostGap = 24;
  constexpr std::array<Pen, 5> kPens{kNotePen,
                                     {Font::Small, color::kText, Align::Right},
                                     {Font::Small, color::kText, Align::Right},
                                     {Font::SmallBold, color::kText, Align::Right},
                                     {Font::Small, color::kAccent, Align::Right}};
  const std::vector<std::vector<std::string>> rows = predictionRows(prediction, withChange);
  std::vector<float> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], canvas.width(row[i], kPens.at(i).font) + 1);
  }
  float spare = column.take(0).w;
  for (const float width : widths) spare -= width;
  const float gap = std::clamp(spare / static_cast<float>(widths.size() - 1), kLeastGap, kMostGap);
  for (const std::vector<std::string>& row : rows) {
    const bool isHeading = &row == &rows.front();
    Rect line = column.take(isHeading ? 20 : 18, isHeading ? 2 : 0);
    if (isHeading) canvas.line({line.x, line.bottom()}, {line.right(), line.bottom()}, color::kLine);
    for (std::size_t i = row.size() - 1; i > 0; --i)
      canvas.text(line.takeRight(widths[i], gap), row[i],
                  isHeading ? Pen{Font::Small, color::kMuted, Align::Right} : kPens.at(i));
    canvas.text(line, row.front(), kPens.front());
  }
  column.take(8);
}

Color inkOf(study::Trust trust) {
  switch (trust) {
    case study::Trust::Good:
      return color::kText;
    case study::Trust::Rough:
      return color::kWarning;
    case study::Trust::None:
      break;
  }
  return color::kBad;
}

void drawSentences(Column& column, std::string_view caption, const std::vector<std::string>& sentences) {
  if (sentences.empty()) return;
  column.caption(caption);
  for (const std::string& sentence : sentences) column.paragraph(printable(sentence), kNotePen, 4);
}

}  // namespace

void viewPrediction(Canvas& canvas, Rect area, const Session& session) {
  Column column(canvas, area);
  const Outlook* outlook = session.document().outlook().get();
  const bool working = session.jobs().active(JobKind::Predict);
  if (outlook == nullptr) {
    column.paragraph(working ? say("outlook.working", "Making a model of the program from its trace…")
                             : say("outlook.no_model", "There is no model of the program yet."),
                     kNotePen);
    if (!working)
      canvas.button(column.take(24).takeLeft(110), say("outlook.make_model", "Make one"),
                    Action::with(Action::Type::Predict, 0), true);
    return;
  }
  drawAskedChange(canvas, column, session);
  const study::Prediction& prediction = outlook->prediction;
  // Figures for an earlier change would be taken for those of the one that is listed.
  const bool current = outlook->change == session.askedChange();
  const bool withChange =
      current && outlook->change != study::Change() && prediction.trust != study::Trust::None;
  drawPredictionTable(canvas, column, prediction, withChange);
  column.paragraph(printable(trustText(prediction)), {Font::Small, inkOf(prediction.trust)});
  if (!current) return;
  std::vector<std::string> ofChange = prediction.warnings, ofTrace;
  for (const study::Caveat& caveat : prediction.caveats)
    (caveat.isOfChange() ? ofChange : ofTrace).push_back(caveatText(caveat));
  for (const std::string& warning : ofChange)
    column.paragraph(printable(warning), {Font::Small, color::kWarning});
  if (withChange)
    drawSentences(column, say("outlook.tail", "In a request of the slowest 1%"), movedCauses(prediction));
  if (prediction.trust != study::Trust::None) drawAdvice(canvas, column, *outlook, working);
  drawSentences(column, say("outlook.caveats", "Of the trace"), ofTrace);
}

}  // namespace gmpsim::ui
