// The timeline: a ruler, the GC and stop bands, and lanes that scroll beneath them.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/session.hpp"
#include "ui/view/time_axis.hpp"
#include "ui/view/track_view.hpp"

namespace gmpsim::ui {

class Timeline {
 public:
  static constexpr float kRulerHeight = 20, kLanePitch = 19;

  // `scroll` is the first row that is shown.
  Timeline(const Session& session, Rect area, std::size_t scroll);
  // As a scene, with no heading. `rows` names its lanes and counters ("P0", "heap"); with none it has the Ps.
  // Its anchors are timeline, cursor, gc, quota, lane.P0 and counter.heap.
  Timeline(const Player& player, Rect area, const std::vector<std::string>& rows);
  static float heightFor(const Run& run, const std::vector<std::string>& rows);
  // Scales each counter to the most that it reaches in view, in all the runs that are given.
  void shareScalesWith(const Run& other);

  void draw(Canvas& canvas) const;

  [[nodiscard]] Rect plot() const { return plot_; }  // where time runs, from the ruler down
  [[nodiscard]] Rect scrollBar() const { return bar_; }
  [[nodiscard]] Time timeAt(float x) const;
  [[nodiscard]] std::size_t scroll() const { return scroll_; }
  [[nodiscard]] std::size_t mostScroll() const { return rows_ - std::min(rows_, visible_); }
  // What a click there does, and what the pointer is told.
  [[nodiscard]] Hit probe(Position at) const;

 private:
  // A lane, or else a counter.
  struct Row {
    const Lane* lane = nullptr;
    Gauge gauge = Gauge::Runnable;
    Rect rect;
    std::optional<std::int64_t> top;  // of a counter's scale, if that is not its peak in the whole run
  };

  // timeline_layout.cpp
  static std::vector<Row> rowsNamed(const Run& run, const std::vector<std::string>& names);
  // Lays out the labels, the ruler and the bands, and leaves the rest to the lanes.
  void layBands(Rect area);
  [[nodiscard]] std::vector<Section> sectionOrder() const;
  [[nodiscard]] std::size_t rowsIn(Section section) const;
  [[nodiscard]] Row rowAt(std::size_t index) const;
  [[nodiscard]] std::optional<Rect> rectOf(Ref ref) const;
  [[nodiscard]] float xAt(Time time) const;
  [[nodiscard]] Rect across(Period range, Rect row) const;
  [[nodiscard]] Duration grain() const;

  // timeline_tips.cpp
  static std::string gaugeValueText(Gauge gauge, std::int64_t value);
  static std::string bandText(Tone tone);
  [[nodiscard]] std::string describeBand(const Track& band, Time time) const;
  [[nodiscard]] std::string describe(const Lane& lane, const Piece& piece) const;

  // timeline.cpp
  void nameParts(Canvas& canvas) const;
  void drawHeading(Canvas& canvas) const;
  void drawBands(Canvas& canvas) const;
  void drawGcLimits(Canvas& canvas) const;
  void drawBand(Canvas& canvas, const Track& track, Rect row, Tone tone) const;
  void drawLane(Canvas& canvas, const Row& row) const;
  void drawCounter(Canvas& canvas, const Row& row) const;

  // timeline_overlays.cpp
  void drawWakes(Canvas& canvas) const;
  void drawPath(Canvas& canvas) const;
  void drawRange(Canvas& canvas) const;
  void drawCursor(Canvas& canvas) const;

  const TrackFocus* focus_ = nullptr;
  const Split* split_ = nullptr;
  std::bitset<kSections> hidden_;
  const Player& player_;
  const Run& run_;
  Period view_;
  Rect heading_, labels_, plot_, ruler_, band_, gcLimits_, quota_, path_, lanes_, bar_;
  std::vector<Section> sections_;
  std::vector<Gauge> gauges_;
  std::vector<Row> shown_;
  std::size_t rows_ = 0, visible_ = 0, scroll_ = 0;
};

}  // namespace gmpsim::ui
