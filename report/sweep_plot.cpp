// A sweep as an SVG picture.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/size.hpp"
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/svg.hpp"
#include "report/sweep_report.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

// Okabe and Ito's colours, without the yellow, which is faint on white.
constexpr std::array kSeriesColours{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                    "#E69F00", "#56B4E9", "#000000"};
constexpr std::array kSeriesDashes{"none", "7 4", "2 3"};
constexpr std::uint64_t kMostSeries = kSeriesColours.size() * kSeriesDashes.size();

constexpr double kPanelWidth = 380, kPanelHeight = 260;
constexpr double kPlotLeft = 72, kPlotRight = kPanelWidth - 20, kPlotTop = 36,
                 kPlotBottom = kPanelHeight - 50;
constexpr double kLineHeight = 20, kMargin = 16;

// A lower bound is a triangle that points to where the true value lies.
std::string svgPoint(double x, double y, const char* colour, bool lowerBound) {
  if (lowerBound)
    return fmt::format("<path d=\"M{:.1f} {:.1f}h14l-7 -12z\" fill=\"{}\"/>\n", x - 7, y, colour);
  return fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", x, y, colour);
}

std::string seriesStroke(std::uint64_t series) {
  return fmt::format(R"(stroke="{}" stroke-dasharray="{}" stroke-width="2" fill="none")",
                     kSeriesColours.at(series % kSeriesColours.size()),
                     kSeriesDashes.at(toSize(series / kSeriesColours.size())));
}

// Runs from zero, or by powers of ten if the values are too far apart for that.
class ValueScale {
 public:
  ValueScale(double least, double most) : logarithmic_(least > 0 && most > kWidestLinearRatio * least) {
    if (logarithmic_) {
      ticks_ = {std::pow(10, std::floor(std::log10(least)))};
      while (ticks_.back() < most) ticks_.push_back(ticks_.back() * 10);
      return;
    }
    constexpr double kMostSteps = 5;
    constexpr double kAsGoodAsZero = 1e-9;
    if (most <= kAsGoodAsZero) most = 1;
    const double power = std::pow(10, std::floor(std::log10(most / kMostSteps)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1}) {
      if (factor * power * kMostSteps >= most) step = factor * power;
    }
    ticks_ = {0};
    while (ticks_.back() < most) ticks_.push_back(step * static_cast<double>(ticks_.size()));
  }

  [[nodiscard]] bool logarithmic() const { return logarithmic_; }
  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] double y(double value) const {
    const double share = logarithmic_
                             ? std::log(value / ticks_.front()) / std::log(ticks_.back() / ticks_.front())
                             : value / ticks_.back();
    return kPlotBottom - share * (kPlotBottom - kPlotTop);
  }

 private:
  static constexpr double kWidestLinearRatio = 50;

  bool logarithmic_;
  std::vector<double> ticks_;
};

class SweepPlot {
 public:
  explicit SweepPlot(const study::Sweep& sweep)
      : sweep_(sweep),
        along_(sweep.grid.axes.empty() ? study::SweepAxis{"", {""}} : sweep.grid.axes.front()),
        allSeries_(sweep.grid.cells() / along_.values.size()),
        series_(std::min(allSeries_, kMostSeries)) {}

  std::string draw() {
    const std::vector<std::size_t> shown = sweep_.shownMetrics();
    const std::size_t panels = shown.size();
    const std::size_t columns = panels == 4 ? 2 : std::min<std::size_t>(panels, 3);
    const double width = kPanelWidth * static_cast<double>(columns);
    double bottom = 0;
    for (std::size_t panel = 0; panel < panels; ++panel) {
      const std::size_t row = panel / columns;
      const double top = kPanelHeight * static_cast<double>(row);
      out_ += fmt::format("<g transform=\"translate({} {})\">\n",
                          kPanelWidth * static_cast<double>(panel % columns), top);
      drawPanel(shown[panel]);
      out_ += "</g>\n";
      bottom = top + kPanelHeight;
    }
    const double height = drawLegend(bottom, width);
    return svgDocument(width, height, out_);
  }

 private:
  [[nodiscard]] double slotWidth() const {
    return (kPlotRight - kPlotLeft) / static_cast<double>(along_.values.size());
  }
  [[nodiscard]] double x(std::size_t place) const {
    return kPlotLeft + slotWidth() * (static_cast<double>(place) + 0.5);
  }
  [[nodiscard]] std::optional<study::SeedRange> rangeAt(std::size_t place, std::uint64_t series,
                                                        std::size_t metric) const {
    return sweep_.range(place * allSeries_ + series, metric);
  }

  [[nodiscard]] ValueScale scaleFor(std::size_t metric) const {
    double least = HUGE_VAL, most = 0;
    for (std::uint64_t i = 0; i < along_.values.size() * series_; ++i) {
      if (const auto range = rangeAt(toSize(i / series_), i % series_, metric)) {
        least = std::min(least, range->min);
        most = std::max(most, range->max);
      }
    }
    return {least, most};
  }

  void drawPanel(std::size_t metric) {
    const std::string& path = sweep_.grid.metrics[metric];
    const ValueScale scale = scaleFor(metric);
    out_ += svgLabel(
        kPlotLeft, kPlotTop - 14, R"(font-weight="bold" font-size="13")",
        scale.logarithmic() ? say("plot.log_scale", "{} (log scale)", metricTitle(path)) : metricTitle(path),
        kPlotRight - kPlotLeft);
    for (const double tick : scale.ticks()) {
      out_ += fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"#dddddd\"/>\n", kPlotLeft, scale.y(tick),
                          kPlotRight);
      out_ += svgLabel(kPlotLeft - 6, scale.y(tick) + 4, R"(text-anchor="end")",
                       tick == 0 ? "0" : metricText(path, tick), kPlotLeft);
    }
    drawSettings();
    for (std::uint64_t series = 0; series < series_; ++series) drawSeries(metric, series, scale);
  }

  // Every setting's label, or every second or third if they would overlap.
  void drawSettings() {
    constexpr std::size_t kLongestLabel = 12;
    constexpr std::string_view kCentred = R"(text-anchor="middle")";
    std::size_t longest = 0;
    for (const std::string& value : along_.values)
      longest = std::max(longest, displayWidth(printable(value)));
    const double needed = kSvgLetterWidth * static_cast<double>(std::min(longest, kLongestLabel) + 1);
    const double stride = std::ceil(needed / slotWidth());
    for (std::size_t place = 0; place < along_.values.size(); place += static_cast<std::size_t>(stride)) {
      out_ += svgLabel(x(place), kPlotBottom + 18, kCentred, along_.values[place], stride * slotWidth());
    }
    out_ += svgLabel((kPlotLeft + kPlotRight) / 2, kPlotBottom + 36, kCentred, along_.path,
                     kPlotRight - kPlotLeft);
  }

  void drawSeries(std::size_t metric, std::uint64_t series, const ValueScale& scale) {
    const char* colour = kSeriesColours.at(series % kSeriesColours.size());
    std::string line;
    bool joined = false;
    for (std::size_t place = 0; place < along_.values.size(); ++place) {
      const auto range = rangeAt(place, series, metric);
      if (range) {
        line += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', x(place), scale.y(range->median));
        out_ += fmt::format(R"(<path d="M{:.1f} {:.1f}h8m-4 0V{:.1f}m-4 0h8" stroke="{}" fill="none"/>)",
                            x(place) - 4, scale.y(range->min), scale.y(range->max), colour);
        out_ += svgPoint(x(place), scale.y(range->median), colour, range->lowerBound);
      }
      joined = range.has_value();
    }
    if (!line.empty()) out_ += fmt::format("<path d=\"{}\" {}/>\n", line, seriesStroke(series));
  }

  // Gives the height of the whole picture.
  double drawLegend(double y, double width) {
    constexpr double kSampleWidth = 32;
    const study::SweepGrid& grid = sweep_.grid;
    for (std::uint64_t series = 0; grid.axes.size() > 1 && series < series_; ++series) {
      const std::vector<std::string> settings = grid.settings(series);
      std::string label;
      for (std::size_t i = 1; i < settings.size(); ++i)
        label += fmt::format("{}{}={}", i == 1 ? "" : ", ", grid.axes[i].path, settings[i]);
      y += kLineHeight;
      out_ +=
          fmt::format("<path d=\"M{} {}h{}\" {}/>\n", kMargin, y - 4, kSampleWidth - 8, seriesStroke(series));
      out_ += svgLabel(kMargin + kSampleWidth, y, "", label, width - kSampleWidth - kMargin);
    }
    const auto remark = [&](const std::string& text) {
      y += kLineHeight;
      out_ += svgLabel(kMargin, y, R"(fill="#666666")", text, width);
    };
    if (series_ < allSeries_)
      remark(say("plot.first_lines", "The first {} of {} lines.", series_, allSeries_));
    if (grid.seeds > 1) remark(say("plot.medians", "Medians of {} seeds, with their range.", grid.seeds));
    if (sweep_.hasLowerBounds())
      remark(say("plot.lower_bound", "▲ At least that much: the figure falls among the unfinished."));
    return y + kMargin;
  }

  const study::Sweep& sweep_;
  study::SweepAxis along_;
  std::uint64_t allSeries_, series_;
  std::string out_;
};

}  // namespace

std::string sweepSvg(const study::Sweep& sweep) { return SweepPlot(sweep).draw(); }

}  // namespace gmpsim
