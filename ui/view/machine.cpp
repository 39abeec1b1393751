// The machine view's layout, and the row of things that belong to no P.
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/machine_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kPollerCard = 98;
constexpr float kRoomyProcRow = 34, kTallestProcs = 420;
constexpr float kNarrowMachine = 640;

float topHeight(MachineParts parts) { return parts.globalQueue || parts.threads ? MachineView::kCard : 0; }

float pollerHeight(const Run& run, MachineParts parts) {
  if (!parts.netpoll) return 0;
  if (!run.lanes().of(Section::Fds).empty()) return kPollerCard;
  return parts.epoll && run.lanes().has(Kind::Timer) ? MachineView::kCard : 0;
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

float machineHeightFor(const Run& run, MachineParts parts) {
  return withGap(topHeight(parts)) + procsHeight(run) + withGap(waitsHeight(run)) +
         withGap(pollerHeight(run, parts));
}

float machineWidthFor(const Run& run) {
  constexpr std::int64_t kFewTokens = 6;
  constexpr float kRoomyMachine = 830;
  const auto peak = [&run](Gauge gauge) { return run.lanes().counter(gauge).peak(); };
  return std::max(peak(Gauge::Runnable), peak(Gauge::OpenFds)) <= kFewTokens ? kNarrowMachine : kRoomyMachine;
}

void drawMachine(Canvas& canvas, Rect area, const Player& player, MachineParts parts) {
  MachineView(canvas, player, parts).draw(area);
}

MachineView::MachineView(Canvas& canvas, const Player& player, MachineParts parts)
    : TokenView(canvas, player, true), parts_(parts), firstAnchor_(canvas.anchors.size()) {}

void MachineView::draw(Rect area) {
  narrow_ = area.w < kNarrowMachine;
  sortGoroutines();
  // Room beyond what was asked for goes to the lists that can be long. With too little, the cards give up
  // their lower margin, and the Ps the rest.
  const float spare = area.h - machineHeightFor(run_, parts_);
  const float change = std::max(std::floor(spare / 4), kTightCard - kCard);
  const auto fitted = [change](float height) { return height > 0 ? height + change : 0; };
  const float top = fitted(topHeight(parts_)), waits = fitted(waitsHeight(run_)),
              poller = fitted(pollerHeight(run_, parts_));
  if (top > 0) drawTop(area.takeTop(top, kGap));
  drawProcs(area.takeTop(area.h - withGap(poller) - withGap(waits), kGap));
  if (waits > 0) drawWaits(area.takeTop(waits, kGap));
  if (poller > 0) drawPoller(area);
  lightCheck();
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

void MachineView::emptySlot(Rect rect) { canvas_.outline(rect, color::kLine, rect.h / 2); }

IdList MachineView::queued(const Chain& queue) const {
  return {state_.gIds(queue, IdList::kKept), queue.size};
}

void MachineView::drawTop(Rect row) {
  if (run_.fromGo()) {
    if (parts_.threads) drawLooseThreads(row.takeRight(std::floor(row.w * 0.4F), kGap));
    const Rect room = card(
        row, "runnable", {say("machine.runnable.title", "Runnable: {}", unplaced_.size)},
        say("machine.runnable.tip", "Go's trace says that a goroutine is runnable, but not where it waits."));
    return tokens(room, unplaced_, Ref::Type::G, say("machine.none", "none"));
  }
  if (parts_.threads) drawThreads(row);
  if (!parts_.globalQueue) return;
  const Rect room = card(row, "global_queue", {say("machine.global_queue.title", "Global run queue")},
                         say("machine.global_queue.tip",
                             "Runnable goroutines that belong to no P. The leftmost is taken first."));
  queues_[{Queue::Global, kNoP}] = {room.x, room.y, gWidth_, kToken};
  tokens(room, queued(state_.global()), Ref::Type::G, say("machine.empty", "empty"));
}

// Leaves in `row` what the global run queue is to have.
void MachineView::drawThreads(Rect& row) {
  constexpr float kNarrowSysmon = 68, kNarrowIdle = 78, kLeastLoose = 110, kLeastQueue = 124;
  const float unit = std::floor(row.w / 100);
  drawSysmon(row.takeRight(narrow_ ? kNarrowSysmon : std::max(17 * unit, 150.F), kGap));
  IdList idle{{}, state_.idleMs().size};
  for (const MId id : state_.idleMIds(IdList::kKept)) idle.ids.push_back(id);
  tokens(card(row.takeRight(std::max(18 * unit, kNarrowIdle), kGap), "idle_threads",
              {say("machine.idle_threads.title", "Idle Ms")},
              say("machine.idle_threads.tip", "Parked threads. The leftmost is woken first.")),
         idle, Ref::Type::M, say("machine.none", "none"));
  // What the global run queue never needs in this run goes to the threads, of which blocking calls make many.
  const auto longest = static_cast<float>(run_.lanes().counter(Gauge::Global).peak() + 1);
  const float queue = std::max(longest * (gWidth_ + kTokenGap) + 2 * kCardMargin, kLeastQueue);
  drawLooseThreads(row.takeRight(
      std::max({25 * unit, kLeastLoose, row.w - (parts_.globalQueue ? queue + kGap : 0)}), kGap));
}

void MachineView::drawSysmon(Rect rect) {
  Rect room = card(rect, "sysmon", {"sysmon"},
                   say("machine.sysmon.tip",
                       "A thread with no P. It polls the network if nobody has for a while, preempts "
                       "long-running goroutines, and takes Ps from system calls."))
                  .takeTop(kToken);
  const auto watcher =
      std::find_if(state_.ms().begin(), state_.ms().end(), [](const MInfo& m) { return m.sysmon; });
  if (watcher == state_.ms().end())
    return write(room, {say("machine.sysmon.not_started", "not started"), say("machine.none", "none")},
                 kFaintPen);
  mToken(room.takeLeft(tokenWidth(Ref::m(watcher->id)), 6), *watcher);
  if (narrow_) return;
  if (const std::string stuck = stuckLabel(*watcher); !stuck.empty())
    return write(room, {stuck}, {Font::SmallBold, color::kWarning});
  const std::string rhythm = watcher->delay == 0
                                 ? say("machine.sysmon.starting", "starting")
                                 : say("machine.sysmon.every", "every {}", formatDuration(watcher->delay));
  canvas_.text(room, watcher->deepSleep ? say("machine.sysmon.deep_sleep", "deep sleep") : rhythm, kNotePen);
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
  Rect room = card(rect, "threads", {say("machine.threads.title", "Ms without a P")},
                   say("machine.threads.tip",
                       "Threads in a long system call, whose P was handed to another; and threads that have "
                       "just given their P up."));
  Rect row = room.takeTop(kToken, kTokenGap);
  if (loose.empty()) canvas_.text(row, say("machine.none", "none"), kFaintPen);
  const float reserve = canvas_.width(moreText(loose.size()), Font::SmallBold) + kGap;
  for (std::size_t i = 0; i < loose.size(); ++i) {
    const MInfo& m = *loose[i];
    const bool carries = m.g != kNoG;
    const float width = tokenWidth(Ref::m(m.id)),
                needed = width + (carries ? gWidth_ : 0) + (i + 1 < loose.size() ? reserve : 0.F);
    if (row.w < needed && room.h >= kToken) row = room.takeTop(kToken, kTokenGap);
    if (row.w < needed) {
      canvas_.text(row, moreText(loose.size() - i), kCaptionPen);
      return;
    }
    mToken(row.takeLeft(width, carries ? 1 : 6), m);
    if (carries) drawRunning(row.takeLeft(gWidth_, 6), &m, false);
  }
}

}  // namespace gmpsim::ui
