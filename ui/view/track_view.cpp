#include "ui/view/track_view.hpp"

#include <fmt/core.h>

#include <cmath>

#include "report/message.hpp"
#include "report/poller_words.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/time_axis.hpp"

namespace gmpsim::ui {
namespace {

Color trackFillOf(Tone tone) { return tone == Tone::Idle ? withAlpha(fillOf(tone), 0x90) : fillOf(tone); }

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
    const Color fill = trackFillOf(static_cast<Tone>(tone));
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

void drawSpan(Canvas& canvas, Rect rect, Tone tone, const std::function<std::string()>& label) {
  constexpr float kNarrowestWithGap = 6, kNarrowestLabel = 22;
  rect.w = std::max(rect.w - (rect.w > kNarrowestWithGap ? 1.F : 0.F), 1.F);
  canvas.box(rect, trackFillOf(tone));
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

void drawTrack(Canvas& canvas, Rect row, const Track& track, Period view,
               const std::function<std::string(const Track::Span&)>& label) {
  // One hatching runs on over the narrow spans between two folds.
  constexpr float kNarrowestHatched = 12, kNarrowestBreak = 4;
  std::array<std::size_t, kTones> layers{};
  std::optional<Rect> fold;
  const auto endFold = [&] {
    if (fold && fold->w >= kNarrowestHatched) canvas.hatch(*fold, withAlpha(color::kPanel, 0x48));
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
    if (rect.w >= kNarrowestBreak) endFold();
    if (span.tone != Tone::None) drawSpan(canvas, rect, span.tone, [&] { return label(span); });
  }
  endFold();
}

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

}  // namespace gmpsim::ui
