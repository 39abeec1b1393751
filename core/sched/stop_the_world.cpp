#include "core/sched/stop_the_world.hpp"

#include <algorithm>

#include "core/sched/syscall.hpp"
#include "core/sched/sysmon.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

constexpr Duration kRepeatRequests = 100 * kMicrosecond;

template <class Visit>
void visitPs(M& m, const Visit& visit) {
  for (std::uint32_t id = 0, count = m.rt.sched.procs.peek(); id < count; ++id) visit(m.rt.ps[id]);
}

void preemptAll(M& m, Requester by) {
  visitPs(m, [&](P& p) { requestPreemption(m, p, by); });
}

// Needs the sched lock.
void countArrival(M& m) {
  Sched& sched = m.rt.sched;
  --sched.awaitedPs;
  if (sched.awaitedPs == 0) sched.allPsArrived.wake(m, *sched.stopper);
}

void handOffPsInSyscalls(M& m) {
  visitPs(m, [&](P& p) {
    if (!p.callbackPending.load(m)) return;
    const bool taken = takePFromSyscall(m, p, {Requester::ForEachP});
    if (taken) handoffP(m, p);
  });
}

void removeP(M& m, P& p) {
  const GList queued = p.queue.takeAll(m, p.id, MoveCause::Resize);
  if (!queued.empty()) m.emit(kNoG, ev::Batch{MoveCause::Resize, queued.size(), queued.size()});
  m.rt.sched.global.putFront(m, queued, MoveCause::Resize);
  adoptTimers(m, p);
  setStatus(m, p, PStatus::Dead, PCause::Resize);
}

void changeProcCount(M& m, std::uint32_t procs) {
  Runtime& rt = m.rt;
  const std::uint32_t old = rt.sched.procs.peek();
  const auto startTick = old == 0 ? static_cast<std::uint32_t>(rt.policy.startTick) : 0;
  m.emit(kNoG, ev::Procs{procs, startTick});
  rt.census.makeRoomFor(procs);
  for (std::uint32_t id = old; id < procs; ++id) {
    if (id == rt.ps.size())
      rt.ps.append(static_cast<PId>(id), static_cast<std::uint32_t>(rt.policy.ringSize));
    setStatus(m, rt.ps[id], PStatus::Stopped, PCause::Resize);
  }
  if (old == 0) rt.ps[0].schedTick.poke(startTick);
  rt.sched.procs.store(m, procs);
  rt.sched.strides = stridesFor(procs);
}

}  // namespace

void stopTheWorld(M& m, StwReason reason) {
  Sched& sched = m.rt.sched;
  const GId g = m.curg->id;
  sched.lock.lock(m);
  sched.stopper = &m;
  sched.awaitedPs = sched.procs.peek();
  sched.stopRequested.store(m, true);
  m.emit(g, ev::Stw{StwPhase::Requested, reason});
  preemptAll(m, Requester::StopTheWorld);
  surrenderP(m, *m.p, kNoG);
  visitPs(m, [&](P& p) {
    const bool taken = takePFromSyscall(m, p, {Requester::StopTheWorld});
    if (taken) surrenderP(m, p, kNoG);
  });
  while (!sched.idlePs.empty()) surrenderP(m, *takeIdleP(m), kNoG);
  sched.lock.unlock(m);
  while (!sched.allPsArrived.sleep(m, kRepeatRequests)) preemptAll(m, Requester::StopTheWorld);
  m.emit(g, ev::Stw{StwPhase::Stopped, reason, sched.straggler});
}

void startTheWorld(M& m, StwReason reason, std::uint32_t procs) {
  Runtime& rt = m.rt;
  Sched& sched = rt.sched;
  if (rt.poller.exists(m)) {
    Harvest harvest = rt.poller.poll(m, 0, PollSite::StartTheWorld);
    rt.poller.injectAll(m, harvest);
  }
  sched.lock.lock(m);
  m.emit(m.curg->id, ev::Stw{StwPhase::Restarted, reason});
  resizeProcs(m, procs != 0 ? procs : sched.procs.peek());
  sched.stopRequested.store(m, false);
  wakeSysmon(m);
  sched.lock.unlock(m);
  for (const Wakeup& wakeup : sched.restarted) signalM(m, wakeup);
  wakep(m);
}

void forEachP(M& m) {
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  sched.stopper = &m;
  sched.awaitedPs = sched.procs.peek();
  visitPs(m, [&](P& p) { p.callbackPending.store(m, true); });
  preemptAll(m, Requester::ForEachP);
  for (P* idle : sched.idlePs) acknowledgeCallbackLocked(m, *idle);
  acknowledgeCallbackLocked(m, *m.p);
  sched.lock.unlock(m);
  handOffPsInSyscalls(m);
  while (!sched.allPsArrived.sleep(m, kRepeatRequests)) {
    preemptAll(m, Requester::ForEachP);
    handOffPsInSyscalls(m);
  }
}

Task<> pauseWorld(G& g, Duration duration) {
  Runtime& rt = g.m->rt;
  co_await rt.worldLock.acquire(g, WaitReason::WorldLock);
  M& m = *g.m;
  stopTheWorld(m, StwReason::Event);
  m.world.threads.compute(m, duration, false);
  startTheWorld(m, StwReason::Event);
  rt.worldLock.release(m, ReadyCause::System);
}

Task<> setGomaxprocs(G& g, std::uint32_t procs) {
  Runtime& rt = g.m->rt;
  if (procs == rt.sched.procs.peek()) co_return;
  co_await rt.gc.cycleLock().acquire(g, WaitReason::WorldLock);
  co_await rt.worldLock.acquire(g, WaitReason::WorldLock);
  M& m = *g.m;
  stopTheWorld(m, StwReason::Gomaxprocs);
  startTheWorld(m, StwReason::Gomaxprocs, procs);
  rt.worldLock.release(m, ReadyCause::System);
  rt.gc.cycleLock().release(m, ReadyCause::System);
}

void stopForWorld(M& m) {
  if (m.spinning) stopSpinning(m, SpinCause::WorldStop);
  {
    const Locked locked(m, m.rt.sched.lock);
    surrenderP(m, detachP(m), m.lastG);
  }
  stopM(m);
}

void surrenderP(M& m, P& p, GId g) {
  setStatus(m, p, PStatus::Stopped, PCause::StopTheWorld);
  m.rt.sched.straggler = g;
  countArrival(m);
}

void acknowledgeCallbackLocked(M& m, P& p) {
  const bool wasPending = p.callbackPending.exchange(m, false);
  if (wasPending) countArrival(m);
}

void resizeProcs(M& m, std::uint32_t procs) {
  Runtime& rt = m.rt;
  const std::uint32_t old = rt.sched.procs.peek();
  if (procs != old) changeProcCount(m, procs);
  acquireP(m, m.p != nullptr && m.pid < procs ? *m.p : rt.ps[0], PCause::StartTheWorld);
  for (std::uint32_t id = procs; id < old; ++id) removeP(m, rt.ps[id]);

  const bool keepsThreads = rt.policy.restartKeepsThreads;
  rt.sched.restarted.clear();
  for (std::uint32_t i = 0; i < procs; ++i) {
    P& p = rt.ps[keepsThreads ? i : procs - 1 - i];
    if (&p == m.p) continue;
    const bool queued = !p.queue.empty(m);
    if (!queued && keepsThreads) rt.gc.assignWorker(m, p);
    if (!queued && p.nextGcWorker == nullptr) {
      putIdleP(m, p, PCause::StartTheWorld);
      continue;
    }
    setStatus(m, p, PStatus::Loose, PCause::StartTheWorld);
    rt.sched.restarted.push_back(
        reserveM(m, &p, StartCause::StartTheWorld, false, keepsThreads ? p.m.peek() : nullptr));
  }
}

}  // namespace gmpsim::rt
