// Latency over time and as a histogram, with another run's behind it in grey.
#pragma once

#include <optional>
#include <string>

#include "ui/model/latency.hpp"
#include "ui/model/split.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

inline constexpr Color kPreviousRun = color::kFaint;
inline constexpr Color kUnfinishedInk = color::kWarning;

struct PlottedSeries {
  const LatencyPlot& plot;
  const Series& series;
  Time cursor = 0;
  const Split* picked = nullptr;
  std::string title, previousTitle;  // of the two runs, for the legend; the first may be empty
  std::optional<Rect> timeAxis;      // that of a timeline, to line up with
};

void drawLatencyPlot(Canvas& canvas, Rect area, const PlottedSeries& shown);

}  // namespace gmpsim::ui
