#include "core/sched/sysmon.hpp"

#include <algorithm>

#include "core/sched/stop_the_world.hpp"
#include "core/sched/syscall.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

constexpr Duration kShortestDelay = 20 * kMicrosecond;
constexpr Duration kLongestDelay = 10 * kMillisecond;
constexpr Duration kLongestDeepSleep = 60 * kSecond;
constexpr Duration kSyscallGrace = 10 * kMillisecond;
constexpr std::int64_t kRoundsBeforeBackoff = 50;

enum class DeepSleep : std::uint8_t { None, Full, Woken };

// Sleeps until the earliest timer if there is nothing to watch.
DeepSleep sleepIfAllQuiet(M& m) {
  Sched& sched = m.rt.sched;
  const auto quiet = [&] {
    return sched.stopRequested.load(m) || sched.idleCount.load(m) == sched.procs.peek();
  };
  if (!quiet()) return DeepSleep::None;
  sched.lock.lock(m);
  const Duration left = quiet() ? std::min(earliestTimer(m) - m.now(), kLongestDeepSleep) : 0;
  if (left > 0) {
    sched.sysmonAsleep.store(m, true);
    m.emit(kNoG, ev::Sysmon{true, left});
  }
  sched.lock.unlock(m);
  if (left <= 0) return DeepSleep::None;
  const bool woken = sched.sysmonNote.sleep(m, left);
  const Locked locked(m, sched.lock);
  sched.sysmonAsleep.store(m, false);
  sched.sysmonNote.clear();
  return woken ? DeepSleep::Woken : DeepSleep::Full;
}

void pollIfNobodyHas(M& m, Time now) {
  Runtime& rt = m.rt;
  const Time last = rt.sched.lastPoll.load(m);
  if (!rt.poller.exists(m) || last == 0 || last + rt.policy.sysmonPollAge >= now) return;
  rt.sched.lastPoll.compareAndSwap(m, last, now);
  Harvest harvest = rt.poller.poll(m, 0, PollSite::Sysmon);
  rt.poller.injectAll(m, harvest);
}

// True if it took the P from a system call.
bool retake(M& m, P& p, Time now) {
  if (p.status.load(m) != PStatus::Running) return false;
  Sched& sched = m.rt.sched;
  const std::uint32_t schedTick = p.schedTick.load(m, std::memory_order_relaxed);
  bool overdue = false;
  if (p.seen.schedTick != schedTick) {
    p.seen.schedTick = schedTick;
    p.seen.schedWhen = now;
  } else if (now - p.seen.schedWhen >= m.rt.policy.timeSlice) {
    requestPreemption(m, p, Requester::Sysmon, now - p.seen.schedWhen);
    overdue = true;
  }
  if (p.inSyscall.load(m) == nullptr) return false;
  const std::uint32_t syscallTick = p.syscallTick.peek();
  if (!overdue && p.seen.syscallTick != syscallTick) {
    p.seen.syscallTick = syscallTick;
    p.seen.syscallWhen = now;
    return false;
  }
  const bool queued = !p.queue.empty(m);
  const auto spinning = static_cast<std::uint32_t>(sched.spinning.load(m));
  const std::uint32_t spare = spinning + sched.idleCount.load(m);
  // Go's now - pd.syscallwhen: the time since sysmon last noted a new call on this P. That was not this call
  // if the slice is overdue, or if this is the P's first call, whose tick is the one that sysmon starts with.
  const Duration age = now - p.seen.syscallWhen;
  if (!queued && spare > 0 && age < kSyscallGrace) return false;
  const bool taken = takePFromSyscall(m, p, {Requester::Sysmon, queued, overdue, spare, age});
  if (taken) handoffP(m, p);
  return taken;
}

// sysmon has no P, so a goroutine must stop the world for it.
void followQuota(M& m) {
  const std::uint32_t procs = m.rt.sched.newDefaultProcs.peek();
  if (procs == 0 || procs == m.rt.sched.procs.peek()) return;
  go(m, {GRole::System, internName(m, "GOMAXPROCS updater")},
     [procs](G& g) { return setGomaxprocs(g, procs); });
}

}  // namespace

void startSysmon(M& m) {
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  const Wakeup wakeup = reserveM(m, nullptr, StartCause::Sysmon, false);
  sched.sysmon = wakeup.thread;
  sched.sysmon->isSysmon = true;
  sched.lock.unlock(m);
  m.world.threads.startThread(m, *sched.sysmon);  // part of Go's start-up, which costs the program nothing
}

void runSysmon(M& m) {
  Runtime& rt = m.rt;
  std::int64_t idleRounds = 0;
  Duration delay = 0;
  Time nextLookAtQuota = 0;
  DeepSleep deepSleep = DeepSleep::None;
  for (;;) {
    const Duration before = delay;
    if (idleRounds == 0) delay = kShortestDelay;
    if (idleRounds > kRoundsBeforeBackoff) delay = std::min(2 * delay, kLongestDelay);
    if (delay != before || deepSleep != DeepSleep::None) m.emit(kNoG, ev::Sysmon{false, delay});
    m.world.threads.nap(m, delay);
    deepSleep = sleepIfAllQuiet(m);
    if (deepSleep == DeepSleep::Woken) {
      idleRounds = 0;
      delay = kShortestDelay;
    }
    const Time now = m.now();
    pollIfNobodyHas(m, now);
    if (now >= nextLookAtQuota) {
      followQuota(m);
      nextLookAtQuota = now + kSecond;
    }
    bool retook = false;
    const std::uint32_t count = rt.sched.procs.peek();
    for (std::uint32_t id = rt.census.nextBusy(0); id < count; id = rt.census.nextBusy(id + 1))
      retook |= retake(m, rt.ps[id], now);
    idleRounds = retook ? 0 : idleRounds + 1;
    rt.gc.startPeriodicCycleIfDue(m, now);
  }
}

void wakeSysmon(M& m) {
  Sched& sched = m.rt.sched;
  if (!sched.sysmonAsleep.peek()) return;
  sched.sysmonAsleep.store(m, false);
  sched.sysmonNote.wake(m, *sched.sysmon);
}

bool requestPreemption(M& m, P& p, Requester by, Duration age) {
  if (p.status.load(m) != PStatus::Running) return false;
  M* target = p.m.load(m, std::memory_order_acquire);
  const GId g = p.curg.peek();
  if (target == &m || g == kNoG || p.inSyscall.peek() != nullptr) return false;
  target->preempt.store(m, true);
  m.emitFor(p.id, g, ev::Preempt{by, age});
  if (m.rt.policy.asyncPreemption) m.world.threads.signal(m, *target);
  return true;
}

}  // namespace gmpsim::rt
