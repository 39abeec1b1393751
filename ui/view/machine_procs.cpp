// The Ps of the machine view: a row for each, or a grid of cells when rows would not fit.
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/machine_view.hpp"

namespace gmpsim::ui {
namespace {

struct ProcColumns {
  Rect name, thread, running, runnext, queue, timers;

  ProcColumns(Rect row, float gWidth, const Run& run, bool narrow) {
    const float named = run.fromGo() ? row.w / 2 : std::max(std::floor(row.w / 6), 120.F);
    name = narrow ? row.takeLeft(28, 4) : row.takeLeft(36, 10);
    thread = row.takeLeft(narrow ? 104 : 118, 4);
    running = narrow ? row.takeLeft(gWidth, 6) : row.takeLeft(named, 14);
    runnext = row.takeLeft(std::max(gWidth, narrow ? 50.F : 54.F), narrow ? 4 : 8);
    const float timersShare = narrow ? 0.36F : 0.42F;
    timers = row.takeRight(run.lanes().has(Kind::Timer) ? std::floor(row.w * timersShare) : 0, 6);
    queue = row;
  }
};

std::string stopReasonText(StwReason reason) {
  switch (reason) {
    case StwReason::SweepTermination:
      return say("machine.world.sweep_termination", "sweep termination");
    case StwReason::MarkTermination:
      return say("machine.world.mark_termination", "mark termination");
    case StwReason::Gomaxprocs:
      return "GOMAXPROCS";
    case StwReason::Event:
      return say("machine.world.event", "the scenario's event");
    case StwReason::Other:
      return say("machine.world.other", "another reason");
  }
  unknownEnumerator();
}

std::string timerTip(const TimerInfo& timer, Ref owner) {
  const std::string name = refText(owner), when = formatInstant(timer.when);
  if (timer.kind == TimerKind::Select)
    return say("machine.timers.select", "The timeout of a select in {}, at {}", name, when);
  return timer.kind == TimerKind::ReadDeadline
             ? say("machine.timers.read_deadline", "The read deadline of {}, at {}", name, when)
             : say("machine.timers.write_deadline", "The write deadline of {}, at {}", name, when);
}

float queueBarHeight(float cellHeight) {
  constexpr float kTallCell = 20, kLowCell = 12;
  if (cellHeight > kTallCell) return 3;
  return cellHeight > kLowCell ? 2 : 1;
}

// The M that holds the P, or the one that is being woken to take it.
const MInfo* threadOf(const PInfo& p, const State& state) {
  if (p.status != PStatus::Loose) return state.m(p.m);
  const auto given =
      std::find_if(state.ms().begin(), state.ms().end(), [&p](const MInfo& m) { return m.given == p.id; });
  return given == state.ms().end() ? nullptr : &*given;
}

}  // namespace

void MachineView::drawProcs(Rect area) {
  canvas_.box(area, color::kCard, 6);
  canvas_.anchor("procs", area);
  Rect room = area.inset(kCardMargin, 2);
  const Rect heading = room.takeTop(kCaption - 2, 1);
  if (!run_.fromGo()) drawTransit(room.takeBottom(kTransitRow));
  // Ps that come later have their room from the start.
  const std::size_t count =
      std::max({run_.lanes().of(Section::Ps).size(), state_.ps().size(), std::size_t{1}});
  const float pitch = std::min(std::floor(room.h / static_cast<float>(count)), 52.F);
  const bool rows = pitch >= kToken + 1;
  drawProcHeading(heading, rows);
  if (!state_.world().running()) canvas_.outline(area, color::kBad, 6, 2);
  if (state_.throttled()) canvas_.outline(area, color::kWarning, 6, 2);

  std::size_t columns = 1;
  const auto cellHeight = [&] {
    return room.h / std::ceil(static_cast<float>(count) / static_cast<float>(columns));
  };
  const auto cellWidth = [&] { return room.w / static_cast<float>(columns); };
  const auto tooFlat = [&] { return cellHeight() < 18 && cellWidth() > 3.2F * cellHeight(); };
  while (!rows && columns < count && tooFlat()) ++columns;
  for (const PInfo& p : state_.ps()) {
    if (p.status == PStatus::Dead) continue;
    const std::size_t line = p.id / columns;
    const Rect cell{room.x + cellWidth() * static_cast<float>(p.id % columns),
                    room.y + (rows ? pitch : cellHeight()) * static_cast<float>(line), cellWidth(),
                    rows ? pitch : cellHeight()};
    if (rows && p.id > 0) canvas_.line({cell.x, cell.y}, {cell.right(), cell.y}, color::kControl);
    if (rows) {
      drawProcRow(cell.middle(kToken), p);
    } else {
      drawProcCell(cell, p);
    }
  }
}

// Takes their room off the right of `row`. A throttled process may have a stopped world too.
void MachineView::drawAlarms(Rect& row) {
  const WorldInfo& world = state_.world();
  const auto alarm = [&](std::string anchor, Alternatives texts, Color ink, float room) {
    const std::string text = fitting(texts, Font::SmallBold, room - 1);
    const Rect banner = row.takeRight(canvas_.width(text, Font::SmallBold) + 1, 2 * kGap);
    canvas_.tip(banner, *texts.begin());
    canvas_.linkedText(banner, text, {Font::SmallBold, ink});
    canvas_.anchor(std::move(anchor), banner);
  };
  if (state_.throttled()) {
    alarm("quota",
          {say("machine.quota.spent", "Throttled: the CPU quota is spent, so threads are frozen"),
           say("machine.quota.brief", "Throttled")},
          color::kWarning, world.running() ? row.w : row.w / 2);
  }
  if (world.running()) return;
  const std::string reason = world.name != 0 ? run_.name(world.name) : stopReasonText(world.reason);
  const std::string age = formatDuration(player_.time() - world.since);
  if (world.phase == StwPhase::Stopped) {
    alarm("world",
          {say("machine.world.stopped", "G{} has stopped the world ({}), for {}", world.stopper, reason, age),
           say("machine.world.stopped_brief", "G{} has stopped the world", world.stopper)},
          color::kBad, row.w);
  } else {
    alarm(
        "world",
        {say("machine.world.stopping", "G{} is stopping the world ({}), for {}", world.stopper, reason, age),
         say("machine.world.stopping_brief", "G{} is stopping the world", world.stopper)},
        color::kBad, row.w);
  }
}

void MachineView::drawProcHeading(Rect row, bool columns) {
  const ProcColumns parts(row, gWidth_, run_, narrow_);
  drawAlarms(row);
  if (!columns) {
    const std::string counts = say("machine.procs.counts", "{} Ps: {} idle, {} spinning", state_.procs(),
                                   state_.idlePs().size, state_.spinning());
    canvas_.put(row, fitting({counts, ""}, Font::SmallBold, row.w), kCaptionPen);
    return write(
        row,
        {say("machine.procs.key", "coloured by what each does; a yellow bar is its local run queue"), ""},
        kFaintPen);
  }
  const auto caption = [&](Rect rect, Alternatives texts, const std::string& tip) {
    const std::string text = fitting(texts, Font::SmallBold, rect.w);
    if (rect.w == 0 || rect.x + canvas_.width(text, Font::SmallBold) > row.right()) return;
    rect.w = canvas_.text(rect, text, kCaptionPen);
    canvas_.tip(rect, tip);
  };
  caption(parts.name, {"P"},
          say("machine.procs.p_tip", "A processor: the right to run Go code. There are GOMAXPROCS of them."));
  caption(parts.thread, {say("machine.procs.thread", "Its thread (M)"), "M"},
          say("machine.procs.thread_tip", "The OS thread that holds this P."));
  caption(
      parts.running, {say("machine.procs.goroutine", "Its goroutine (G)"), "G"},
      say("machine.procs.goroutine_tip", "The goroutine that the thread runs, or is in a system call for."));
  if (run_.fromGo()) return;
  caption(
      parts.runnext, {"runnext"},
      say("machine.procs.runnext_tip", "The goroutine that this P runs next, ahead of its local run queue."));
  caption(parts.queue,
          {say("machine.procs.local_queue", "Local run queue"), say("machine.procs.queue", "Queue")},
          say("machine.procs.local_queue_tip", "The leftmost runs first, and other Ps steal half of it."));
  caption(parts.timers, {say("machine.procs.timers", "Timers")},
          say("machine.procs.timers_tip",
              "Sleeping goroutines and deadlines in this P's heap, the earliest first."));
}

std::string MachineView::procTip(const PInfo& p) const {
  const std::string activity = activityText(p, state_, policy_.poller);
  const std::string tip = p.m == kNoM
                              ? say("machine.proc.activity", "P{}: {}", p.id, activity)
                              : say("machine.proc.activity_on", "P{}: {}, on M{}", p.id, activity, p.m);
  if (run_.fromGo()) return tip;
  return tip + "\n" +
         say("machine.proc.counts", "{} queued, {} timers, tick {}", p.ring.size + p.runnext.size, p.timers,
             p.tick);
}

void MachineView::drawProcRow(Rect row, const PInfo& p) {
  const Ref ref = Ref::p(p.id);
  ProcColumns parts(row, gWidth_, run_, narrow_);
  const Tone tone = toneOf(p, state_);
  canvas_.anchor(anchorName("proc", ref), row);
  canvas_.token(parts.name, refText(ref), tone == Tone::Stopped ? fillOf(tone) : color::kControl,
                tone == Tone::Idle ? color::kMuted : color::kText, 4);
  place(ref, parts.name, procTip(p));
  const MInfo* m = threadOf(p, state_);
  drawProcThread(parts.thread, p, m);
  canvas_.anchor(anchorName("running", ref), parts.running);
  emptySlot(parts.running);
  drawRunning(parts.running, m, !narrow_);
  if (run_.fromGo()) return;

  parts.runnext.w = gWidth_;
  queues_[{Queue::Runnext, p.id}] = parts.runnext;
  queues_[{Queue::Ring, p.id}] = {parts.queue.x, parts.queue.y, gWidth_, kToken};
  canvas_.anchor(anchorName("runnext", ref), parts.runnext);
  canvas_.anchor(anchorName("local_queue", ref), parts.queue.inset(-2, 0));
  if (parts.timers.w > 0) canvas_.anchor(anchorName("timers", ref), parts.timers.inset(-2, 0));
  canvas_.tip(parts.runnext, say("machine.proc.runnext", "runnext of P{}", p.id));
  canvas_.tip(parts.queue, say("machine.proc.local_queue", "Local run queue of P{}", p.id));
  emptySlot(parts.runnext);
  gToken(parts.runnext, state_.head(p.runnext));
  tokens(parts.queue, queued(p.ring), Ref::Type::G, say("machine.empty", "empty"));
  drawTimers(parts.timers, p);
}

void MachineView::drawProcThread(Rect room, const PInfo& p, const MInfo* m) {
  if (m == nullptr) return write(room, {activityText(p, state_, policy_.poller)}, kFaintPen);
  mToken(room.takeLeft(tokenWidth(Ref::m(m->id)), narrow_ ? 4 : 6), *m);
  std::string words = stuckLabel(*m);
  if (!words.empty() && m->spinning)
    words = fitting({say("machine.stuck.spinning", "{}, spinning", words), words}, Font::SmallBold, room.w);
  Pen pen{Font::SmallBold, color::kWarning};
  if (words.empty()) {
    const bool asked = p.preemptRequested && m->g != kNoG;
    words = asked ? say("machine.proc.preempting", "preempting") : activityText(*m, state_, policy_.poller);
    pen = {Font::Small, asked ? color::kWarning : color::kText};
  }
  const float said = canvas_.text(room, words, pen);
  // An arrow to the thread stops short of those words.
  Rect& thread = places_.at(Ref::m(m->id));
  if (thread.y == room.y) thread.w = room.x + said - thread.x;
}

void MachineView::drawProcCell(Rect cell, const PInfo& p) {
  const Ref ref = Ref::p(p.id);
  cell = cell.inset(cell.w > 30 ? 2.F : 0.5F, cell.h > 10 ? 1.F : 0.5F);
  cell = cell.middle(std::min(cell.h, kToken + 4));
  Rect bar = cell.takeBottom(queueBarHeight(cell.h));
  const std::uint32_t queue = p.ring.size + p.runnext.size;
  // A bar doubles its count with each eighth of its length.
  bar.w *= std::min(std::log2(static_cast<float>(queue) + 1) / 8, 1.F);
  if (queue > 0) canvas_.box(bar, fillOf(Tone::Runnable));
  queues_[{Queue::Runnext, p.id}] = cell;
  queues_[{Queue::Ring, p.id}] = cell;
  for (const char* part : {"proc", "running", "local_queue", "timers"})
    canvas_.anchor(anchorName(part, ref), cell);

  const float label = canvas_.width(refText(Ref::p(state_.procs() < 100 ? 88 : 888)), Font::SmallBold) + 6;
  const MInfo* m = threadOf(p, state_);
  if (m != nullptr) slots_[m->id] = cell;
  place(ref, cell, procTip(p));
  if (cell.w < label + gWidth_ - 7 || cell.h < heightOf(Font::Small))
    return canvas_.chip(cell, refText(ref), toneOf(p, state_));
  canvas_.box(cell, color::kControl, cell.h / 2);
  canvas_.text(cell.takeLeft(label), refText(ref), {Font::SmallBold, color::kText, Align::Center});
  const std::string stuck = m != nullptr ? stuckLabel(*m) : "";
  if (!stuck.empty()) canvas_.outline(cell.inset(-1, -1), color::kWarning, cell.h / 2, 2);
  if (m != nullptr && m->g != kNoG) return drawRunning(cell, m, cell.w > 100);
  if (!stuck.empty()) return canvas_.chip(cell, stuck, Tone::OffCpu);
  const std::string activity =
      m != nullptr ? activityText(*m, state_, policy_.poller) : activityText(p, state_, policy_.poller);
  canvas_.chip(cell, canvas_.shortened(activity, Font::SmallBold, cell.w - 2),
               m != nullptr ? toneOf(*m, state_) : toneOf(p, state_));
}

void MachineView::drawRunning(Rect slot, const MInfo* m, bool named) {
  if (m == nullptr) return;
  slots_[m->id] = slot;
  canvas_.tip(slot, say("machine.thread.runs", "What M{} runs", m->id));
  gToken(slot, m->g, named);
}

void MachineView::drawTimers(Rect room, const PInfo& p) {
  const auto found = timers_.find(p.id);
  if (found == timers_.end()) return;
  canvas_.tip(room, say("machine.proc.timers", "Timers of P{}", p.id));
  const Duration left = found->second.front().when - player_.time();
  const std::string due =
      left <= 0 ? say("machine.timers.due", "due") : say("machine.timers.in", "in {}", formatDuration(left));
  if (!narrow_ || left <= 0)
    canvas_.text(room.takeLeft(narrow_ ? labelWidth(due) : 68, 2), due,
                 {Font::Small, left <= 0 ? color::kWarning : color::kMuted});
  const float reserve = canvas_.width(moreText(p.timers), Font::SmallBold) + kTokenGap;
  std::uint32_t shown = 0;
  for (const TimerInfo& timer : found->second) {
    const PdInfo* pd = state_.pd(timer.pd);
    const Ref ref = pd != nullptr ? Ref::fd(pd->fd) : Ref::g(timer.g);
    // A goroutine in a select is drawn where it is parked, so its timer does not bear its name.
    const bool ofSelect = timer.kind == TimerKind::Select;
    const std::string label = ofSelect ? "select" : refText(ref);
    const float width = ofSelect ? labelWidth(label) : tokenWidth(ref);
    if (room.w < width + (shown + 1 < p.timers ? reserve : 0.F)) break;
    const Rect rect = room.takeLeft(width, kTokenGap);
    ++shown;
    if (timer.kind == TimerKind::Sleep) {
      gToken(rect, timer.g);
      continue;
    }
    canvas_.chip(rect, label, Tone::Timer);
    canvas_.hit(rect, ofSelect ? Action{} : Action::select(ref), timerTip(timer, ref));
  }
  if (shown < p.timers) canvas_.text(room, moreText(p.timers - shown), kCaptionPen);
}

}  // namespace gmpsim::ui
