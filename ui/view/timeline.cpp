// Draws the timeline.
#include "ui/view/timeline.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kNarrowestLabel = 22;

struct CounterStyle {
  std::string name;
  Tone tone;
};

CounterStyle counterStyle(Gauge count) {
  switch (count) {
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

// A span, with as much of its label as fits.
void drawSpan(Canvas& canvas, Rect rect, Tone tone, const std::function<std::string()>& label) {
  rect.w = std::max(rect.w - (rect.w > 6 ? 1.F : 0.F), 1.F);
  canvas.box(rect, tone == Tone::Idle ? withAlpha(fillOf(tone), 0x90) : fillOf(tone));
  if (rect.w < kNarrowestLabel) return;
  const Rect room = rect.inset(3, 0);
  std::string text = label();
  while (!text.empty() && canvas.width(text, Font::Small) > room.w) {
    const std::size_t cut = text.find_last_of(", ");
    text.erase(cut == std::string::npos ? 0 : cut);
  }
  if (text.ends_with(',')) text.pop_back();
  canvas.text(room, text, {Font::Small, tone == Tone::Idle ? color::kMuted : styleOf(tone).label});
}

// Short spans, as a stack of each state's share of the time.
// A box that continues one of the fold before widens that, which `latest` has the index of for each tone.
void drawFold(Canvas& canvas, Rect rect, const Piece& piece, std::array<std::size_t, kTones>& latest) {
  Duration sum = 0;
  float top = rect.bottom();
  for (std::size_t tone = 1; tone < kTones; ++tone) {
    if (piece.times[tone] == 0) continue;
    sum += piece.times[tone];
    const float next =
        rect.bottom() -
        std::ceil(rect.h * static_cast<float>(sum) / static_cast<float>(piece.range.length()) - 0.01F);
    const Color fill =
        withAlpha(styleOf(static_cast<Tone>(tone)).fill, static_cast<Tone>(tone) == Tone::Idle ? 0x90 : 0xff);
    const Rect layer{rect.x, next, std::max(rect.w, 1.F), top - next};
    top = next;
    if (layer.h <= 0) continue;
    Rect* before = latest[tone] == 0 ? nullptr : &canvas.shapes[latest[tone]].rect;
    if (before != nullptr && before->y == layer.y && before->h == layer.h &&
        layer.x - before->right() < 0.1F) {
      before->w = layer.right() - before->x;
    } else {
      latest[tone] = canvas.shapes.size();
      canvas.box(layer, fill);
    }
  }
}

// The segments in view. Those that end within a grain of each other go as one, that which is in force in the
// middle of them; and neighbours that look alike are joined.
std::vector<Segment> visiblePath(const std::vector<Segment>& path, Period view, Duration grain) {
  const auto endingAfter = [&path](Time time) {
    return std::partition_point(path.begin(), path.end(), [time](const Segment& s) { return s.to <= time; });
  };
  std::vector<Segment> shown;
  for (auto first = endingAfter(view.from); first < path.end() && first->from < view.to;) {
    const auto next = std::max(endingAfter(first->from + grain), first + 1);
    const Time end = std::prev(next)->to;
    Segment segment = *std::clamp(endingAfter(std::midpoint(first->from, end)), first, next - 1);
    segment.from = first->from;
    segment.to = end;
    const auto look = [](const Segment& s) { return std::tuple(s.cause, s.doing, s.g, s.p); };
    if (shown.empty() || look(shown.back()) != look(segment)) shown.push_back(segment);
    shown.back().to = end;
    first = next;
  }
  return shown;
}

}  // namespace

void Timeline::draw(Canvas& canvas) const {
  if (heading_.h > 0) drawHeading(canvas);
  drawTicks(canvas, ruler_, plot_.bottom(), view_);
  for (const Row& row : shown_) row.lane != nullptr ? drawLane(canvas, row) : drawCounter(canvas, row);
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
    name(row.lane != nullptr ? "lane." + refText(row.lane->ref) : "counter." + nameOf(row.count), row.rect);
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

void drawTicks(Canvas& canvas, Rect ruler, float bottom, Period view) {
  const auto stepFor = [&](float pixels) { return roundStep(view.part(pixels / std::max(ruler.w, 1.F))); };
  const Duration step =
      stepFor(std::max(canvas.width(tickText(view.to, stepFor(70)), Font::Small) + 20, 70.F));
  for (Time tick = (view.from + step - 1) / step * step; tick <= view.to; tick += step) {
    const float x = rectAcross({tick, tick}, ruler, view).x;
    canvas.line({x, ruler.y + 3}, {x, bottom}, color::kControl);
    const std::string text = tickText(tick, step);
    const Rect room{x + 4, ruler.y, ruler.right() - x - 4, heightOf(Font::Small)};
    if (canvas.width(text, Font::Small) <= room.w) canvas.text(room, text, kNotePen);
  }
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

void drawTrack(Canvas& canvas, Rect row, const Track& track, Period view,
               const std::function<std::string(const Track::Span&)>& label) {
  std::array<std::size_t, kTones> layers{};
  std::optional<Rect> fold;
  const auto endFold = [&] {
    if (fold && fold->w >= 12) canvas.hatch(*fold, withAlpha(color::kPanel, 0x48));
    fold.reset();
  };
  for (const Piece& piece : piecesOf(track, view, grainOf(view, row.w))) {
    const Rect rect = rectAcross(piece.range, row, view);
    if (rect.w <= 0) continue;
    const Track::Span& span = track[piece.first];
    if (piece.count > 1) {
      drawFold(canvas, rect, piece, layers);
      if (!fold) fold = rect;
      fold->w = rect.right() - fold->x;
      continue;
    }
    if (rect.w >= 4) endFold();
    if (span.tone != Tone::None) drawSpan(canvas, rect, span.tone, [&] { return label(span); });
  }
  endFold();
}

void Timeline::drawCounter(Canvas& canvas, const Row& row) const {
  const Counter& counter = run_.lanes().counter(row.count);
  const CounterStyle style = counterStyle(row.count);
  const std::int64_t top = row.top.value_or(counter.peak());
  const auto shown = [&row](std::int64_t value) {
    return row.count == Gauge::Heap ? formatBytes(value) : formatCount(value);
  };
  Rect label{labels_.x + 3, row.rect.y, labels_.w - 3, row.rect.h};
  label.takeRight(canvas.text(label, shown(static_cast<std::int64_t>(valueOf(row.count, player_.state()))),
                              {Font::SmallBold, color::kText, Align::Right}),
                  3);
  canvas.text(label, style.name, kNotePen);
  canvas.tip(label, say("timeline.counter_tip", "{}: the value at the cursor. The lane's top is {}.",
                        style.name, shown(top)));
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

// From whoever made a goroutine runnable to where it then ran. With many in view, only the selected one's.
void Timeline::drawWakes(Canvas& canvas) const {
  constexpr std::size_t kMostEvents = 20'000, kMostArrows = 24, kMostBright = 6;
  const std::size_t first = run_.events().countAt(view_.from - 1), last = run_.events().countAt(view_.to);
  if (last - first > kMostEvents) return;
  std::vector<std::size_t> wakes;
  for (std::size_t index = first; index < last; ++index) {
    const Event& event = run_.events()[index];
    if (event.is<ev::GReady>() || event.is<ev::GCreate>()) wakes.push_back(index);
  }
  const auto unselected = [this](std::size_t index) {
    return Ref::g(run_.events()[index].g) != player_.selection();
  };
  if (wakes.size() > kMostArrows) std::erase_if(wakes, unselected);
  if (wakes.size() > kMostArrows) return;
  for (const std::size_t index : wakes) {
    const Event& wake = run_.events()[index];
    const Lane* lane = run_.lanes().find(Ref::g(wake.g));
    const std::size_t next = lane == nullptr ? 0 : lane->track.countUpToEvent(index);
    if (lane == nullptr || next >= lane->track.size() || lane->track[next].start > view_.to) continue;
    const Event& run = run_.events()[lane->track[next].event];
    std::optional<Rect> from = rectOf(Ref::p(wake.p)), to = rectOf(Ref::p(run.p));
    if (!from) from = rectOf(Ref::m(wake.m));
    if (!to || wake.p == run.p) to = rectOf(lane->ref);
    if (!from || !to) continue;
    // With several in view, the selected goroutine's stand out.
    const bool faint = wakes.size() > kMostBright && unselected(index);
    canvas.arrowBehindWords({xAt(wake.t), from->center().y}, {xAt(run.t), to->center().y},
                            withAlpha(color::kWhite, faint ? 0x90 : 0xe0), faint ? 1.F : 1.3F);
  }
}

// The picked request: its causes in a row of their own, and an outline round each lane while it is there.
void Timeline::drawPath(Canvas& canvas) const {
  constexpr float kNarrowestBreak = 6;  // outlines that come closer than this are joined
  if (split_ == nullptr) return;
  canvas.text({labels_.x, path_.y, labels_.w, path_.h},
              say("timeline.picked", "picked: {}", formatDuration(split_->sample.latency)),
              {Font::SmallBold, color::kText});
  std::map<Ref, std::vector<Rect>> visits;
  for (const Segment& segment : visiblePath(split_->path, view_, grain())) {
    const Rect rect = across({segment.from, segment.to}, path_.inset(0, 1));
    const bool inferred = isInferred(run_, segment);
    drawSpan(canvas, rect, toneOf(segment.cause), [&] {
      return inferred ? say("timeline.inferred", "{}, inferred", wordsOf(segment.cause))
                      : wordsOf(segment.cause);
    });
    if (inferred) canvas.hatch(rect, withAlpha(color::kPanel, 0x38));
    const bool onP =
        segment.doing == Cause::Running || segment.doing == Cause::Syscall || segment.doing == Cause::Assist;
    for (const Ref ref : {Ref::g(segment.g), onP ? Ref::p(segment.p) : Ref{}}) {
      const std::optional<Rect> row = rectOf(ref);
      if (!row) continue;
      std::vector<Rect>& outlines = visits[ref];
      if (outlines.empty() || rect.x - outlines.back().right() >= kNarrowestBreak)
        outlines.push_back({rect.x, row->y, 0, row->h});
      outlines.back().w = std::max(rect.right() - outlines.back().x, 2.F);
    }
  }
  for (const auto& visit : visits) {
    for (const Rect& outline : visit.second) canvas.outline(outline, color::kWhite, 0, 1.5F);
  }
}

// Only the ruler is tinted. A range often fills the view, and the colours of the lanes are what is read
// there.
void Timeline::drawRange(Canvas& canvas) const {
  if (!player_.range) return;
  canvas.box(across(*player_.range, ruler_), withAlpha(color::kAccent, 0x48));
  for (const Time end : {player_.range->from, player_.range->to}) {
    if (view_.contains(end))
      canvas.line({xAt(end), ruler_.y}, {xAt(end), plot_.bottom()}, color::kAccent, 1.5F);
  }
}

void Timeline::drawCursor(Canvas& canvas) const {
  if (view_.contains(player_.time()))
    drawCursorAt(canvas, xAt(player_.time()), ruler_.bottom(), plot_.bottom());
}

void drawCursorAt(Canvas& canvas, float x, float top, float bottom) {
  canvas.line({x, top - 2}, {x, bottom}, withAlpha(color::kBlack, 0xa0), 3.5F);
  canvas.line({x, top - 2}, {x, bottom}, color::kWhite, 1.5F);
  canvas.arrow({x, top - 6}, {x, top + 2}, color::kWhite, 2);
}

}  // namespace gmpsim::ui
