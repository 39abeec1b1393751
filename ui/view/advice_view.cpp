#include "ui/view/advice_view.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "report/advice_text.hpp"
#include "report/message.hpp"
#include "report/prediction_figures.hpp"

namespace gmpsim::ui {
namespace {

// Gives the whole row.
Rect drawAdviceRow(Canvas& canvas, Column& column, const std::string& name, const std::string& figure,
                   const std::string& remark, Color ink) {
  constexpr float kFigureWidth = 70, kRemarkWidth = 60;
  const Rect row = column.take(18);
  Rect room = row;
  canvas.text(room.takeRight(kRemarkWidth, 6), remark, {Font::Small, ink, Align::Right});
  canvas.text(room.takeRight(kFigureWidth, 6), figure, {Font::Small, ink, Align::Right});
  canvas.text(room, name, {Font::Small, ink});
  return row;
}

void drawAdvisedChanges(Canvas& canvas, Column& column, const study::Advices& advices) {
  const Figure judged = advices.base.serves ? Figure::P99 : Figure::Rate;
  const study::Forecast& now = advices.base.predicted;
  drawAdviceRow(canvas, column, "", figureName(judged, advices.base.serves), "", color::kMuted);
  drawAdviceRow(canvas, column, say("advice.as_it_is", "as it is"), medianText(judged, now), "",
                color::kMuted);
  for (std::size_t i = 0; i < advices.changes.size(); ++i) {
    const study::Advice& advice = advices.changes[i];
    const std::string name = printable(adviceName(advice));
    const Rect row = drawAdviceRow(canvas, column, name, medianText(judged, advice.forecast),
                                   figureChangeText(judged, now, advice.forecast),
                                   advices.helps(advice) ? color::kGood : color::kText);
    canvas.hit(row, Action::with(Action::Type::TakeAdvice, i),
               name + "\n" + rangeText(judged, advice.forecast));
  }
  column.take(4);
  const bool anyHelps = std::any_of(advices.changes.begin(), advices.changes.end(),
                                    [&](const study::Advice& advice) { return advices.helps(advice); });
  column.paragraph(anyHelps
                       ? say("advice_view.note",
                             "Each is compared with the program as it was recorded. Green helps by more than "
                             "the seeds differ. Click one to predict it.")
                       : noneHelpsText(),
                   kNotePen);
}

void drawLoadCurve(Canvas& canvas, Column& column, const study::Advices& advices) {
  column.paragraph(headroomText(advices), {Font::SmallBold}, 2);
  drawAdviceRow(canvas, column, "", figureName(Figure::P99, true), "", color::kMuted);
  for (const auto& [load, forecast] : advices.curve) {
    drawAdviceRow(canvas, column, say("advice_view.load", "load ×{:g}", load),
                  medianText(Figure::P99, forecast),
                  forecast.saturates() ? say("advice.saturated", "saturated") : "",
                  forecast.saturates() ? color::kWarning : color::kText);
  }
  column.take(6);
}

}  // namespace

void drawAdvice(Canvas& canvas, Column& column, const Outlook& outlook, bool working) {
  column.caption(say("advice_view.caption", "What might help"));
  if (outlook.advices) {
    drawAdvisedChanges(canvas, column, *outlook.advices);
    if (outlook.advices->headroom) drawLoadCurve(canvas, column, *outlook.advices);
    return;
  }
  if (!working) {
    canvas.button(column.take(24, 4).takeLeft(110), say("advice_view.ask", "Advise"),
                  Action::with(Action::Type::Advise, 0));
  }
  column.paragraph(say("advice_view.about",
                       "Tries the usual changes and ranks them, and finds the load at which it saturates."),
                   kNotePen);
}

}  // namespace gmpsim::ui
