#include "core/sched/timer.hpp"

#include <algorithm>

#include "core/sched/goroutine.hpp"
#include "core/sched/runtime.hpp"
#include "core/sched/threads.hpp"
#include "core/sync/timed_wait.hpp"

namespace gmpsim::rt {
namespace {

void reportTimer(M& m, TimerOp op, const Timer& timer, const P& owner, Time when, int round = 0) {
  if (m.log == nullptr) return;
  const bool ofG = timer.kind == TimerKind::Sleep || timer.kind == TimerKind::Select;
  m.emit(ofG ? m.rt.gs[timer.subject].id : kNoG, ev::Timer{op, timer.kind, static_cast<std::uint64_t>(round),
                                                           owner.id, ofG ? 0 : timer.subject, when});
}

void publishEarliest(M& m, P& p) {
  TimerHeap& heap = p.timers;
  heap.earliest.store(m, heap.entries.empty() ? kForever : heap.entries.top().key);
  m.rt.census.noteTimers(p);
}

// Returns the P whose heap holds the timer, with that heap locked, or null.
P* lockOwner(M& m, Timer& timer) {
  P* owner = timer.owner.load(m);
  if (owner == nullptr) return nullptr;
  owner->timers.lock.lock(m);
  if (timer.owner.peek() == owner) return owner;
  owner->timers.lock.unlock(m);  // it has just fired
  return nullptr;
}

void removeTimer(M& m, P& owner, Timer& timer, TimerOp op, int round) {
  const Time when = owner.timers.entries.at(timer.place).key;
  owner.timers.entries.erase(timer.place);
  publishEarliest(m, owner);
  reportTimer(m, op, timer, owner, when, round);
  timer.owner.store(m, nullptr, std::memory_order_release);  // pairs with the load in lockOwner()
}

void fire(M& m, TimerKind kind, std::uint32_t subject, std::uint32_t sequence, Time now) {
  switch (kind) {
    case TimerKind::Sleep:
      m.rt.gs[subject].wakeAt = now;
      return ready(m, m.rt.gs[subject], ReadyCause::Timer);
    case TimerKind::Select:
      return waitTimedOut(m, m.rt.gs[subject], sequence);
    case TimerKind::ReadDeadline:
      return m.rt.poller.descriptor(subject).expire(m, Direction::Read, sequence);
    case TimerKind::WriteDeadline:
      return m.rt.poller.descriptor(subject).expire(m, Direction::Write, sequence);
  }
}

}  // namespace

void armTimer(M& m, Timer& timer, TimerKind kind, Time when, std::uint32_t sequence) {
  m.rt.poller.init(m);
  m.charge(m.rt.costs.timer);
  when = std::min(when, kForever - 1);
  P* owner = lockOwner(m, timer);
  const bool pending = owner != nullptr;
  if (!pending) {
    owner = m.p;
    owner->timers.lock.lock(m);
  }
  TimerHeap& heap = owner->timers;
  const Time replaced = pending ? heap.entries.at(timer.place).key : kForever;
  const bool wake = when < (m.rt.policy.wakeForEveryTimer ? replaced : heap.earliest.peek());
  timer.kind = kind;
  timer.sequence = sequence;
  timer.owner.poke(owner);
  if (pending) {
    heap.entries.replace(timer.place, {when, &timer});
  } else {
    heap.entries.push({when, &timer});
  }
  publishEarliest(m, *owner);
  reportTimer(m, TimerOp::Armed, timer, *owner, when);
  heap.lock.unlock(m);
  if (wake) wakeNetPoller(m, when);
}

void stopTimer(M& m, Timer& timer) {
  P* owner = lockOwner(m, timer);
  if (owner == nullptr) return;
  removeTimer(m, *owner, timer, TimerOp::Stopped, 0);
  owner->timers.lock.unlock(m);
}

[[gnu::noinline]] bool runTimersFrom(M& m, P& p, Time earliest, Time& now, int round) {
  TimerHeap& heap = p.timers;
  if (now == 0) now = m.now();
  if (earliest > now) return false;
  bool fired = false;
  heap.lock.lock(m);
  while (heap.earliest.peek() <= now) {
    Timer& timer = *heap.entries.top().timer;
    const TimerKind kind = timer.kind;  // once it is out of the heap, it may be armed again
    const std::uint32_t sequence = timer.sequence;
    removeTimer(m, p, timer, TimerOp::Fired, round);
    heap.lock.unlock(m);
    m.charge(m.rt.costs.timer);
    fire(m, kind, timer.subject, sequence, now);
    fired = true;
    heap.lock.lock(m);
  }
  heap.lock.unlock(m);
  return fired;
}

void adoptTimers(M& m, P& from) {
  while (!from.timers.entries.empty()) {
    const TimerHeap::Entry entry = from.timers.entries.top();
    from.timers.entries.erase(0);
    entry.timer->owner.poke(m.p);
    m.p->timers.entries.push(entry);
    reportTimer(m, TimerOp::Moved, *entry.timer, *m.p, entry.key);
  }
  publishEarliest(m, *m.p);
  publishEarliest(m, from);
}

// Without the policy, a busy P's timers wait for it; an idle P's would otherwise never fire.
bool mayStealTimers(M& m, const P& p) {
  return m.rt.policy.timerStealing || p.status.load(m) == PStatus::Idle;
}

Time earliestTimer(M& m, bool onlyStealable) {
  const Census& census = m.rt.census;
  if (census.kept() && (onlyStealable || m.rt.policy.timerStealing))
    return census.stealableTimers().earliest();
  Time earliest = kForever;
  for (std::uint32_t id = 0, count = m.rt.sched.procs.peek(); id < count; ++id) {
    const P& p = m.rt.ps[id];
    if (!onlyStealable || mayStealTimers(m, p)) earliest = std::min(earliest, p.timers.earliest.load(m));
  }
  return earliest;
}

void wakeNetPoller(M& m, Time when) {
  if (m.rt.sched.lastPoll.load(m) != 0) return wakep(m);
  breakPollerFor(m, when);
}

}  // namespace gmpsim::rt
