// Concurrent marking: which P gets a worker, and when the worker gives the P back.
#include <algorithm>

#include "core/sched/goroutine.hpp"
#include "core/sched/sysmon.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

constexpr std::int64_t kMarkChunk = 100'000;  // bytes between a marker's looks at whether it should stop

// Go's pollWork.
bool pollForOtherWork(M& m) {
  Runtime& rt = m.rt;
  if (rt.sched.global.size(m) != 0 || !m.p->queue.empty(m)) return true;
  if (!rt.policy.pollWork || !rt.poller.exists(m) || rt.poller.waiters(m) == 0 ||
      rt.sched.lastPoll.load(m) == 0) {
    return false;
  }
  Harvest harvest = rt.poller.poll(m, 0, PollSite::GcIdle);
  rt.poller.injectAll(m, harvest);
  return !harvest.list.empty();
}

// A dedicated worker will keep this P, so others must be able to find what is queued on it.
void dumpQueue(M& m) {
  const GList queued = m.p->queue.takeAll(m, m.pid, MoveCause::Dump);
  if (queued.empty()) return;
  m.emit(kNoG, ev::Batch{MoveCause::Dump, queued.size(), queued.size()});
  const Locked locked(m, m.rt.sched.lock);
  m.rt.sched.global.putAll(m, queued, MoveCause::Dump);
}

}  // namespace

G* Collector::chooseWorker(M& m, P& p) {
  if (!hasMarkWork(m)) return nullptr;
  const Locked locked(m, lock_);
  if (pool_.empty()) return nullptr;
  if (dedicatedPlaces_ > 0) {
    --dedicatedPlaces_;
    p.gcRole = GcRole::Dedicated;
  } else {
    const auto elapsed = static_cast<double>(m.now() - markStart_);
    if (quota_.fractional == 0 || static_cast<double>(p.fractionalMarkTime) > quota_.fractional * elapsed)
      return nullptr;
    p.gcRole = GcRole::Fractional;
  }
  return &pool_.popFront();
}

void Collector::assignWorker(M& m, P& p) {
  if (p.nextGcWorker == nullptr) p.nextGcWorker = chooseWorker(m, p);
}

G* Collector::takeWorker(M& m) {
  if (m.now() > limiterDue_.peek()) updateLimiter(m, CpuLimiter::Phase::Marking);
  assignWorker(m, *m.p);
  if (m.p->nextGcWorker == nullptr) return nullptr;
  G* worker = std::exchange(m.p->nextGcWorker, nullptr);
  markRunnable(m, *worker, ReadyCause::Gc);
  return worker;
}

bool Collector::wantsIdleWorker(M& m) {
  if (!hasMarkWork(m)) return false;
  const Locked locked(m, lock_);
  return idlePlaces_ > 0 && !pool_.empty();
}

G* Collector::takeIdleWorker(M& m) {
  const Locked locked(m, lock_);
  if (unclaimed_ == 0 || idlePlaces_ == 0 || pool_.empty()) return nullptr;
  --idlePlaces_;
  m.p->gcRole = GcRole::Idle;
  G& worker = pool_.popFront();
  markRunnable(m, worker, ReadyCause::Gc);
  return &worker;
}

void Collector::releaseWorker(P& p) {
  if (p.nextGcWorker == nullptr) return;
  if (p.gcRole == GcRole::Dedicated) ++dedicatedPlaces_;
  pool_.pushFront(*p.nextGcWorker);
  p.nextGcWorker = nullptr;
}

Task<> Collector::runWorker(G& g) {
  workerStarted_.release(*g.m, ReadyCause::Gc);
  for (;;) {
    lock_.lock(*g.m);
    pool_.pushFront(g);
    co_await parkAndUnlock(g, WaitReason::GcWorkerIdle, lock_);
    const bool last = drain(*g.m, g.m->p->gcRole);
    if (last) {
      co_await finishMarking(g);
    }
  }
}

// True if it did the last of the marking.
bool Collector::drain(M& m, GcRole role) {
  const Time began = m.now();
  m.emit(m.curg->id, ev::GcWork{role, true});
  Marked marked;
  bool dumped = false;
  do {
    marked = mark(m, kMarkChunk, role);
    creditAssists(m, marked.bytes);
    enlistWorker(m);
    if (role != GcRole::Dedicated) continue;
    const bool askedToStop = m.preempt.exchange(m, false);
    if (askedToStop && !dumped) dumpQueue(m);
    dumped = dumped || askedToStop;
  } while (hasMarkWork(m) && !shouldStopMarking(m, role, began));

  const Duration spent = m.now() - began;
  const Locked locked(m, lock_);
  if (role == GcRole::Dedicated) ++dedicatedPlaces_;
  if (role == GcRole::Fractional) m.p->fractionalMarkTime += spent;
  if (role == GcRole::Idle) {
    ++idlePlaces_;
    idleTime_ += spent;
  }
  m.emit(m.curg->id, ev::GcWork{role, false});
  return marked.last;
}

bool Collector::shouldStopMarking(M& m, GcRole role, Time began) {
  if (role == GcRole::Dedicated) return m.rt.sched.stopRequested.load(m) || m.p->callbackPending.load(m);
  if (m.preempt.load(m)) return true;
  if (role == GcRole::Idle) return pollForOtherWork(m);
  constexpr double kOvershoot = 1.2;
  const Time now = m.now();
  return static_cast<double>(m.p->fractionalMarkTime + now - began) >
         kOvershoot * quota_.fractional * static_cast<double>(now - markStart_);
}

// Stacks are scanned in the same way by every collector, frame by frame.
double Collector::markingTime(const M& m, const ScanWork& work) {
  const Costs& costs = m.rt.costs;
  const auto product = [](std::int64_t a, std::int64_t b) {
    return static_cast<double>(a) * static_cast<double>(b);
  };
  const double share = static_cast<double>(m.rt.policy.markCostPercent) / 100;
  return product(work.heap + work.globals, costs.markPerMib) / kBytesInMib * share +
         product(work.stacks.used, costs.stackScanPerMib) / kBytesInMib +
         product(work.stacks.count, costs.stackScan);
}

Collector::Marked Collector::mark(M& m, std::int64_t most, GcRole role) {
  lock_.lock(m);
  const std::int64_t claimed = std::min({most, kMarkChunk, unclaimed_});
  const double perByte = markTimePerByte_;
  unclaimed_ -= claimed;
  hasWork_.store(m, unclaimed_ > 0);
  lock_.unlock(m);
  if (claimed == 0) return {};

  const auto cost =
      static_cast<Duration>(std::min(static_cast<double>(claimed) * perByte, kLargestAmount)) + 1;
  const Duration left = m.world.threads.compute(m, cost, true);
  const auto undone = static_cast<std::int64_t>(static_cast<double>(claimed) *
                                                (static_cast<double>(left) / static_cast<double>(cost)));

  const Locked locked(m, lock_);
  unclaimed_ += undone;
  unfinished_ -= claimed - undone;
  hasWork_.store(m, unclaimed_ > 0);
  if (role == GcRole::Assist) {
    assistTime_ += cost - left;
    limiter_.addAssist(cost - left);
  }
  if (role == GcRole::Idle) limiter_.addIdleMarking(cost - left);
  return {claimed - undone, unfinished_ == 0};
}

// Marking finds more to mark, which may call for another worker.
void Collector::enlistWorker(M& m) {
  constexpr int kTries = 5;
  Sched& sched = m.rt.sched;
  const std::uint32_t procs = sched.procs.peek();
  if (procs == 1 || !hasMarkWork(m)) return;
  lock_.lock(m);
  const bool dedicated = dedicatedPlaces_ > 0;
  const bool idle = idlePlaces_ > 0;
  lock_.unlock(m);
  if (m.rt.policy.enlistWakesP && (dedicated || idle) && sched.idleCount.load(m) != 0 &&
      sched.spinning.load(m) == 0) {
    return wakep(m);
  }
  for (int tries = 0; dedicated && tries < kTries; ++tries) {
    const auto other = static_cast<std::uint32_t>(m.random.below(procs - 1));
    const bool asked = requestPreemption(m, m.rt.ps[other < m.pid ? other : other + 1], Requester::GcWorker);
    if (asked) return;
  }
}

}  // namespace gmpsim::rt
