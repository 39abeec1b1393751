// The timeline: a ruler, the GC and stop bands, and lanes that scroll beneath them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/session.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// A stretch of a track as it is drawn: one span, or several that are too narrow to tell apart.
struct Piece {
  Period range;
  std::size_t first = 0;  // the index of a span
  std::size_t count = 1;
  ToneTimes times{};  // only if there are several
};

// At most about two for every `grain` of the view, however many spans it has.
std::vector<Piece> piecesOf(const Track& track, Period view, Duration grain);

// The parts of a timeline that the strips of runs side by side have too. In each, `view` runs across the row.
void drawTrack(Canvas& canvas, Rect row, const Track& track, Period view,
               const std::function<std::string(const Track::Span&)>& label);
// The times in `ruler`, with lines down to `bottom`.
void drawTicks(Canvas& canvas, Rect ruler, float bottom, Period view);
void drawCursorAt(Canvas& canvas, float x, float top, float bottom);
// What is written on a span of that object's lane.
std::string spanLabel(const Run& run, Ref lane, const Track::Span& span);
// The time that is too short to draw apart.
Duration grainOf(Period view, float width);
// The part of the row that a range takes.
Rect rectAcross(Period range, Rect row, Period view);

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
    Gauge count = Gauge::Runnable;
    Rect rect;
    std::optional<std::int64_t> top;  // of a counter's scale, if that is not its peak in the whole run
  };

  static std::vector<Row> rowsNamed(const Run& run, const std::vector<std::string>& names);
  // Lays out the labels, the ruler and the bands, and leaves the rest to the lanes.
  void layBands(Rect area);
  [[nodiscard]] std::size_t rowsIn(Section section) const;
  [[nodiscard]] Row rowAt(std::size_t index) const;
  [[nodiscard]] std::optional<Rect> rectOf(Ref ref) const;
  [[nodiscard]] float xAt(Time time) const;
  [[nodiscard]] Rect across(Period range, Rect row) const;
  [[nodiscard]] Duration grain() const;
  static std::string bandText(Tone tone);
  [[nodiscard]] std::string describeBand(const Track& band, Time time) const;
  [[nodiscard]] std::string describe(const Lane& lane, const Piece& piece) const;

  void nameParts(Canvas& canvas) const;
  void drawHeading(Canvas& canvas) const;
  void drawBands(Canvas& canvas) const;
  void drawGcLimits(Canvas& canvas) const;
  void drawBand(Canvas& canvas, const Track& track, Rect row, Tone tone) const;
  void drawLane(Canvas& canvas, const Row& row) const;
  void drawCounter(Canvas& canvas, const Row& row) const;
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
  std::vector<Gauge> counts_;
  std::vector<Row> shown_;
  std::size_t rows_ = 0, visible_ = 0, scroll_ = 0;
};

// "1.25 ms", with as many digits as tell ticks `step` apart.
std::string tickText(Time time, Duration step);
// 1, 2 or 5 times a power of ten, and no less than `least`.
Duration roundStep(Duration least);

}  // namespace gmpsim::ui
