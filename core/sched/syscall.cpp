#include "core/sched/syscall.hpp"

#include "core/sched/stop_the_world.hpp"
#include "core/sched/sysmon.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

void countSyscall(P& p) { p.syscallTick.poke(p.syscallTick.peek() + 1); }

// Needs the sched lock.
P* takeIdlePAndWakeSysmon(M& m) {
  P* p = takeIdleP(m);
  if (p != nullptr) wakeSysmon(m);
  return p;
}

P* findAnotherP(M& m, P& old) {
  const bool regained = takePFromSyscall(m, old, {Requester::SyscallExit});
  if (regained) return &old;
  if (m.rt.sched.idleCount.load(m) == 0) return nullptr;
  const Locked locked(m, m.rt.sched.lock);
  return takeIdlePAndWakeSysmon(m);
}

}  // namespace

void wakeSysmonIfAsleep(M& m) {
  if (!m.rt.sched.sysmonAsleep.load(m)) return;
  const Locked locked(m, m.rt.sched.lock);
  wakeSysmon(m);
}

void enterSyscall(G& g, Call call, Fd fd) {
  M& m = *g.m;
  P& p = *m.p;
  Sched& sched = m.rt.sched;
  acknowledgeCallback(m);
  g.mayWakeItself.poke(call != Call::WaitFd);
  p.inSyscall.store(m, &m);
  g.status.poke(GStatus::Syscall);
  m.emit(g.id, ev::GSyscall{call, fd});
  // A stopper raises its request and then looks for system calls, so one of us sees the other.
  if (sched.stopRequested.load(m)) {
    const Locked locked(m, sched.lock);
    if (sched.awaitedPs > 0 && sched.stopRequested.peek()) {
      const bool taken = takePFromSyscall(m, p, {Requester::StopTheWorld});
      if (taken) surrenderP(m, p, g.id);
    }
  }
  wakeSysmonIfAsleep(m);
}

Suspension exitSyscall(G& g, Call call, Fd fd, IoError error, std::int64_t value) {
  M& m = *g.m;
  P& old = *m.p;
  const bool kept = old.inSyscall.compareAndSwap(m, &m, nullptr);
  if (!kept) detachP(m);
  g.status.poke(GStatus::Running);
  m.emit(g.id, ev::GSysret{call, fd, error, static_cast<std::uint64_t>(value)});
  if (!kept) {
    P* p = findAnotherP(m, old);
    if (p == nullptr) return yield(g, YieldCause::SyscallExit);
    acquireP(m, *p);
  }
  countSyscall(*m.p);
  return Suspension(g);
}

Task<> blockingCall(G& g, Duration duration) {
  enterSyscall(g, Call::Blocking);
  g.m->world.threads.block(*g.m, duration);
  co_await exitSyscall(g, Call::Blocking);
}

Task<> cgoCall(G& g, Duration duration) {
  enterSyscall(g, Call::Cgo);
  g.m->charge(g.m->rt.costs.syscallEntry);
  g.m->world.threads.compute(*g.m, duration, false);
  co_await exitSyscall(g, Call::Cgo);
}

bool takePFromSyscall(M& m, P& p, const ev::Retake& why) {
  M* caller = p.inSyscall.load(m);
  if (caller == nullptr || !p.inSyscall.compareAndSwap(m, caller, nullptr)) return false;
  m.emitFor(p.id, p.curg.peek(), why);
  m.emitFor(p.id, kNoG, ev::PState{PStatus::Running, PStatus::Loose, PCause::Retake});
  p.status.poke(PStatus::Loose);  // in the same step, before its M can find that it is gone
  p.curg.poke(kNoG);
  countSyscall(p);
  return true;
}

bool findPAfterSyscall(M& m, G& g) {
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  P* p = takeIdlePAndWakeSysmon(m);
  if (p == nullptr) sched.global.put(m, g, MoveCause::SyscallExit);
  sched.lock.unlock(m);
  if (p != nullptr) {
    acquireP(m, *p);
    countSyscall(*p);
  } else if (m.lockedG == nullptr) {
    stopM(m);
  }
  return p != nullptr;
}

}  // namespace gmpsim::rt
