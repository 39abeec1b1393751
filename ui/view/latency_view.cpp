// Latency over time and as a histogram, and the split of the picked request.
#include <fmt/core.h>

#include <cmath>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/timeline.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr Color kPreviousRun = 0xff8a919c;
constexpr Color kUnfinishedInk = color::kWarning;

float yOf(Rect plot, double height) { return plot.bottom() - plot.h * static_cast<float>(height); }

Color inkOf(const LatencyPlot::Cell& cell) {
  if (cell.failed) return color::kBad;
  return cell.unfinished ? kUnfinishedInk : color::kAccent;
}

std::string countsText(const Series& series) {
  const Durations& all = series.durations;
  const std::string shortfall = formatShortfall(all.failed(), all.unfinished());
  return formatCount(all.count()) + " completed" + (shortfall.empty() ? "" : ", " + shortfall);
}

// The percentiles leave out what failed, and are only bounds where too much is unfinished.
void drawCounts(Column& column, const Series& series, const Series* before) {
  const Durations& all = series.durations;
  std::string text = countsText(series) + (before != nullptr ? "; was " + countsText(*before) + "." : ".");
  if (all.max().lowerBound) text += fmt::format(" {}", lowerBoundLegend());
  const Color ink = all.failed() > 0 ? color::kBad : all.max().lowerBound ? kUnfinishedInk : color::kMuted;
  column.paragraph(text, {Font::Small, ink}, 4);
}

void drawSeriesChoice(Scene& scene, Column& column, const Session& session, const std::vector<Series>& all) {
  constexpr float kHeight = 22, kGap = 4, kWidest = 220;
  Rect row = column.take(kHeight, kGap);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string label = scene.shortened(all[i].title(), Font::SmallBold, kWidest);
    const float width = scene.width(label, Font::SmallBold) + 16;
    if (width > row.w) row = column.take(kHeight, kGap);
    scene.button(row.takeLeft(width, kGap), label, Action::with(Action::Type::PickSeries, i),
                 i == session.series());
  }
}

void drawPercentiles(Scene& scene, Column& column, const Session& session, const Series& series) {
  const Series* before = counterpartOf(series, session.previous());
  Rect row = column.take(before != nullptr ? 58 : 42, 6);
  const float width = (row.w + 4) / kPercentiles.size() - 4;
  for (std::size_t i = 0; i < kPercentiles.size(); ++i) {
    const auto& [name, share] = kPercentiles[i];
    const Rect card = row.takeLeft(width, 4);
    scene.box(card, color::kCard, 6);
    Rect room = card.inset(8, 3);
    scene.text(room.takeTop(15), name, kNotePen);
    scene.text(room.takeTop(20), percentileText(series, share), kHeadingPen);
    if (before != nullptr)
      scene.text(room, "was " + percentileText(*before, share), {Font::Small, kPreviousRun});
    if (const auto sample = session.plot().landmarks.at(i)) {
      scene.hit(card, Action::with(Action::Type::PickSample, *sample), "Explain the one at this percentile");
    }
  }
  drawCounts(column, series, before);
}

void drawLatencyAxes(Scene& scene, Rect labels, Rect scatter, float right, const LatencyPlot& plot) {
  float lastY = scatter.bottom() + 20;
  const bool wide = plot.high / plot.low > 300, narrow = plot.high / plot.low < 6;
  for (Duration power = 1; power <= plot.high && power < kForever / 10; power *= 10) {
    for (Duration factor = 1; factor < 10; ++factor) {
      const Duration tick = power * factor;
      const bool round = narrow || factor == 1 || (!wide && (factor == 2 || factor == 5));
      const float y = yOf(scatter, plot.heightOf(tick));
      if (!round || tick < plot.low || tick > plot.high || lastY - y < 18) continue;
      scene.line({scatter.x, y}, {right, y}, color::kControl);
      scene.text({labels.x, y - 7, labels.w, 14}, tickText(tick, power),
                 {Font::Small, color::kMuted, Align::Right});
      lastY = y;
    }
  }
  const Duration step = roundStep(plot.end / 4);
  for (Time tick = 0; tick <= plot.end; tick += step) {
    const float x = scatter.x + scatter.w * static_cast<float>(tick) / static_cast<float>(plot.end);
    const std::string text = tickText(tick, step);
    scene.line({x, scatter.bottom()}, {x, scatter.bottom() + 4}, color::kFaint);
    scene.text({x - 36, scatter.bottom() + 4, 72, 14}, text, {Font::Small, color::kMuted, Align::Center});
  }
}

// `series` is null for the previous run, which cannot be clicked.
void drawLayer(Scene& scene, Rect scatter, Rect bars, const LatencyPlot::Layer& layer, const Series* series,
               double fullShare) {
  const auto answer = [&](Rect rect, const LatencyPlot::Cell& cell) {
    if (series == nullptr) return;
    const std::string slowest = formatEstimate(series->samples[cell.slowest].estimate());
    scene.hit(rect, Action::with(Action::Type::PickSample, cell.slowest),
              cell.count == 1
                  ? slowest
                  : fmt::format("{} here; the slowest took {}", formatCount(cell.count), slowest));
  };
  for (std::size_t index = 0; index < layer.cells.size(); ++index) {
    const LatencyPlot::Cell& cell = layer.cells[index];
    if (cell.count == 0) continue;
    const std::size_t row = index / LatencyPlot::kColumns;
    const float x = scatter.x + scatter.w * (static_cast<float>(index % LatencyPlot::kColumns) + 0.5F) /
                                    LatencyPlot::kColumns;
    const float y = yOf(scatter, (static_cast<double>(row) + 0.5) / LatencyPlot::kRows),
                size = layer.total < 200 ? 5 : 3;
    const Color ink = series == nullptr ? withAlpha(kPreviousRun, 0x70) : inkOf(cell);
    scene.box({x - size / 2, y - size / 2, size, size}, ink, size > 3 ? size / 2 : 0);
    answer({x - 4, y - 4, 8, 8}, cell);
  }
  const float pitch = bars.h / LatencyPlot::kBins;
  for (std::size_t bin = 0; bin < LatencyPlot::kBins && layer.total > 0; ++bin) {
    const LatencyPlot::Cell& cell = layer.bins[bin];
    if (cell.count == 0) continue;
    const Rect row{bars.x, bars.bottom() - pitch * static_cast<float>(bin + 1), bars.w, pitch};
    const auto share = static_cast<float>(cell.count / static_cast<double>(layer.total) / fullShare);
    const Rect bar{row.x, row.y, std::max(row.w * share, 2.F), row.h - 1};
    series == nullptr ? scene.box(bar, withAlpha(kPreviousRun, 0x90))
                      : scene.box(bar.inset(0, 0.5F), withAlpha(inkOf(cell), 0xd8));
    answer(row, cell);
  }
}

void drawPlots(Scene& scene, Rect area, const Session& session, const Series& series) {
  const LatencyPlot& plot = session.plot();
  Rect captions = area.takeTop(16, 6);
  area.takeBottom(18);
  const Rect labels = area.takeLeft(46, 5), bars = area.takeRight(area.w / 5, 10);
  captions.takeLeft(labels.w, 5);
  scene.text(captions.takeRight(bars.w), "histogram", kCaptionPen);
  scene.put(captions, series.of == Series::Of::Waits ? "waits over time" : "latency over time", kCaptionPen,
            12);
  const auto key = [&](const char* text, Color ink) {
    scene.box(captions.takeLeft(7, 4).middle(7), ink, 3);
    scene.put(captions, text, kNotePen);
  };
  if (series.durations.failed() > 0) key("failed", color::kBad);
  if (series.durations.unfinished() > 0) key("unfinished", kUnfinishedInk);
  if (!plot.previous.cells.empty()) key("previous run", kPreviousRun);
  drawLatencyAxes(scene, labels, area, bars.right(), plot);
  double fullShare = 0;
  for (const LatencyPlot::Layer* layer : {&plot.previous, &plot.current}) {
    for (const LatencyPlot::Cell& bin : layer->bins) {
      fullShare = std::max(fullShare, bin.count / std::max(static_cast<double>(layer->total), 1.0));
    }
  }
  drawLayer(scene, area, bars, plot.previous, nullptr, fullShare);
  drawLayer(scene, area, bars, plot.current, &series, fullShare);
  const auto xOf = [&](Time time) {
    return area.x + area.w * static_cast<float>(std::max<Time>(time, 0)) / static_cast<float>(plot.end);
  };
  scene.line({xOf(session.player()->time()), area.y}, {xOf(session.player()->time()), area.bottom()},
             withAlpha(color::kWhite, 0x70));
  if (const Split* split = session.split()) {
    scene.outline(
        {xOf(split->sample.start()) - 6, yOf(area, plot.heightOf(split->sample.latency)) - 6, 12, 12},
        color::kWhite, 6, 2);
  }
}

const char* verbFor(const Series& series, Ending ending) {
  if (series.of == Series::Of::Waits)
    return ending == Ending::Unfinished ? "Still without a P after" : "Waited for a P for";
  if (ending == Ending::Completed) return "Took";
  return ending == Ending::Failed ? "Failed after" : "Still unfinished after";
}

void drawSplit(Scene& scene, Column& column, const Series& series, const Split& split) {
  column.heading(fmt::format("{} {}, from {}", verbFor(series, split.sample.ending),
                             formatDuration(split.sample.latency), formatInstant(split.sample.start())));
  const auto ranked = split.parts.ranked();
  const auto shareOf = [&split](Duration part) {
    return static_cast<float>(part) / static_cast<float>(split.parts.total());
  };
  Rect bar = column.take(22, 6);
  const float whole = bar.w;
  for (const auto& [cause, part] : ranked) {
    const ToneStyle& style = styleOf(toneOf(cause));
    Rect piece = bar.takeLeft(whole * shareOf(part));
    if (piece.w > 2) piece.w -= 1;  // two causes can have the same colour
    scene.token(piece, wordsOf(cause), style.fill, style.label, 0);
  }
  column.paragraph(split.why, {Font::Body});
  for (const auto& [cause, part] : ranked) {
    Rect row = column.take(17);
    scene.box(row.takeLeft(10, 6).middle(10), fillOf(toneOf(cause)), 2);
    scene.text(row.takeLeft(76), wordsOf(cause), {Font::Small});
    scene.text(row.takeLeft(52, 10), formatDuration(part), {Font::SmallBold, color::kText, Align::Right});
    scene.text(row, meaningOf(cause), kFaintPen);
  }
}

}  // namespace

void viewLatency(Scene& scene, Rect area, const Session& session) {
  const Run& run = session.player()->run();
  const std::vector<Series>& all = run.figures()->series;
  Column column(scene, area);
  if (all.empty()) return column.paragraph("This run has no requests, spans or waits.", kNotePen);
  drawSeriesChoice(scene, column, session, all);
  if (all[session.series()].of == Series::Of::Waits) {
    column.paragraph(
        "This run has no requests or spans, so it has no latency to show. These are the times "
        "for which goroutines could have run, but had no P.",
        kNotePen, 4);
  }
  if (session.previous() != nullptr)
    column.paragraph("Since the previous run: " + session.change(), kNotePen, 4);
  drawPercentiles(scene, column, session, all[session.series()]);
  drawPlots(scene, column.take(std::clamp(area.h * 0.42F, 200.F, 420.F), 4), session, all[session.series()]);
  if (session.split() == nullptr) {
    return column.paragraph(
        "Click a dot, a bar or a percentile to see where its time went, and its path on the timeline.",
        {Font::Body, color::kMuted});
  }
  drawSplit(scene, column, all[session.series()], *session.split());
  if (run.header().source == Source::Real)
    column.paragraph("In a real run, a request counts as having arrived when the client sent it.", kFaintPen);
}

}  // namespace gmpsim::ui
