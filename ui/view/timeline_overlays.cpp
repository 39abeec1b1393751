// What is drawn over the timeline's lanes: wake-ups, the picked path, the selected range and the cursor.
#include <map>
#include <numeric>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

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

}  // namespace gmpsim::ui
