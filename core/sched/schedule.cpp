#include "core/sched/schedule.hpp"

#include "core/sched/goroutine.hpp"
#include "core/sched/syscall.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

constexpr GId kMainGoid = 1;

// Half of a switch is spent on leaving a goroutine and searching, while the next is still there to be stolen.
Duration costBeforePick(const M& m) { return m.rt.costs.gosched / 2; }

Pick pickNext(M& m) {
  m.charge(costBeforePick(m));
  if (m.lockedG != nullptr) {
    waitForLockedG(m);
    return {m.lockedG};
  }
  for (;;) {
    const Pick pick = findRunnable(m);
    if (m.spinning) {  // there may be more work, so somebody should take over the search
      stopSpinning(m, SpinCause::FoundWork);
      wakep(m);
    }
    if (pick.wakeAnother) wakep(m);
    if (pick.g->lockedTo == nullptr) return pick;
    passPToLockedM(m, *pick.g);
  }
}

void attach(M& m, G& g, bool inherit) {
  P& p = *m.p;
  m.curg = &g;
  g.m = &m;
  g.status.poke(GStatus::Running);
  if (g.role.peek() == GRole::User) g.userRuns.poke(g.userRuns.peek() + 1);
  m.preempt.store(m, false, std::memory_order_relaxed);
  p.curg.poke(g.id);
  if (!inherit) p.schedTick.poke(p.schedTick.peek() + 1);
  m.emit(g.id, ev::GRun{inherit});
}

void detach(M& m, G& g, GStatus status) {
  g.status.poke(status);
  g.m = nullptr;
  m.curg = nullptr;
  m.lastG = g.id;
  if (m.p != nullptr) m.p->curg.poke(kNoG);
}

bool endsUnaided(const G& g, WaitReason reason) {
  switch (reason) {
    case WaitReason::Select:
      return g.wakeAt != kForever;
    case WaitReason::Sleep:
    case WaitReason::GcAssist:
    case WaitReason::GcCycle:
    case WaitReason::WorldLock:
    case WaitReason::System:
      return true;
    default:
      return false;
  }
}

// Each of the next three returns the goroutine to run at once, if there is one.
Pick afterPark(M& m, G& g) {
  const Mcall request = m.mcall;
  g.mayWakeItself.poke(endsUnaided(g, request.wait.reason));
  detach(m, g, GStatus::Waiting);
  m.emit(g.id, request.wait);
  if (request.commit(m, g, request.argument)) return {};
  markRunnable(m, g, ReadyCause::ParkRefused);
  return {&g, true};
}

Pick afterYield(M& m, G& g) {
  const YieldCause cause = m.mcall.cause;
  Runtime& rt = m.rt;
  detach(m, g, GStatus::Runnable);
  m.emit(g.id, ev::GYield{cause});
  if (cause == YieldCause::SyscallExit) return {findPAfterSyscall(m, g) ? &g : nullptr};
  if (cause == YieldCause::Handoff) {
    m.p->queue.put(m, g, MoveCause::Yield);
    return {};
  }
  const bool preempted = cause == YieldCause::Preempted;
  if (preempted && rt.policy.stoppedKeepsPlace && rt.sched.stopRequested.load(m)) {
    m.p->queue.putNext(m, g, MoveCause::Preempted);
  } else {
    const Locked locked(m, rt.sched.lock);
    rt.sched.global.put(m, g, preempted ? MoveCause::Preempted : MoveCause::Yield);
  }
  if (rt.policy.wakeAfterYield) wakep(m);
  return {};
}

Pick afterReturn(M& m, G& g) {
  std::exchange(g.root, nullptr).destroy();
  if (g.exception) std::rethrow_exception(std::exchange(g.exception, nullptr));
  if (g.id == kMainGoid) endRun(m, Outcome::Finished, EndReason::MainReturned);
  const bool locked = std::exchange(g.lockedTo, nullptr) != nullptr;
  m.lockedG = nullptr;
  detach(m, g, GStatus::Dead);
  m.emit(g.id, ev::GExit{});
  retireGoroutine(m, g);
  if (locked) exitThread(m);
  return {};
}

Pick execute(M& m, G& g, bool inherit) {
  m.charge(m.rt.costs.gosched - costBeforePick(m));
  attach(m, g, inherit);
  m.mcall.kind = Mcall::Kind::None;
  do {
    g.leaf.resume();
  } while (m.mcall.kind == Mcall::Kind::None && g.leaf);
  if (m.mcall.kind == Mcall::Kind::Park) return afterPark(m, g);
  if (m.mcall.kind == Mcall::Kind::End) throw RunEnded();
  return m.mcall.kind == Mcall::Kind::Yield ? afterYield(m, g) : afterReturn(m, g);
}

}  // namespace

void schedule(M& m) {
  Pick pick;
  while (!m.rt.ended.load(std::memory_order_relaxed)) {
    if (pick.g == nullptr) pick = pickNext(m);
    pick = execute(m, *pick.g, pick.inherit);
  }
  throw RunEnded();
}

}  // namespace gmpsim::rt
