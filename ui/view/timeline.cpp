// Draws the timeline's heading, bands, lanes and counters.
#include "ui/view/timeline.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

struct CounterStyle {
  std::string name;
  Tone tone;
};

CounterStyle counterStyle(Gauge gauge) {
  switch (gauge) {
    case Gauge::Running:
      return {say("gauge.running", "Gs on a thread"), Tone::Running};
    case Gauge::Runnable:
      return {say("gauge.runnable", "runnable Gs"), Tone::Runnable};
    case Gauge::Global:
      return {say("gauge.global", "global run queue"), Tone::Runnable};
    case Gauge::Waiters:
      return {say("gauge.waiters", "I/O waiters"), Tone::Network};
    case Gauge::Unpolled:
      return {say("gauge.ready_list", "ready list"), Tone::Unpolled};
    case Gauge::OpenFds:
      return {say("gauge.fds", "open fds"), Tone::Scheduling};
    case Gauge::Threads:
      return {say("gauge.threads", "threads"), Tone::Scheduling};
    case Gauge::Goroutines:
      return {say("gauge.goroutines", "goroutines"), Tone::Scheduling};
    case Gauge::Heap:
      return {say("gauge.heap", "heap"), Tone::Gc};
  }
  return {};
}

std::string sectionLabel(Section section, std::size_t rows) {
  const bool one = rows == 1;
  const std::string count = formatCount(static_cast<std::int64_t>(rows));
  switch (section) {
    case Section::Gs:
      return one ? say("timeline.one_g", "1 G") : say("timeline.gs", "{} Gs", count);
    case Section::Ms:
      return one ? say("timeline.one_m", "1 M") : say("timeline.ms", "{} Ms", count);
    case Section::Ps:
      return one ? say("timeline.one_p", "1 P") : say("timeline.ps", "{} Ps", count);
    case Section::Fds:
      return one ? say("timeline.one_fd", "1 fd") : say("timeline.fds", "{} fds", count);
    case Section::Counters:
      return one ? say("timeline.one_counter", "1 counter") : say("timeline.counters", "{} counters", count);
  }
  unknownEnumerator();
}

}  // namespace

void Timeline::draw(Canvas& canvas) const {
  if (heading_.h > 0) drawHeading(canvas);
  drawTicks(canvas, ruler_, plot_.bottom(), view_);
  for (const Row& row : shown_) {
    if (row.lane != nullptr) {
      drawLane(canvas, row);
    } else {
      drawCounter(canvas, row);
    }
  }
  drawBands(canvas);
  drawPath(canvas);
  drawWakes(canvas);
  drawRange(canvas);
  drawCursor(canvas);
  nameParts(canvas);
  if (mostScroll() == 0) return;
  const float thumb = std::max(bar_.h * static_cast<float>(visible_) / static_cast<float>(rows_), 16.F);
  const float top = (bar_.h - thumb) * static_cast<float>(scroll_) / static_cast<float>(mostScroll());
  canvas.box(bar_, color::kCard, 3);
  canvas.box({bar_.x, bar_.y + top, bar_.w, thumb}, color::kFaint, 3);
}

void Timeline::nameParts(Canvas& canvas) const {
  constexpr float kCursorWidth = 12;
  const auto name = [&](const std::string& anchor, Rect row) {
    if (row.h > 0) canvas.anchor(anchor, {labels_.x, row.y, plot_.right() - labels_.x, row.h});
  };
  name("timeline", plot_);
  name("gc", band_);
  name("quota", quota_);
  for (const Row& row : shown_)
    name(row.lane != nullptr ? "lane." + refText(row.lane->ref) : "counter." + nameOf(row.gauge), row.rect);
  canvas.anchor("cursor", {xAt(player_.time()) - kCursorWidth / 2, lanes_.y, kCursorWidth, lanes_.h});
}

void Timeline::drawHeading(Canvas& canvas) const {
  Rect row = heading_;
  canvas.text(row.takeLeft(labels_.w, 4), say("timeline.title", "Timeline"), kHeadingPen);
  for (const Section section : {Section::Ps, Section::Gs, Section::Fds, Section::Ms, Section::Counters}) {
    if (rowsIn(section) == 0) continue;
    const std::string label = sectionLabel(section, rowsIn(section));
    const Rect rect = row.takeLeft(canvas.width(label, Font::SmallBold) + 14, 4).middle(20);
    const bool on = !hidden_[static_cast<std::size_t>(section)];
    canvas.token(rect, label, on ? color::kControl : color::kPanel, on ? color::kText : color::kFaint, 10);
    canvas.hit(rect, Action::with(Action::Type::ToggleSection, section),
               on ? say("timeline.hide", "Hide these lanes") : say("timeline.show", "Show these lanes"));
  }
  if (focus_ != nullptr) {
    const std::string label = focus_->title() + "  ×";
    canvas.button(row.takeLeft(canvas.width(label, Font::SmallBold) + 14, 4).middle(20), label,
                  {Action::Type::ShowAllTracks}, true);
    canvas.hits.back().tip = say("timeline.show_all", "Show all goroutines");
  }
  for (const auto& [label, command] :
       {std::pair(say("timeline.fit_all", "all"), UiCommand::FitAll),
        std::pair(say("timeline.fit", "fit"), UiCommand::FitSelection),
        std::pair(std::string("+"), UiCommand::ZoomIn), std::pair(std::string("−"), UiCommand::ZoomOut)}) {
    const float width = std::max(canvas.width(label, Font::SmallBold) + 10, 28.F);
    canvas.button(row.takeRight(width, 3).middle(20), label, Action::run(command));
    canvas.hits.back().tip = commandTip(command);
  }
  row.takeRight(6);
  const std::string extent =
      player_.range ? say("timeline.selected", "{} selected", formatDuration(player_.range->length()))
                    : say("timeline.in_view", "{} in view", formatDuration(view_.length()));
  canvas.text(row, extent, {Font::Small, player_.range ? color::kAccent : color::kMuted, Align::Right});
}

void Timeline::drawBands(Canvas& canvas) const {
  if (band_.h > 0)
    canvas.text({labels_.x, band_.y, labels_.w, band_.h}, say("timeline.gc_band", "GC, world stops"),
                kNotePen);
  if (gcLimits_.h > 0)
    canvas.text({labels_.x, gcLimits_.y, labels_.w, gcLimits_.h}, say("timeline.gc_limits_band", "GC limits"),
                kNotePen);
  if (quota_.h > 0)
    canvas.text({labels_.x, quota_.y, labels_.w, quota_.h}, say("knob.quota", "CPU quota"), kNotePen);
  drawBand(canvas, run_.lanes().marking, band_, Tone::Gc);
  drawBand(canvas, run_.lanes().stops, band_, Tone::Stopped);
  drawBand(canvas, run_.lanes().throttles, quota_, Tone::OffCpu);
  drawGcLimits(canvas);
}

// Where spans are too short to tell apart, the limiter is the one that matters.
void Timeline::drawGcLimits(Canvas& canvas) const {
  const Track& track = run_.lanes().gcLimits;
  for (const Piece& piece : piecesOf(track, view_, grain())) {
    Tone tone = track[piece.first].tone;
    if (piece.count > 1)
      tone = piece.times[static_cast<std::size_t>(Tone::Syscall)] > 0 ? Tone::Syscall : Tone::Sync;
    if (tone == Tone::None) continue;
    drawSpan(canvas, across(piece.range, gcLimits_.inset(0, 1)), tone, [tone] { return bandText(tone); });
  }
}

// Even the shortest stop stays visible. Stops and throttling also shade the lanes that they hold up.
void Timeline::drawBand(Canvas& canvas, const Track& track, Rect row, Tone tone) const {
  for (const Piece& piece : piecesOf(track, view_, grain())) {
    const Tone own = track[piece.first].tone;
    if (piece.count == 1 && own == Tone::None) continue;
    Rect rect = across(piece.range, row.inset(0, 1));
    rect.w = std::max(rect.w, 2.F);
    drawSpan(canvas, rect, tone, [own] { return bandText(own); });
    if (tone == Tone::Gc || piece.count > 1) continue;
    if (own != tone) canvas.box(rect, withAlpha(color::kPanel, 0x58));
    canvas.box({rect.x, lanes_.y, rect.w, lanes_.h},
               withAlpha(fillOf(tone), tone == Tone::OffCpu ? 0xb0 : 0x28));
  }
}

void Timeline::drawLane(Canvas& canvas, const Row& row) const {
  const Lane& lane = *row.lane;
  Rect label{labels_.x, row.rect.y, labels_.w, row.rect.h};
  const std::string title = run_.title(lane.ref), id = refText(lane.ref);
  const Rect whole = label;
  label.takeLeft(3);
  label.takeLeft(canvas.text(label, id, {Font::SmallBold, color::kAccent}));
  canvas.text(label,
              run_.fromGo() && lane.name != 0 ? " " + shortFunction(run_.header().names[lane.name])
                                              : title.substr(id.size()),
              lane.ofRuntime && run_.fromGo() ? kFaintPen : kNotePen);
  canvas.hit(whole, Action::select(lane.ref), title);
  drawTrack(canvas, row.rect, lane.track, view_,
            [&](const Track::Span& span) { return spanLabel(run_, lane.ref, span); });
}

void Timeline::drawCounter(Canvas& canvas, const Row& row) const {
  const Counter& counter = run_.lanes().counter(row.gauge);
  const CounterStyle style = counterStyle(row.gauge);
  const std::int64_t top = row.top.value_or(counter.peak());
  const auto now = static_cast<std::int64_t>(valueOf(row.gauge, player_.state()));
  Rect label{labels_.x + 3, row.rect.y, labels_.w - 3, row.rect.h};
  label.takeRight(
      canvas.text(label, gaugeValueText(row.gauge, now), {Font::SmallBold, color::kText, Align::Right}), 3);
  canvas.text(label, style.name, kNotePen);
  canvas.tip(label, say("timeline.counter_tip", "{}: the value at the cursor. The lane's top is {}.",
                        style.name, gaugeValueText(row.gauge, top)));
  canvas.line({plot_.x, row.rect.bottom()}, {plot_.right(), row.rect.bottom()}, color::kLine);

  const auto heightFor = [&](std::int64_t value) {
    return std::ceil(row.rect.h * static_cast<float>(std::min(value, top)) / static_cast<float>(top));
  };
  // Solid up to the least value in a column, and faint from there to the greatest.
  const auto flush = [&](Period range, float low, float high) {
    const Rect rect = across(range, row.rect);
    if (high > low)
      canvas.box({rect.x, rect.bottom() - high, rect.w, high - low}, withAlpha(fillOf(style.tone), 0x80));
    if (low > 0) canvas.box({rect.x, rect.bottom() - low, rect.w, low}, withAlpha(fillOf(style.tone), 0xd0));
  };
  Time from = view_.from;
  float low = 0, high = 0;
  for (Time at = view_.from - view_.from % grain(); at < view_.to; at += grain()) {
    const Counter::Range range = counter.between(at, at + grain() - 1);
    if (heightFor(range.low) == low && heightFor(range.high) == high) continue;
    flush({from, at}, low, high);
    from = at;
    low = heightFor(range.low);
    high = heightFor(range.high);
  }
  flush({from, view_.to}, low, high);
}

}  // namespace gmpsim::ui
