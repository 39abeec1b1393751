// The Latency tab: the percentiles, the plots, and the split of the picked request.
#include <cmath>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/details.hpp"
#include "ui/view/latency_plot_view.hpp"

namespace gmpsim::ui {
namespace {

std::string countsText(const Series& series) {
  const Durations& all = series.durations;
  const std::string shortfall = formatShortfall(all.failed(), all.unfinished());
  const std::string completed = say("latency.completed", "{} completed", formatCount(all.count()));
  return shortfall.empty() ? completed : listText({completed, shortfall});
}

// The percentiles leave out what failed, and are only bounds where too much is unfinished.
void drawCounts(Column& column, const Series& series, const Series* before) {
  const Durations& all = series.durations;
  Color ink = all.max().lowerBound ? kUnfinishedInk : color::kMuted;
  if (all.failed() > 0) ink = color::kBad;
  column.paragraph(say("latency.counts", "{}.", countsText(series)), {Font::Small, ink}, 0);
  if (before != nullptr)
    column.paragraph(say("latency.counts_before", "Was {}.", countsText(*before)),
                     {Font::Small, kPreviousRun}, 0);
  if (all.max().lowerBound || (before != nullptr && before->durations.max().lowerBound))
    column.paragraph(lowerBoundLegend(), kNotePen, 0);
  column.take(4);
}

// A series rounds its percentiles, which would show where a Go trace has them beside the verdict's.
const Population* exactFiguresOf(const Session& session, const Series& series) {
  const Diagnosis* diagnosis = session.document().diagnosis();
  return diagnosis != nullptr && session.player()->run().fromGo() ? diagnosis->populationOf(series) : nullptr;
}

// Of that one of kPercentiles.
std::string figureText(const Session& session, const Series& series, std::size_t index) {
  const Population* exact = exactFiguresOf(session, series);
  if (exact == nullptr || series.durations.empty()) return percentileText(series, kPercentiles[index].second);
  return formatEstimate(std::array{exact->p50, exact->p90, exact->p99, exact->max}[index]);
}

void drawBounds(Column& column, const Session& session, const Series& series) {
  if (!session.player()->run().fromGo() || series.of != Series::Of::Requests) return;
  const Population* exact = exactFiguresOf(session, series);
  const std::optional<LatencyBounds> bounds = exact == nullptr ? std::nullopt : exact->bounds;
  std::string text = say("latency.inferred", "Arrivals are inferred.");
  if (bounds) {
    text = say("latency.inferred_bounds", "Inferred arrivals: p50 {}, p99 {}.",
               boundsText(bounds->leastP50, bounds->mostP50), boundsText(bounds->leastP99, bounds->mostP99));
  }
  column.paragraph(text, {Font::Small, color::kWarning}, 4);
}

std::string seriesLabel(const Session& session, const Series& series) {
  const bool ofHandler =
      session.player()->run().fromGo() && series.of == Series::Of::Requests && !series.name.empty();
  return ofHandler ? handlerLabel(series.name) : series.title();
}

// One row, however many series there are. Says whether each has a button of its own in it.
bool drawSeriesChoice(Canvas& canvas, Rect row, const Session& session, const std::vector<Series>& all) {
  constexpr float kGap = 4, kArrow = 26, kPadding = 16;
  const std::size_t shown = session.view().series();
  const auto pick = [](std::size_t index) { return Action::with(Action::Type::PickSeries, index); };
  const auto widthOf = [&](const Series& series) {
    return canvas.width(seriesLabel(session, series), Font::SmallBold) + kPadding;
  };
  float needed = -kGap;
  for (const Series& series : all) needed += widthOf(series) + kGap;
  if (needed <= row.w) {
    for (std::size_t i = 0; i < all.size(); ++i)
      canvas.button(row.takeLeft(widthOf(all[i]), kGap), seriesLabel(session, all[i]), pick(i), i == shown);
    return true;
  }
  if (all.size() > 1) {
    canvas.button(row.takeLeft(kArrow, kGap), "←", pick((shown + all.size() - 1) % all.size()));
    canvas.button(row.takeLeft(kArrow, 2 * kGap), "→", pick((shown + 1) % all.size()));
    canvas.text(row.takeRight(56, kGap), say("latency.series_number", "{} of {}", shown + 1, all.size()),
                {Font::Small, color::kFaint, Align::Right});
  }
  canvas.text(row, seriesLabel(session, all[shown]), {Font::SmallBold});
  return all.size() == 1;
}

void drawPercentiles(Canvas& canvas, Column& column, const Session& session, const Series& series) {
  const Series* before = counterpartOf(series, session.document().previous());
  constexpr float kPadding = 8, kGap = 4;
  const float width = (column.take(0).w + kGap) / kPercentiles.size() - kGap;
  const auto was = [&](double share) { return say("latency.was", "was {}", percentileText(*before, share)); };
  // A lower bound is longer than a plain figure. Where one would not fit after "was", each goes beneath it.
  const bool stacked =
      before != nullptr && std::any_of(kPercentiles.begin(), kPercentiles.end(), [&](const auto& percentile) {
        return canvas.width(was(percentile.second), Font::Small) > width - 2 * kPadding;
      });
  const float previousLines = (before != nullptr ? 1.F : 0.F) + (stacked ? 1.F : 0.F);
  Rect row = column.take(42 + previousLines * pitchOf(Font::Small), 6);
  for (std::size_t i = 0; i < kPercentiles.size(); ++i) {
    const double share = kPercentiles[i].second;
    const Rect card = row.takeLeft(width, kGap);
    canvas.box(card, color::kCard, 6);
    Rect room = card.inset(kPadding, 3);
    canvas.text(room.takeTop(15), percentileName(i), kNotePen);
    canvas.text(room.takeTop(20), figureText(session, series, i), kHeadingPen);
    if (before != nullptr) {
      const Pen pen{Font::Small, kPreviousRun};
      if (stacked) canvas.text(room.takeTop(pitchOf(Font::Small)), say("latency.was_above", "was"), pen);
      canvas.text(room, stacked ? percentileText(*before, share) : was(share), pen);
    }
    if (const auto sample = session.view().plot().percentileSamples.at(i)) {
      canvas.hit(card, Action::with(Action::Type::PickSample, *sample),
                 say("latency.explain_tip", "Explain the one at this percentile"));
    }
  }
  drawCounts(column, series, before);
  drawBounds(column, session, series);
}

void drawPlots(Canvas& canvas, Rect area, const Session& session, const Series& series) {
  drawLatencyPlot(canvas, area,
                  {session.view().plot(), series, session.player()->time(), session.view().split(), "",
                   say("latency.previous_run", "previous run")});
}

void drawCauses(Canvas& canvas, Column& column, const Split& split) {
  for (const auto& [cause, part] : split.parts.ranked()) {
    Rect row = column.take(17);
    canvas.box(row.takeLeft(10, 6).middle(10), fillOf(toneOf(cause)), 2);
    canvas.text(row.takeLeft(76), wordsOf(cause), {Font::Small});
    canvas.text(row.takeLeft(52, 10), formatDuration(part), {Font::SmallBold, color::kText, Align::Right});
    canvas.text(row, meaningOf(cause), kFaintPen);
  }
}

// All that lies between the choice of a series and its plot.
void drawAbovePlot(Canvas& canvas, Column& column, const Session& session, const Series& series) {
  if (series.of == Series::Of::Waits) {
    column.paragraph(say("latency.only_waits",
                         "This run has no requests or spans, so it has no latency to show. These are the "
                         "times for which goroutines could have run, but had no P."),
                     kNotePen, 4);
  }
  if (session.document().previous() != nullptr)
    column.paragraph(
        say("latency.since", "Since the previous run: {}", session.document().baseline().change()), kNotePen,
        4);
  drawPercentiles(canvas, column, session, series);
}

constexpr float kChoiceHeight = 22;
std::string noSeriesText() { return say("latency.no_series", "This run has no requests, spans or waits."); }

}  // namespace

std::string boundsText(Duration least, Duration most) {
  const std::string low = formatDuration(least), high = formatDuration(most);
  return low == high ? low : say("latency.bounds", "{} to {}", low, high);
}

void drawSeriesTable(Canvas& canvas, Column& column, const Session& session) {
  constexpr std::size_t kP50 = 0, kP99 = 2;
  const auto cells = [&canvas](Rect row, const std::array<std::string, 4>& texts, const Pen& pen) {
    constexpr float kFigureWidth = 64;
    row = row.inset(4, 0);
    for (std::size_t i = texts.size() - 1; i > 0; --i)
      canvas.text(row.takeRight(kFigureWidth), texts[i], {pen.font, pen.color, Align::Right});
    canvas.text(row, texts[0], pen);
  };
  column.take(8);
  cells(column.take(18), {say("latency.series", "Series"), say("latency.count", "count"), "p50", "p99"},
        kCaptionPen);
  const std::vector<Series>& all = session.player()->run().figures()->series;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Series& series = all[i];
    const Rect row = column.take(17);
    if (i == session.view().series()) canvas.box(row, color::kAccentFill, 3);
    cells(row,
          {seriesLabel(session, series), formatCount(series.durations.begun()),
           figureText(session, series, kP50), figureText(session, series, kP99)},
          {Font::Small});
    canvas.hit(row, Action::with(Action::Type::PickSeries, i), series.title());
  }
}

void viewLatency(Canvas& canvas, Rect area, const Session& session) {
  const Run& run = session.player()->run();
  const std::vector<Series>& all = run.figures()->series;
  Column column(canvas, area);
  if (all.empty()) return column.paragraph(noSeriesText(), kNotePen);
  const Series& series = all[session.view().series()];
  const bool allOffered = drawSeriesChoice(canvas, column.take(kChoiceHeight, 4), session, all);
  drawAbovePlot(canvas, column, session, series);
  drawPlots(canvas, column.take(std::clamp(area.h * 0.42F, 200.F, 420.F), 4), session, series);
  if (const Split* split = session.view().split()) {
    drawSplitSummary(canvas, column, *split);
    drawCauses(canvas, column, *split);
    if (run.header().source == Source::Real)
      column.paragraph(say("latency.real_arrival",
                           "In a real run, a request counts as having arrived when the client sent it."),
                       kFaintPen);
  } else {
    column.paragraph(
        say("latency.hint", "Click a dot, a bar, a percentile or a culprit to see where the time went."),
        kNotePen, 0);
  }
  column.take(6);
  drawVerdict(canvas, column, session);
  if (!allOffered) drawSeriesTable(canvas, column, session);
}

void viewPlot(Canvas& canvas, Rect area, const Session& session) {
  constexpr float kLeastPlot = 120;
  const std::vector<Series>& all = session.player()->run().figures()->series;
  Column column(canvas, area);
  if (all.empty()) return column.paragraph(noSeriesText(), kNotePen);
  const Series& series = all[session.view().series()];
  drawSeriesChoice(canvas, column.take(kChoiceHeight, 4), session, all);
  drawAbovePlot(canvas, column, session, series);
  drawPlots(canvas, column.take(std::max(area.bottom() - column.take(0).y, kLeastPlot)), session, series);
}

}  // namespace gmpsim::ui
