// The strips of the side-by-side scene: some lanes of each run's timeline, under one ruler and one cursor.
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/view/side_parts.hpp"
#include "ui/view/time_axis.hpp"
#include "ui/view/track_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kStripRuler = 20, kStripGap = 4;
constexpr float kThinnestLane = 1.5F, kNamedLane = 14, kTallestLane = 22;
constexpr std::size_t kMostStripLanes = 128;

// sysmon is left out, since it does the same in every run. Go does not record what a thread without a P does.
std::vector<const Lane*> workerLanesOf(const Run& run) {
  std::vector<const Lane*> lanes;
  for (const Lane& lane : run.lanes().of(run.fromGo() ? Section::Ps : Section::Ms)) {
    if (!lane.sysmon) lanes.push_back(&lane);
    if (lanes.size() > kMostStripLanes) break;
  }
  return lanes;
}

// The lanes of each run. The program's goroutines join the threads if no more than `room` lanes come of it.
std::vector<std::vector<const Lane*>> stripLanesOf(std::span<const SideRun> runs, std::size_t room) {
  std::vector<std::vector<const Lane*>> workers, all;
  std::size_t count = 0;
  for (const SideRun& run : runs) {
    workers.push_back(workerLanesOf(run.player->run()));
    all.push_back(workers.back());
    for (const Lane* lane : run.player->run().lanes().gsByInterest()) {
      if (lane->ofRuntime || all.back().size() > room) break;
      all.back().push_back(lane);
    }
    count += all.back().size();
  }
  return count <= room ? all : workers;
}

// A view of the whole of the first run stands for the whole of them all.
Period sharedView(std::span<const SideRun> runs) {
  const Player& first = *runs.front().player;
  Period view = first.view();
  if (view.length() < first.run().period().length()) return view;
  for (const SideRun& run : runs) {
    view.from = std::min(view.from, run.player->run().period().from);
    view.to = std::max(view.to, run.player->run().end());
  }
  return view;
}

void drawStrip(Canvas& canvas, Rect names, Rect plot, Period view, const Run& run,
               const std::vector<const Lane*>& lanes) {
  const std::size_t shown =
      std::min({lanes.size(), kMostStripLanes, static_cast<std::size_t>(plot.h / kThinnestLane)});
  if (shown == 0) return;
  const float pitch = std::min(plot.h / static_cast<float>(shown), kTallestLane);
  const Period lived{view.from, std::min(view.to, run.end())};
  plot.w *= static_cast<float>(std::max(view.shareAt(lived.to), 0.0));
  for (std::size_t index = 0; index < shown; ++index) {
    const Lane& lane = *lanes[index];
    Rect row = plot.takeTop(pitch);
    if (pitch >= 4) row.h -= 1;
    if (pitch >= kNamedLane)
      canvas.text({names.x, row.y, names.w, row.h}, refText(lane.ref),
                  {Font::Small, color::kMuted, Align::Right});
    if (lived.length() <= 0) continue;
    drawTrack(canvas, row, lane.track, lived, [&](const Track::Span& span) {
      return pitch >= kNamedLane ? spanLabel(run, lane.ref, span) : std::string();
    });
  }
  if (shown < lanes.size()) {
    canvas.text(names, "…", {Font::Small, color::kMuted, Align::Right});
    canvas.tip(names, say("beside.strip.some", "Only the first {} lanes fit.", shown));
  } else {
    canvas.tip(names, run.fromGo() ? say("beside.strip.ps", "Each P has a lane.")
                                   : say("beside.strip.threads", "Each thread but sysmon has a lane."));
  }
}

}  // namespace

float sideStripsHeight(std::span<const SideRun> runs) {
  float height = kStripRuler;
  for (const std::vector<const Lane*>& lanes : stripLanesOf(runs, kMostStripLanes))
    height += kStripGap + kTallestLane * static_cast<float>(lanes.size());
  return height;
}

void drawSideStrips(Canvas& canvas, Rect area, std::span<const SideRun> runs) {
  constexpr float kLaneNames = 30, kSeekWidth = 4;
  canvas.anchor("strips", area);
  const Rect whole = area;
  float widest = 0;
  Time now = 0;
  for (const SideRun& run : runs) {
    widest = std::max(widest, canvas.width(run.title, Font::SmallBold));
    now = std::max(now, run.player->time());
  }
  const float clock = canvas.widthWithAnyDigits(formatInstant(sharedView(runs).to), Font::Bold) - kLaneNames;
  const Rect titles = area.takeLeft(std::min(std::ceil(std::max(widest, clock)), area.w / 3), 4);
  const Rect names = area.takeLeft(kLaneNames, 4);
  const Rect plot = area;
  const Period view = sharedView(runs);
  const Rect ruler = area.takeTop(kStripRuler);
  drawTicks(canvas, ruler, plot.bottom(), view);
  canvas.text({titles.x, ruler.y, names.right() - titles.x, ruler.h}, formatInstant(now),
              {Font::Bold, color::kText});

  const auto count = static_cast<float>(runs.size());
  const float room = area.h - kStripGap * count;
  const auto lanes = stripLanesOf(runs, static_cast<std::size_t>(room / kNamedLane));
  std::size_t total = 0;
  for (const auto& some : lanes) total += some.size();
  // Each strip has the height of its title, and the rest is shared out so that lanes are about alike.
  const float least = std::min(kNamedLane, room / count);
  const float spare = (room - least * count) / std::max(static_cast<float>(total) - count, 1.F);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const float further = std::max(static_cast<float>(lanes[index].size()) - 1, 0.F);
    const float even = room / static_cast<float>(std::max<std::size_t>(total, 1));
    const float height =
        even >= least ? even * static_cast<float>(lanes[index].size()) : least + spare * further;
    canvas.line({whole.x, area.y + 1}, {whole.right(), area.y + 1}, color::kLine);
    area.takeTop(kStripGap);
    const Rect strip = area.takeTop(height);
    canvas.text({titles.x, strip.y - 1, titles.w, strip.h}, runs[index].title,
                {Font::SmallBold, color::kText});
    drawStrip(canvas, {names.x, strip.y, names.w, strip.h}, strip, view, runs[index].player->run(),
              lanes[index]);
    canvas.anchor("strip." + std::to_string(index + 1), {whole.x, strip.y, whole.w, strip.h});
  }

  for (Rect rest = plot; rest.w > 0;) {
    const Rect slice = rest.takeLeft(kSeekWidth);
    const Time time = view.timeAt((slice.center().x - plot.x) / plot.w);
    canvas.hit(slice, Action::with(Action::Type::SeekTime, time), formatInstant(time));
  }
  if (view.contains(now))
    drawCursorAt(canvas, plot.x + plot.w * static_cast<float>(view.shareAt(now)), ruler.bottom(),
                 plot.bottom());
}

}  // namespace gmpsim::ui
