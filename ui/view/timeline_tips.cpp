// What is at a point of the timeline: its tip, and what a click there does.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

std::string timesText(const ToneTimes& times) {
  std::string text;
  for (std::size_t tone = 1; tone < kTones; ++tone) {
    if (times[tone] > 0)
      text += fmt::format("\n{}: {}", toneName(static_cast<Tone>(tone)), formatDuration(times[tone]));
  }
  return text;
}

}  // namespace

std::string Timeline::gaugeValueText(Gauge gauge, std::int64_t value) {
  return gauge == Gauge::Heap ? formatBytes(value) : formatCount(value);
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
    const std::int64_t value = run_.lanes().counter(row->gauge).at(time);
    hit.tip = say("timeline.value_at", "{} at {}", gaugeValueText(row->gauge, value), formatInstant(time));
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
