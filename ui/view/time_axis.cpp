#include "ui/view/time_axis.hpp"

#include <fmt/core.h>

#include <array>

namespace gmpsim::ui {

Rect rectAcross(Period range, Rect row, Period view) {
  const auto xOf = [&](Time time) {
    return row.x + row.w * static_cast<float>(view.shareAt(std::clamp(time, view.from, view.to)));
  };
  return {xOf(range.from), row.y, xOf(range.to) - xOf(range.from), row.h};
}

Duration grainOf(Period view, float width) {
  constexpr float kFoldBelow = 3;
  return std::max<Duration>(view.part(kFoldBelow / std::max(width, 1.F)), 1);
}

std::string tickText(Time time, Duration step) {
  if (time == 0) return "0";
  constexpr std::array kUnits{"ns", "us", "ms", "s"};
  std::size_t unit = 0;
  Duration size = 1;
  for (; unit + 1 < kUnits.size() && time >= size * 1000; ++unit) size *= 1000;
  std::string fraction = std::to_string(size + time % size).substr(1);
  for (Duration rest = step; rest % 10 == 0 && !fraction.empty(); rest /= 10) fraction.pop_back();
  return fmt::format("{}{}{} {}", time / size, fraction.empty() ? "" : ".", fraction, kUnits[unit]);
}

Duration roundStep(Duration least) {
  for (Duration power = 1;; power *= 10) {
    for (const Duration factor : {1, 2, 5}) {
      if (factor * power >= least) return factor * power;
    }
  }
}

void drawTicks(Canvas& canvas, Rect ruler, float bottom, Period view) {
  constexpr float kClosestTicks = 70, kLabelGap = 20;
  const auto stepFor = [&](float pixels) { return roundStep(view.part(pixels / std::max(ruler.w, 1.F))); };
  const float widestLabel = canvas.width(tickText(view.to, stepFor(kClosestTicks)), Font::Small);
  const Duration step = stepFor(std::max(widestLabel + kLabelGap, kClosestTicks));
  for (Time tick = (view.from + step - 1) / step * step; tick <= view.to; tick += step) {
    const float x = rectAcross({tick, tick}, ruler, view).x;
    canvas.line({x, ruler.y + 3}, {x, bottom}, color::kControl);
    const std::string text = tickText(tick, step);
    const Rect room{x + 4, ruler.y, ruler.right() - x - 4, heightOf(Font::Small)};
    if (canvas.width(text, Font::Small) <= room.w) canvas.text(room, text, kNotePen);
  }
}

void drawCursorAt(Canvas& canvas, float x, float top, float bottom) {
  canvas.line({x, top - 2}, {x, bottom}, withAlpha(color::kBlack, 0xa0), 3.5F);
  canvas.line({x, top - 2}, {x, bottom}, color::kWhite, 1.5F);
  canvas.arrow({x, top - 6}, {x, top + 2}, color::kWhite, 2);
}

}  // namespace gmpsim::ui
