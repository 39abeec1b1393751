#include "core/sched/threads.hpp"

#include <algorithm>
#include <string>

#include "core/sched/stop_the_world.hpp"

namespace gmpsim::rt {
namespace {

// Go's checkdead. m, which holds the sched lock, is about to sleep.
void leaveBusy(M& m, MStatus status) {
  Runtime& rt = m.rt;
  setStatus(m, status);
  --rt.sched.busyThreads;
  if (rt.sched.busyThreads > 0 || earliestTimer(m) != kForever) return;
  for (std::uint32_t slot = 0; slot < rt.gs.size(); ++slot) {
    const GStatus seen = rt.gs[slot].status.peek();
    if (seen != GStatus::Dead && seen != GStatus::Waiting) return;  // sysmon is about to start an M for it
  }
  endRun(m, Outcome::Deadlock, EndReason::AllAsleep);
}

void markStarting(M& m, M& target, P* p, StartCause cause, bool created) {
  target.status = MStatus::Starting;
  target.nextp = p;
  if (cause != StartCause::Sysmon) ++m.rt.sched.busyThreads;
  m.emit(kNoG, ev::MStart{target.id, p != nullptr ? p->id : kNoP, cause, target.spinning, created});
}

M* takeIdleM(Sched& sched, M* preferred) {
  std::vector<M*>& idle = sched.idleMs;
  if (idle.empty()) return nullptr;
  auto chosen = preferred != nullptr ? std::find(idle.rbegin(), idle.rend(), preferred) : idle.rend();
  if (chosen == idle.rend()) chosen = idle.rbegin();
  M* thread = *chosen;
  idle.erase(std::next(chosen).base());
  return thread;
}

void sleepUntilStarted(M& m) {
  m.wakeUp.sleep(m);
  beginThread(m);
}

void handoffOwnP(M& m) {
  P& p = detachP(m);
  setStatus(m, p, PStatus::Loose, PCause::LockedThread);
  handoffP(m, p);
}

}  // namespace

void setStatus(M& m, MStatus to) {
  m.emit(kNoG, ev::MState{m.status, to});
  m.status = to;
}

void setStatus(M& m, P& p, PStatus to, PCause cause) {
  const PStatus from = p.status.peek();
  p.status.store(m, to, std::memory_order_release);
  m.rt.census.noteStatus(p);
  m.emitFor(p.id, kNoG, ev::PState{from, to, cause});
}

void acquireP(M& m, P& p, PCause cause) {
  m.p = &p;
  m.pid = p.id;
  p.m.store(m, &m, std::memory_order_release);
  p.curg.poke(m.curg != nullptr ? m.curg->id : kNoG);
  setStatus(m, p, PStatus::Running, cause);
}

P& detachP(M& m) {
  P& p = *m.p;
  m.p = nullptr;
  m.pid = kNoP;
  return p;
}

void putIdleP(M& m, P& p, PCause cause) {
  Sched& sched = m.rt.sched;
  sched.idlePs.push_back(&p);
  sched.idleBalance -= static_cast<std::uint64_t>(m.now());
  setStatus(m, p, PStatus::Idle, cause);
  sched.idleCount.store(m, static_cast<std::uint32_t>(sched.idlePs.size()), std::memory_order_release);
}

P* takeIdleP(M& m) {
  Sched& sched = m.rt.sched;
  if (sched.idlePs.empty()) return nullptr;
  P* p = sched.idlePs.back();
  sched.idlePs.pop_back();
  sched.idleBalance += static_cast<std::uint64_t>(m.now());
  setStatus(m, *p, PStatus::Loose, PCause::Claim);
  sched.idleCount.store(m, static_cast<std::uint32_t>(sched.idlePs.size()), std::memory_order_release);
  return p;
}

P* takeIdlePForSpinner(M& m) {
  P* p = takeIdleP(m);
  if (p == nullptr && m.rt.policy.needSpinning)
    m.rt.sched.needSpinning.store(m, true, std::memory_order_release);
  return p;
}

Wakeup reserveM(M& m, P* p, StartCause cause, bool spinning, M* preferred) {
  Runtime& rt = m.rt;
  Wakeup wakeup{takeIdleM(rt.sched, preferred)};
  if (wakeup.thread == nullptr) {
    ++rt.sched.threads;
    const std::int64_t all = rt.sched.threads + (rt.sched.hasTemplateThread.peek() ? 1 : 0);
    if (all > rt.policy.threadLimit) endRun(m, Outcome::Panic, EndReason::ThreadLimit);
    wakeup.created = true;
    wakeup.needsThread = rt.sched.exitedMs.empty();
    if (wakeup.needsThread) {
      wakeup.thread = &rt.ms.append(rt, static_cast<MId>(rt.ms.size()));
    } else {
      wakeup.thread = rt.sched.exitedMs.back();
      rt.sched.exitedMs.pop_back();
    }
  }
  wakeup.thread->spinning = spinning;
  markStarting(m, *wakeup.thread, p, cause, wakeup.created);
  return wakeup;
}

void signalM(M& m, Wakeup wakeup) {
  const bool leftByStartUp = wakeup.needsThread && wakeup.thread->id < kThreadsAtStart;
  if (wakeup.created) m.charge(leftByStartUp ? m.rt.costs.futexWakeCall : m.rt.costs.threadCreate);
  if (wakeup.needsThread) return m.world.threads.startThread(m, *wakeup.thread);
  wakeup.thread->wakeUp.wake(m, *wakeup.thread);
}

void startM(M& m, P& p, StartCause cause, bool spinning) {
  m.rt.sched.lock.lock(m);
  const Wakeup wakeup = reserveM(m, &p, cause, spinning);
  m.rt.sched.lock.unlock(m);
  signalM(m, wakeup);
}

void startIdlePs(M& m, std::uint32_t count) {
  Sched& sched = m.rt.sched;
  for (; count > 0; --count) {
    sched.lock.lock(m);
    P* p = takeIdlePForSpinner(m);
    if (p == nullptr) return sched.lock.unlock(m);
    const Wakeup wakeup = reserveM(m, p, StartCause::Inject, false);
    sched.lock.unlock(m);
    signalM(m, wakeup);
  }
}

void wakep(M& m) {
  Sched& sched = m.rt.sched;
  // With no idle P, all that is left to do is to ask for a spinner; under load that has been done already.
  const bool asked = !m.rt.policy.needSpinning || sched.needSpinning.load(m);
  if (asked && sched.idleCount.load(m) == 0) return;
  if (sched.spinning.load(m) != 0 || !sched.spinning.compareAndSwap(m, 0, 1)) return;
  sched.lock.lock(m);
  P* p = takeIdlePForSpinner(m);
  if (p == nullptr) {
    sched.spinning.add(m, -1);
    return sched.lock.unlock(m);
  }
  sched.lock.unlock(m);
  startM(m, *p, StartCause::Wakep, true);
}

void handoffP(M& m, P& p) {
  Runtime& rt = m.rt;
  Sched& sched = rt.sched;
  if (!p.queue.empty(m) || sched.global.size(m) != 0 || rt.gc.hasMarkWork(m)) {
    return startM(m, p, StartCause::Handoff, false);
  }
  if (sched.spinning.load(m) == 0 && sched.idleCount.load(m) == 0 && sched.spinning.compareAndSwap(m, 0, 1)) {
    sched.needSpinning.store(m, false);
    return startM(m, p, StartCause::Handoff, true);
  }
  sched.lock.lock(m);
  if (sched.stopRequested.load(m)) {
    surrenderP(m, p, kNoG);
    return sched.lock.unlock(m);
  }
  acknowledgeCallbackLocked(m, p);
  // If this is the last busy P and nobody polls, somebody must.
  const bool lastAwake = sched.idleCount.load(m) + 1 == sched.procs.peek() && sched.lastPoll.load(m) != 0;
  if (sched.global.size(m) != 0 || lastAwake) {
    sched.lock.unlock(m);
    return startM(m, p, StartCause::Handoff, false);
  }
  const Time when = p.timers.earliest.load(m);
  putIdleP(m, p, PCause::Handoff);
  sched.lock.unlock(m);
  if (when != kForever) wakeNetPoller(m, when);
}

void stopM(M& m) {
  GMPSIM_CHECK(m.p == nullptr && !m.spinning, "an M parks with a P, or while spinning");
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  sched.idleMs.push_back(&m);
  leaveBusy(m, MStatus::Parked);
  sched.lock.unlock(m);
  sleepUntilStarted(m);
}

void beginThread(M& m) {
  setStatus(m, MStatus::Active);
  P* given = std::exchange(m.nextp, nullptr);
  if (given != nullptr) acquireP(m, *given);
}

void waitForLockedG(M& m) {
  if (m.p != nullptr) handoffOwnP(m);
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  const bool picked = m.nextp != nullptr;  // already, while we were handing off
  leaveBusy(m, MStatus::LockedWait);
  if (picked) markStarting(m, m, m.nextp, StartCause::LockedThread, false);
  sched.lock.unlock(m);
  if (picked) return beginThread(m);
  sleepUntilStarted(m);
}

void passPToLockedM(M& m, G& g) {
  M& owner = *g.lockedTo;
  P& p = detachP(m);
  setStatus(m, p, PStatus::Loose, PCause::LockedThread);
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  const bool asleep = owner.status == MStatus::LockedWait;
  owner.nextp = &p;
  if (asleep) markStarting(m, owner, &p, StartCause::LockedThread, false);
  sched.lock.unlock(m);
  if (asleep) owner.wakeUp.wake(m, owner);
  stopM(m);
}

void exitThread(M& m) {
  handoffOwnP(m);
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  --sched.threads;
  sched.exitedMs.push_back(&m);
  leaveBusy(m, MStatus::Exited);
  sched.lock.unlock(m);
  sleepUntilStarted(m);
}

void becomeSpinning(M& m, ev::MSpin why) {
  m.spinning = true;
  m.rt.sched.spinning.add(m, 1);
  m.emit(kNoG, why);
  m.rt.sched.needSpinning.store(m, false);
}

void stopSpinning(M& m, SpinCause why) {
  m.spinning = false;
  const std::int32_t left = m.rt.sched.spinning.add(m, -1);
  GMPSIM_CHECK(left >= 0, "nmspinning is negative");
  m.emit(kNoG, ev::MSpin{why});
}

bool breakPollerFor(M& m, Time when) {
  if (!m.rt.policy.breakPollerForTimer || m.rt.sched.pollUntil.load(m) <= when) return false;
  m.rt.poller.sendBreak(m);
  return true;
}

}  // namespace gmpsim::rt
