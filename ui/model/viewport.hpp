// The stretch of time that the timeline shows.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/time.hpp"

namespace gmpsim::ui {

struct Period {
  Time from = 0;
  Time to = 0;

  [[nodiscard]] Duration length() const { return to - from; }
  [[nodiscard]] bool contains(Time time) const { return time >= from && time <= to; }
  // The origin is taken off in integers, so a nanosecond stays visible hours into a run.
  [[nodiscard]] double shareAt(Time time) const {
    return static_cast<double>(time - from) / static_cast<double>(length());
  }
  [[nodiscard]] Duration part(double share) const {
    constexpr auto kMost = static_cast<double>(kForever);
    return std::llround(std::clamp(share * static_cast<double>(length()), -kMost, kMost));
  }
  [[nodiscard]] Time timeAt(double share) const { return from + part(share); }

  bool operator==(const Period&) const = default;
};

inline constexpr Duration kNarrowestView = 20;

// The nearest view that lies within the run.
inline Period clampView(Period view, Period run) {
  const Duration whole = std::max(run.length(), kNarrowestView);
  const Duration length = std::clamp(view.length(), kNarrowestView, whole);
  const Time from = std::clamp<Time>(view.from, run.from, run.from + whole - length);
  return {from, from + length};
}

// `factor` times as long, with `anchor` staying where it is on the screen.
inline Period zoomed(Period view, Time anchor, double factor) {
  const Period sized{0, std::max(view.part(factor), kNarrowestView)};
  const Time from = anchor - sized.part(view.shareAt(anchor));
  return {from, from + sized.to};
}

inline Period shifted(Period view, Duration by) { return {view.from + by, view.to + by}; }

// The range with a margin on either side.
inline Period framed(Period range) {
  const Duration margin = std::max(range.length() / 6, kNarrowestView);
  return {range.from - margin, range.to + margin};
}

}  // namespace gmpsim::ui
