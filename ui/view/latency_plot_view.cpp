#include "ui/view/latency_plot_view.hpp"

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "ui/view/time_axis.hpp"

namespace gmpsim::ui {
namespace {

float yOf(Rect plot, double height) { return plot.bottom() - plot.h * static_cast<float>(height); }

Color inkOf(const LatencyPlot::Cell& cell) {
  if (cell.failed > 0) return color::kBad;
  return cell.unfinished > 0 ? kUnfinishedInk : color::kAccent;
}

void drawLatencyAxes(Canvas& canvas, Rect labels, Rect scatter, float right, const LatencyPlot& plot) {
  // A wide axis has a tick at each power of ten, a narrow one at every multiple, and any other at 1, 2 and 5.
  constexpr Duration kWideRatio = 300, kNarrowRatio = 6;
  constexpr float kClosestLabels = 18;
  const bool wide = plot.high / plot.low > kWideRatio, narrow = plot.high / plot.low < kNarrowRatio;
  float lastY = scatter.bottom() + 20;
  for (Duration power = 1; power <= plot.high && power < kForever / 10; power *= 10) {
    for (Duration factor = 1; factor < 10; ++factor) {
      const Duration tick = power * factor;
      const bool round = narrow || factor == 1 || (!wide && (factor == 2 || factor == 5));
      const float y = yOf(scatter, plot.heightOf(tick));
      if (!round || tick < plot.low || tick > plot.high || lastY - y < kClosestLabels) continue;
      canvas.line({scatter.x, y}, {right, y}, color::kControl);
      canvas.text({labels.x, y - 7, labels.w, 14}, tickText(tick, power),
                  {Font::Small, color::kMuted, Align::Right});
      lastY = y;
    }
  }
  const Duration step = roundStep(plot.period.length() / 4);
  for (Time tick = (plot.period.from + step - 1) / step * step; tick <= plot.period.to; tick += step) {
    const float x = scatter.x + scatter.w * static_cast<float>(plot.period.shareAt(tick));
    const std::string text = tickText(tick, step);
    canvas.line({x, scatter.bottom()}, {x, scatter.bottom() + 4}, color::kFaint);
    canvas.text({x - 36, scatter.bottom() + 4, 72, 14}, text, {Font::Small, color::kMuted, Align::Center});
  }
}

// The failed and the unfinished take their shares of its length, but never too little to be seen.
void drawBar(Canvas& canvas, Rect bar, const LatencyPlot::Cell& bin) {
  constexpr float kLeastPart = 2;
  constexpr std::uint32_t kAlpha = 0xd8;
  const float perSample = bar.w / static_cast<float>(bin.count);
  const auto part = [&](std::uint32_t count, Color ink) {
    if (count > 0)
      canvas.box(bar.takeRight(std::max(perSample * static_cast<float>(count), kLeastPart)),
                 withAlpha(ink, kAlpha));
  };
  part(bin.failed, color::kBad);
  part(bin.unfinished, kUnfinishedInk);
  if (bin.failed + bin.unfinished < bin.count) canvas.box(bar, withAlpha(color::kAccent, kAlpha));
}

// `series` is null for the previous run, which cannot be clicked.
void drawLayer(Canvas& canvas, Rect scatter, Rect bars, const LatencyPlot::Layer& layer, const Series* series,
               double fullShare) {
  constexpr std::size_t kFewSamples = 200;  // these get larger, round dots
  const auto answer = [&](Rect rect, const LatencyPlot::Cell& cell) {
    if (series == nullptr) return;
    const std::string slowest = formatEstimate(series->samples[cell.slowest].estimate());
    canvas.hit(rect, Action::with(Action::Type::PickSample, cell.slowest),
               cell.count == 1 ? slowest
                               : say("latency.cell_tip", "{} here; the slowest took {}",
                                     formatCount(cell.count), slowest));
  };
  for (std::size_t index = 0; index < layer.cells.size(); ++index) {
    const LatencyPlot::Cell& cell = layer.cells[index];
    if (cell.count == 0) continue;
    const std::size_t row = index / LatencyPlot::kColumns;
    const float x = scatter.x + scatter.w * (static_cast<float>(index % LatencyPlot::kColumns) + 0.5F) /
                                    LatencyPlot::kColumns;
    const float y = yOf(scatter, (static_cast<double>(row) + 0.5) / LatencyPlot::kRows),
                size = layer.total < kFewSamples ? 5 : 3;
    const Color ink = series == nullptr ? withAlpha(kPreviousRun, 0x70) : inkOf(cell);
    canvas.box({x - size / 2, y - size / 2, size, size}, ink, size > 3 ? size / 2 : 0);
    answer({x - 4, y - 4, 8, 8}, cell);
  }
  const float pitch = bars.h / LatencyPlot::kBins;
  for (std::size_t bin = 0; bin < LatencyPlot::kBins && layer.total > 0; ++bin) {
    const LatencyPlot::Cell& cell = layer.bins[bin];
    if (cell.count == 0) continue;
    const Rect row{bars.x, bars.bottom() - pitch * static_cast<float>(bin + 1), bars.w, pitch};
    const auto share = static_cast<float>(cell.count / static_cast<double>(layer.total) / fullShare);
    const Rect bar{row.x, row.y, std::max(row.w * share, 2.F), row.h - 1};
    if (series == nullptr) {
      canvas.box(bar, withAlpha(kPreviousRun, 0x90));
    } else {
      drawBar(canvas, bar.inset(0, 0.5F), cell);
    }
    answer(row, cell);
  }
}

}  // namespace

void drawLatencyPlot(Canvas& canvas, Rect area, const PlottedSeries& shown) {
  const LatencyPlot& plot = shown.plot;
  const Series& series = shown.series;
  Rect captions = area.takeTop(16, 6);
  std::vector<std::pair<std::string, Color>> keys;
  if (!shown.title.empty()) keys.emplace_back(shown.title, color::kAccent);
  if (series.durations.failed() > 0) keys.emplace_back(say("latency.failed", "failed"), color::kBad);
  if (series.durations.unfinished() > 0)
    keys.emplace_back(say("latency.unfinished", "unfinished"), kUnfinishedInk);
  if (!plot.previous.cells.empty()) keys.emplace_back(shown.previousTitle, kPreviousRun);
  Rect legend = area.takeBottom(keys.empty() ? 0 : 18);
  area.takeBottom(18);
  const std::optional<Rect>& axis = shown.timeAxis;
  const Rect labels = area.takeLeft(axis ? axis->x - area.x - 5 : 46, 5);
  const Rect bars = area.takeRight(axis ? area.right() - axis->right() - 10 : area.w / 5, 10);
  captions.takeLeft(labels.w, 5);
  canvas.text(captions.takeRight(bars.w), say("latency.histogram", "histogram"), kCaptionPen);
  canvas.text(captions,
              series.of == Series::Of::Waits ? say("latency.waits_over_time", "waits over time")
                                             : say("latency.over_time", "latency over time"),
              kCaptionPen);
  legend.takeLeft(labels.w, 5);
  for (const auto& [text, ink] : keys) {
    canvas.box(legend.takeLeft(7, 4).middle(7), ink, 3);
    canvas.put(legend, text, kNotePen, 12);
  }
  drawLatencyAxes(canvas, labels, area, bars.right(), plot);
  double fullShare = 0;
  for (const LatencyPlot::Layer* layer : {&plot.previous, &plot.current}) {
    for (const LatencyPlot::Cell& bin : layer->bins) {
      fullShare = std::max(fullShare, bin.count / std::max(static_cast<double>(layer->total), 1.0));
    }
  }
  drawLayer(canvas, area, bars, plot.previous, nullptr, fullShare);
  drawLayer(canvas, area, bars, plot.current, &series, fullShare);
  const auto xOf = [&](Time time) {
    return area.x + area.w * static_cast<float>(std::max(plot.period.shareAt(time), 0.0));
  };
  canvas.line({xOf(shown.cursor), area.y}, {xOf(shown.cursor), area.bottom()},
              withAlpha(color::kWhite, 0x70));
  if (const Split* split = shown.picked; split != nullptr && split->of == series.of) {
    canvas.outline(
        {xOf(split->sample.start()) - 6, yOf(area, plot.heightOf(split->sample.latency)) - 6, 12, 12},
        color::kWhite, 6, 2);
  }
}

}  // namespace gmpsim::ui
