// Where the rows of the timeline lie, what is at a point, and how spans fold.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/poller_words.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

// Of a row of a scene. A counter shows its value by its height, so it gets more.
float scenePitch(const Lane* lane) { return lane != nullptr ? 36 : 72; }

constexpr float kFoldBelow = 3;
constexpr std::size_t kLongSection = 12;  // rows: such a section goes last, not to bury the others

std::string timesText(const ToneTimes& times) {
  std::string text;
  for (std::size_t tone = 1; tone < kTones; ++tone) {
    if (times[tone] > 0)
      text += fmt::format("\n{}: {}", toneName(static_cast<Tone>(tone)), formatDuration(times[tone]));
  }
  return text;
}

}  // namespace

std::vector<Piece> piecesOf(const Track& track, Period view, Duration grain) {
  std::vector<Piece> pieces;
  if (track.size() == 0) return pieces;
  // Folds lie on a grid in time, so that they keep their look while the view pans.
  Time at = std::max(view.from - view.from % grain, track[0].start);
  std::size_t count = track.countUpTo(at);
  ToneTimes before{};  // at the end of the latest fold
  while (at < view.to) {
    const Time gridEnd = at - at % grain + grain, spanEnd = track.endOf(count - 1);
    if (spanEnd >= gridEnd || spanEnd - track[count - 1].start >= grain) {
      pieces.push_back({{at, std::min(spanEnd, view.to)}, count - 1});
      at = spanEnd;
      count = track.countUpTo(at, count);
      continue;
    }
    // A fold stops short of a span that is wide enough to be drawn itself.
    const std::size_t last = track.countUpTo(gridEnd - 1, count) - 1;
    const bool wide = track.endOf(last) - track[last].start >= grain;
    const Time end = wide ? track[last].start : gridEnd;
    const std::size_t after = track.countUpTo(end, count);
    Piece piece{{at, end}, count - 1, last - count + (wide ? 1 : 2)};
    if (pieces.empty() || pieces.back().count == 1) before = track.timesBefore(at, count);
    const ToneTimes total = track.timesBefore(end, after);
    for (std::size_t tone = 0; tone < kTones; ++tone) piece.times[tone] = total[tone] - before[tone];
    pieces.push_back(piece);
    before = total;
    at = end;
    count = after;
  }
  return pieces;
}

Duration roundStep(Duration least) {
  for (Duration power = 1;; power *= 10) {
    for (const Duration factor : {1, 2, 5}) {
      if (factor * power >= least) return factor * power;
    }
  }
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

void Timeline::layBands(Rect area) {
  labels_ = area.takeLeft(std::max(116.F, area.w / (run_.fromGo() ? 5.F : 8.F)), 4);
  plot_ = area;
  ruler_ = area.takeTop(kRulerHeight);
  const Lanes& lanes = run_.lanes();
  band_ = area.takeTop(lanes.marking.size() + lanes.stops.size() > 0 ? kLanePitch : 0);
  gcLimits_ = area.takeTop(lanes.gcLimits.size() > 0 ? kLanePitch : 0);
  quota_ = area.takeTop(lanes.throttles.size() > 0 ? kLanePitch : 0);
  path_ = area.takeTop(split_ != nullptr ? kLanePitch : 0);
  lanes_ = area;
}

std::vector<Timeline::Row> Timeline::rowsNamed(const Run& run, const std::vector<std::string>& names) {
  constexpr std::size_t kMostProcs = 8;
  std::vector<Row> rows;
  for (const std::string& name : names) {
    if (const Lane* lane = run.lanes().find(parseRef(name))) rows.push_back({lane});
    if (const std::optional<Gauge> gauge = gaugeNamed(name)) rows.push_back({nullptr, *gauge});
  }
  const std::vector<Lane>& procs = run.lanes().of(Section::Ps);
  for (std::size_t p = 0; names.empty() && p < std::min(procs.size(), kMostProcs); ++p)
    rows.push_back({&procs[p]});
  return rows;
}

float Timeline::heightFor(const Run& run, const std::vector<std::string>& rows) {
  const Lanes& lanes = run.lanes();
  const std::array bands{lanes.marking.size() + lanes.stops.size() > 0, lanes.gcLimits.size() > 0,
                         lanes.throttles.size() > 0};
  float height = kRulerHeight + kLanePitch * static_cast<float>(std::count(bands.begin(), bands.end(), true));
  for (const Row& row : rowsNamed(run, rows)) height += scenePitch(row.lane);
  return height;
}

void Timeline::shareScalesWith(const Run& other) {
  for (Row& row : shown_)
    row.top =
        std::max(row.top.value_or(1), other.lanes().counter(row.count).between(view_.from, view_.to).high);
}

Timeline::Timeline(const Player& player, Rect area, const std::vector<std::string>& rows)
    : player_(player), run_(player.run()), view_(player.view()), shown_(rowsNamed(run_, rows)) {
  layBands(area);
  constexpr float kLeastPitch = pitchOf(Font::Small);
  const auto fitting = static_cast<std::size_t>(lanes_.h / kLeastPitch);
  shown_.resize(std::min(shown_.size(), fitting));
  // Each row has its least height, and the same share of what more it would like.
  float wanted = 0;
  for (const Row& row : shown_) wanted += scenePitch(row.lane) - kLeastPitch;
  const float spare = lanes_.h - kLeastPitch * static_cast<float>(shown_.size());
  Rect room = lanes_;
  for (Row& row : shown_) {
    const float more = (scenePitch(row.lane) - kLeastPitch) * std::min(spare / wanted, 1.F);
    row.rect = room.takeTop(kLeastPitch + std::floor(more)).inset(0, 1);
  }
}

Timeline::Timeline(const Session& session, Rect area, std::size_t scroll)
    : focus_(session.view().focus()),
      split_(session.view().split()),
      hidden_(session.view().hiddenSections),
      player_(*session.player()),
      run_(player_.run()),
      view_(player_.view()) {
  heading_ = area.takeTop(22, 2);
  bar_ = area.takeRight(6, 4);
  layBands(area);
  area = lanes_;
  bar_ = {bar_.x, area.y, bar_.w, area.h};

  const Lanes& lanes = run_.lanes();
  for (std::size_t count = 0; count < kGauges; ++count) {
    if (lanes.counter(static_cast<Gauge>(count)).peak() > 0) counts_.push_back(static_cast<Gauge>(count));
  }
  sections_ = {Section::Ps, Section::Gs, Section::Fds, Section::Ms, Section::Counters};
  if (rowsIn(Section::Ps) > kLongSection)
    std::rotate(sections_.begin(), sections_.end() - 1, sections_.end());
  std::stable_partition(sections_.begin() + 1, sections_.end(),
                        [this](Section s) { return rowsIn(s) <= kLongSection; });
  // What a Go engineer came for is the goroutines, so no threads lie above them.
  if (run_.fromGo()) sections_ = {Section::Ps, Section::Counters, Section::Gs, Section::Ms};
  if (run_.fromGo() && rowsIn(Section::Ps) > kLongSection)
    sections_ = {Section::Counters, Section::Gs, Section::Ps, Section::Ms};
  if (session.view().focus() != nullptr)
    sections_ = {Section::Gs, Section::Ps, Section::Counters, Section::Ms};
  std::erase_if(sections_,
                [&](Section s) { return session.view().hiddenSections[static_cast<std::size_t>(s)]; });
  for (const Section section : sections_) rows_ += rowsIn(section);

  // A few rows spread out over the room that there is.
  const float pitch = std::clamp(std::floor(area.h / static_cast<float>(rows_ + 1)), kLanePitch, 30.F);
  const auto lay = [&] {
    shown_.clear();
    visible_ = static_cast<std::size_t>(area.h / pitch);
    scroll_ = std::min(scroll, mostScroll());
    Rect room = area;
    for (std::size_t index = scroll_; index < std::min(rows_, scroll_ + visible_); ++index) {
      shown_.push_back(rowAt(index));
      shown_.back().rect = room.takeTop(pitch).inset(0, 1);
    }
  };
  lay();
  // The selected lane stays in sight, pinned above the others.
  const Lane* selected = lanes.find(player_.selection());
  if (selected == nullptr || rectOf(selected->ref)) return;
  const Rect pinned = area.takeTop(kLanePitch).inset(0, 1);
  lay();
  shown_.push_back({selected, {}, pinned});
}

std::size_t Timeline::rowsIn(Section section) const {
  if (focus_ != nullptr && section == Section::Gs) return focus_->lanes.size();
  return section == Section::Counters ? counts_.size() : run_.lanes().of(section).size();
}

Timeline::Row Timeline::rowAt(std::size_t index) const {
  auto section = sections_.begin();
  for (; index >= rowsIn(*section); ++section) index -= rowsIn(*section);
  if (focus_ != nullptr && *section == Section::Gs) return {focus_->lanes[index]};
  if (run_.fromGo() && *section == Section::Gs) return {run_.lanes().gsByInterest()[index]};
  return *section == Section::Counters ? Row{nullptr, counts_[index]}
                                       : Row{&run_.lanes().of(*section)[index]};
}

std::optional<Rect> Timeline::rectOf(Ref ref) const {
  for (const Row& row : shown_) {
    if (row.lane != nullptr && row.lane->ref == ref) return row.rect;
  }
  return std::nullopt;
}

float Timeline::xAt(Time time) const { return across({time, time}, plot_).x; }

Time Timeline::timeAt(float x) const { return view_.timeAt(std::clamp((x - plot_.x) / plot_.w, 0.F, 1.F)); }

Rect rectAcross(Period range, Rect row, Period view) {
  const auto xOf = [&](Time time) {
    return row.x + row.w * static_cast<float>(view.shareAt(std::clamp(time, view.from, view.to)));
  };
  return {xOf(range.from), row.y, xOf(range.to) - xOf(range.from), row.h};
}

Rect Timeline::across(Period range, Rect row) const {
  return rectAcross(range, {plot_.x, row.y, plot_.w, row.h}, view_);
}

Duration grainOf(Period view, float width) {
  return std::max<Duration>(view.part(kFoldBelow / std::max(width, 1.F)), 1);
}

Duration Timeline::grain() const { return grainOf(view_, plot_.w); }

std::string spanLabel(const Run& run, Ref lane, const Track::Span& span) {
  const Event& began = run.events()[span.event];
  const Tone tone = span.tone;
  std::string name = toneName(tone);
  if (lane.is(Ref::Type::Fd)) {
    if (tone == Tone::Network) return say("timeline.g_parked", "G{} parked", span.g);
    if (tone == Tone::Unpolled) return name;
    if (tone == Tone::Runnable) return wordText(Word::Ready, kNoG);
    return wordText(tone == Tone::Idle ? Word::Nil : Word::Wait, kNoG);
  }
  if (span.g != kNoG) {
    const std::string title = run.title(Ref::g(span.g));
    return tone == Tone::Running || (tone == Tone::Gc && title.ends_with("GC worker"))
               ? title
               : say("timeline.g_doing", "{}, {}", title, name);
  }
  if (began.is<ev::GPark>() && lane.is(Ref::Type::G)) {
    const auto park = began.as<ev::GPark>();
    return waitText(park.reason) + (park.fd != kNoFd ? fmt::format(" fd{}", park.fd) : "") +
           (park.name != 0 ? " " + run.name(park.name) : "");
  }
  if (lane.is(Ref::Type::G) && tone == Tone::Idle)
    return say("timeline.waiting_before", "waiting, since before the trace");
  if (lane.is(Ref::Type::G) && tone == Tone::Running && began.p != kNoP)
    return say("timeline.running_on", "running on P{}", began.p);
  if (lane.is(Ref::Type::M) && tone == Tone::Idle)
    return run.lanes().find(lane)->sysmon ? say("timeline.watching", "watching")
                                          : say("state.parked", "parked");
  return tone == Tone::Network ? std::string(shortPollerCall(run.header().policy.poller)) : name;
}

std::string Timeline::describe(const Lane& lane, const Piece& piece) const {
  const std::string title = run_.title(lane.ref);
  if (piece.count > 1)
    return say("timeline.short_spans", "{}: {} short spans", title,
               formatCount(static_cast<std::int64_t>(piece.count))) +
           timesText(piece.times);
  const Track::Span& span = lane.track[piece.first];
  if (span.tone == Tone::None) return "";
  const Duration length = std::min(lane.track.endOf(piece.first), run_.end()) - span.start;
  return say("timeline.span_tip", "{}: {}\n{}, from {}", title,
             markedIfInferred(spanLabel(run_, lane.ref, span), run_.events()[span.event].inferred()),
             formatDuration(length), formatInstant(span.start));
}

std::string Timeline::bandText(Tone tone) {
  if (tone == Tone::Gc) return say("band.marking", "GC marking");
  if (tone == Tone::Sync) return say("band.memory_limit", "at the memory limit");
  if (tone == Tone::Syscall) return say("band.limiter", "CPU limiter on");
  if (tone == Tone::OffCpu) return say("band.throttled", "throttled");
  return tone == Tone::Stopped ? say("band.stopped", "stopped") : say("band.stopping", "stopping");
}

// A line for each span within a grain of `time`, as a stop is mostly drawn wider than it is.
std::string Timeline::describeBand(const Track& band, Time time) const {
  constexpr std::size_t kMostSpans = 8;
  std::string text;
  const std::size_t first = std::max<std::size_t>(band.countUpTo(time - grain()), 1) - 1;
  for (std::size_t i = first; i < std::min(band.countUpTo(time + grain()), first + kMostSpans); ++i) {
    if (band[i].tone == Tone::None) continue;
    text += say("band.tip", "{}: {}, from {}\n", bandText(band[i].tone),
                formatDuration(std::min(band.endOf(i), run_.end()) - band[i].start),
                formatInstant(band[i].start));
  }
  return text;
}

Hit Timeline::probe(Position at) const {
  const Time time = timeAt(at.x);
  Hit hit{plot_, Action::with(Action::Type::SeekTime, time), ""};
  if (band_.contains(at))
    hit.tip = describeBand(run_.lanes().marking, time) + describeBand(run_.lanes().stops, time);
  if (gcLimits_.contains(at)) hit.tip = describeBand(run_.lanes().gcLimits, time);
  if (quota_.contains(at)) hit.tip = describeBand(run_.lanes().throttles, time);
  if (split_ != nullptr && path_.contains(at)) {
    if (const std::optional<std::size_t> index = split_->segmentAt(time)) {
      const Segment& segment = split_->path[*index];
      if (segment.g != kNoG) hit.action.ref = Ref::g(segment.g);
      hit.tip = fmt::format("{}: {}\n{}", markedIfInferred(wordsOf(segment.cause), isInferred(run_, segment)),
                            formatDuration(segment.to - segment.from), meaningOf(segment.cause));
    }
  }
  const auto row = std::find_if(shown_.begin(), shown_.end(),
                                [at](const Row& r) { return r.rect.inset(0, -1).contains(at); });
  if (row == shown_.end()) return hit;
  if (row->lane == nullptr) {
    const std::int64_t value = run_.lanes().counter(row->count).at(time);
    hit.tip = say("timeline.value_at", "{} at {}",
                  row->count == Gauge::Heap ? formatBytes(value) : formatCount(value), formatInstant(time));
    return hit;
  }
  hit.action.ref = row->lane->ref;
  for (const Piece& piece : piecesOf(row->lane->track, {time, time + 1}, grain())) {
    if (piece.range.contains(time)) hit.tip = describe(*row->lane, piece);
  }
  if (player_.range && player_.range->contains(time)) {
    hit.tip += "\n\n" + say("timeline.in_range", "In the selected range:") +
               timesText(row->lane->track.timesBetween(player_.range->from, player_.range->to));
  }
  return hit;
}

}  // namespace gmpsim::ui
