// The machine view's layout, its tokens, and the row of things that belong to no P.
#include "ui/view/machine.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/base/text.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kPollerCard = 98;
constexpr float kRoomyProcRow = 34, kTallestProcs = 420;

bool hasPoller(const Run& run) {
  return !run.lanes().of(Section::Fds).empty() || run.lanes().has(Kind::Timer);
}

float pollerHeight(const Run& run) {
  if (!hasPoller(run)) return 0;
  return run.lanes().of(Section::Fds).empty() ? MachineView::kCard : kPollerCard;
}

float waitsHeight(const Run& run) {
  if (run.fromGo()) return 2 * MachineView::kCard + MachineView::kGap;
  const Lanes& lanes = run.lanes();
  return lanes.hasSyncWaits || lanes.has(Kind::Chan) || lanes.has(Kind::Mutex) || lanes.has(Kind::Heap)
             ? MachineView::kCard
             : 0;
}

float withGap(float height) { return height > 0 ? height + MachineView::kGap : 0; }

float procsHeight(const Run& run) {
  const auto procs = static_cast<float>(run.lanes().of(Section::Ps).size());
  return MachineView::kCaption + 6 + std::min(std::max(procs, 1.F) * kRoomyProcRow, kTallestProcs) +
         (run.fromGo() ? 0 : MachineView::kTransitRow);
}

}  // namespace

float machineHeightFor(const Run& run) {
  return withGap(MachineView::kCard) + procsHeight(run) + withGap(waitsHeight(run)) +
         withGap(pollerHeight(run));
}

void viewMachine(Canvas& canvas, Rect area, const Session& session) {
  MachineView(canvas, *session.player()).draw(area);
}

MachineView::MachineView(Canvas& canvas, const Player& player)
    : canvas_(canvas), player_(player), run_(player.run()), state_(player.state()) {
  const std::vector<Lane>& gs = run_.lanes().of(Section::Gs);
  const std::string widest(std::to_string(gs.empty() ? 0 : gs.back().ref.id).size(), '0');
  gWidth_ = std::max(34.F, std::ceil(canvas_.width("G" + widest, Font::SmallBold)) + 10);
}

void MachineView::draw(Rect area) {
  sortGoroutines();
  // Room beyond what was asked for goes to the lists that can be long.
  const float spare = std::max(area.h - machineHeightFor(run_), 0.F);
  const auto grown = [spare](float height) { return height > 0 ? height + std::floor(spare / 4) : 0; };
  const float poller = grown(pollerHeight(run_)), waits = grown(waitsHeight(run_));
  drawTop(area.takeTop(grown(kCard), kGap));
  drawProcs(area.takeTop(area.h - withGap(poller) - withGap(waits), kGap));
  if (waits > 0) drawWaits(area.takeTop(waits, kGap));
  if (poller > 0) drawPoller(area);
  drawMove();
}

void MachineView::sortGoroutines() {
  const bool knowsPlaces = run_.lanes().has(Kind::QueueMove);
  state_.gs().forEach([&](const GInfo& g) {
    if (g.status == GStatus::Runnable && g.queue == Queue::None)
      (knowsPlaces && g.m != kNoM ? inTransit_[{g.m, Transit::Moving}] : unplaced_).add(g.id);
    if (g.status != GStatus::Waiting || g.pd != kNoPd) return;
    const bool sleeps = knowsPlaces && g.reason == WaitReason::Sleep;
    if (sleeps && state_.timer(TimerKind::Sleep, g.id, kNoPd) != nullptr) return;
    if (g.carrier != kNoM && (sleeps || (knowsPlaces && toneOf(g.reason) == Tone::Network)))
      return inTransit_[{g.carrier, g.released ? Transit::Waking : Transit::Parking}].add(g.id);
    waiting_[{g.reason, g.object}].add(g.id);
  });
  constexpr std::size_t kTimersKept = 6;
  const auto earlier = [](const TimerInfo& a, const TimerInfo& b) { return a.when < b.when; };
  state_.timers().forEach([&](const TimerInfo& timer) {
    std::vector<TimerInfo>& kept = timers_[timer.owner];
    if (kept.size() == kTimersKept && !earlier(timer, kept.back())) return;
    kept.insert(std::upper_bound(kept.begin(), kept.end(), timer, earlier), timer);
    if (kept.size() > kTimersKept) kept.pop_back();
  });
}

Rect MachineView::card(Rect rect, const std::string& caption, const std::string& tip) {
  canvas_.box(rect, color::kCard, 6);
  Rect inner = rect.inset(8, 2);
  const Rect heading = inner.takeTop(kCaption - 2, 1);
  canvas_.tip(rect, tip.empty() ? caption : caption + "\n" + tip);
  canvas_.linkedText(heading, caption, kCaptionPen);
  return inner;
}

float MachineView::tokenWidth(Ref ref) const {
  if (ref.is(Ref::Type::G)) return gWidth_;
  return std::max(32.F, std::ceil(canvas_.width(refText(ref), Font::SmallBold)) + 8);
}

void MachineView::place(Ref ref, Rect rect, std::string tip) {
  places_.emplace(ref, rect);
  canvas_.hit(rect, Action::select(ref), std::move(tip));
}

void MachineView::gToken(Rect rect, GId id, bool named) {
  const GInfo* g = state_.g(id);
  if (g == nullptr) return;
  const Ref ref = Ref::g(id);
  const ToneStyle& style = styleOf(toneOf(*g));
  const std::string title = run_.title(ref);
  const std::string label = named ? canvas_.shortened(title, Font::SmallBold, rect.w - 12) : refText(ref);
  canvas_.token(rect, label, style.fill, style.label, rect.h / 2, places_.contains(ref) ? Ref{} : ref);
  if (g->inferred) canvas_.hatch(rect.inset(rect.h / 4, 1), withAlpha(color::kWhite, 0x70));
  place(ref, rect,
        title + (g->index == 0 ? "" : fmt::format(", number {}", g->index)) + "\n" +
            statusText(*g, run_.header().names) + ", for " + formatDuration(player_.time() - g->since));
}

void MachineView::mToken(Rect rect, const MInfo& m) {
  const Ref ref = Ref::m(m.id);
  const ToneStyle& style = styleOf(toneOf(m, state_));
  canvas_.token(rect, refText(ref), style.fill, style.label, 2, places_.contains(ref) ? Ref{} : ref);
  place(ref, rect, run_.title(ref) + ", an OS thread\n" + activityText(m, state_));
}

void MachineView::emptySlot(Rect rect) { canvas_.outline(rect, color::kLine, rect.h / 2); }

MachineView::IdList MachineView::queued(const Chain& queue) const {
  return {state_.gIds(queue, IdList::kKept), queue.size};
}

void MachineView::tokens(Rect room, const IdList& list, Ref::Type type, std::string_view whenEmpty) {
  Rect row = room.takeTop(kToken, kTokenGap);
  if (list.size == 0) canvas_.text(row, whenEmpty, kFaintPen);
  const auto more = [&list](std::size_t shown) {
    return "+" + formatCount(static_cast<std::int64_t>(list.size - shown));
  };
  const float reserve = canvas_.width(more(0), Font::SmallBold) + kTokenGap;
  std::size_t shown = 0;
  for (; shown < list.ids.size(); ++shown) {
    const Ref ref{type, list.ids[shown]};
    const float width = tokenWidth(ref);
    if (row.w < width + reserve && room.h >= kToken) row = room.takeTop(kToken, kTokenGap);
    if (row.w < width + (shown + 1 < list.size ? reserve : 0)) break;
    const Rect rect = row.takeLeft(width, kTokenGap);
    if (type == Ref::Type::G) gToken(rect, ref.id);
    if (type == Ref::Type::M) mToken(rect, *state_.m(static_cast<MId>(ref.id)));
    if (type != Ref::Type::Fd) continue;
    canvas_.chip(rect, refText(ref), Tone::Unpolled);
    const Duration age = player_.time() - state_.fd(static_cast<Fd>(ref.id))->listedSince;
    canvas_.hit(rect, Action::select(ref), refText(ref) + " has been ready for " + formatDuration(age));
  }
  if (shown < list.size) canvas_.text(row, more(shown), kCaptionPen);
}

void MachineView::drawTop(Rect row) {
  if (run_.fromGo()) {
    drawLooseThreads(row.takeRight(std::floor(row.w * 0.4F), kGap));
    const Rect room = card(row, fmt::format("Runnable: {}", unplaced_.size),
                           "Go's trace says that a goroutine is runnable, but not where it waits.");
    return tokens(room, unplaced_, Ref::Type::G, "none");
  }
  const float unit = std::floor(row.w / 100);
  Rect sysmon = card(row.takeRight(std::max(17 * unit, 150.F), kGap), "sysmon",
                     "A thread with no P. It polls the network if nobody has for a while, preempts "
                     "long-running goroutines, and takes Ps from system calls.")
                    .takeTop(kToken);
  const auto watcher =
      std::find_if(state_.ms().begin(), state_.ms().end(), [](const MInfo& m) { return m.sysmon; });
  if (watcher == state_.ms().end()) {
    canvas_.text(sysmon, "not started", kFaintPen);
  } else {
    mToken(sysmon.takeLeft(tokenWidth(Ref::m(watcher->id)), 6), *watcher);
    const std::string rhythm = watcher->delay == 0 ? "starting" : "every " + formatDuration(watcher->delay);
    canvas_.text(sysmon, watcher->deepSleep ? "deep sleep" : rhythm, kNotePen);
  }
  IdList idle{{}, state_.idleMs().size};
  for (const MId id : state_.idleMIds(IdList::kKept)) idle.ids.push_back(id);
  tokens(card(row.takeRight(18 * unit, kGap), "Idle Ms", "Parked threads. The leftmost is woken first."),
         idle, Ref::Type::M, "none");
  // What the global queue never needs in this run goes to the threads, of which blocking calls make many.
  constexpr float kNarrowestQueue = 130, kCardMargins = 16;
  const auto longest = static_cast<float>(run_.lanes().counter(Gauge::Global).peak() + 1);
  const float queue = std::max(longest * (gWidth_ + kTokenGap) + kCardMargins, kNarrowestQueue);
  drawLooseThreads(row.takeRight(std::max(25 * unit, row.w - queue - kGap), kGap));
  const Rect room =
      card(row, "Global run queue", "Runnable goroutines that belong to no P. The leftmost is taken first.");
  queues_[{Queue::Global, kNoP}] = {room.x, room.y, gWidth_, kToken};
  tokens(room, queued(state_.global()), Ref::Type::G, "empty");
}

void MachineView::drawLooseThreads(Rect rect) {
  std::vector<const MInfo*> loose;
  for (const MInfo& m : state_.ms()) {
    const bool elsewhere =
        m.p != kNoP || m.given != kNoP || m.sysmon || m.polling || m.status == MStatus::Parked;
    if (!elsewhere && toneOf(m, state_) != Tone::None) loose.push_back(&m);
  }
  // If not all fit, those with a goroutine matter most.
  std::stable_partition(loose.begin(), loose.end(), [](const MInfo* m) { return m->g != kNoG; });
  Rect room = card(rect, "Ms without a P",
                   "Threads in a long system call, whose P was handed to another; and threads that have just "
                   "given their P up.");
  Rect row = room.takeTop(kToken, kTokenGap);
  if (loose.empty()) canvas_.text(row, "none", kFaintPen);
  for (std::size_t i = 0; i < loose.size(); ++i) {
    const MInfo& m = *loose[i];
    const bool carries = m.g != kNoG;
    const float width = tokenWidth(Ref::m(m.id)),
                needed = width + (carries ? gWidth_ : 0) + (i + 1 < loose.size() ? 36.F : 0.F);
    if (row.w < needed && room.h >= kToken) row = room.takeTop(kToken, kTokenGap);
    if (row.w < needed) {
      canvas_.text(row, fmt::format("+{}", loose.size() - i), kCaptionPen);
      return;
    }
    mToken(row.takeLeft(width, carries ? 1 : 6), m);
    if (carries) drawRunning(row.takeLeft(gWidth_, 6), &m, false);
  }
}

}  // namespace gmpsim::ui
