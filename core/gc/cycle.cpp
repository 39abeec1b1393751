// A GC cycle: its trigger, and its two stops of the world.
#include <algorithm>

#include "core/sched/goroutine.hpp"
#include "core/sched/stop_the_world.hpp"

namespace gmpsim::rt {
namespace {

// A cycle that nobody asked for should not wake the whole machine, but it needs one worker to make progress.
std::uint32_t mostIdleWorkers(std::uint32_t procs, const WorkerQuota& quota, GcTrigger why) {
  if (why != GcTrigger::Periodic) return procs - quota.dedicated;
  return quota.dedicated > 0 ? 0 : 1;
}

}  // namespace

Collector::Collector(const Policy& policy, const GcSettings& settings)
    : heap_(settings), pacer_(policy.pacer, settings, heap_) {
  if (pacer_.mustHaveCollected()) lastCycleEnd_.poke(0);
}

Task<> Collector::awaitMarked(G& g, std::uint32_t cycle) {
  for (;;) {
    lock_.lock(*g.m);
    if (cyclesMarked_ >= cycle) break;
    cycleWaiters_.pushFront(g);
    co_await parkAndUnlock(g, WaitReason::GcCycle, lock_);
  }
  lock_.unlock(*g.m);
}

Task<> Collector::collect(G& g) {
  const auto begun = [&] {
    const Locked locked(*g.m, lock_);
    return cycles_;
  };
  const std::uint32_t cycle = begun() + 1;
  co_await awaitMarked(g, cycle - 1);
  co_await start(g, GcTrigger::Forced, cycle);
  co_await awaitMarked(g, cycle);
  while (begun() == cycle) {
    const bool sweptAny = sweep(*g.m, 1);
    if (!sweptAny) break;
    co_await yield(g);
  }
}

Task<> Collector::trigger(G& g) {
  const Locked locked(*g.m, lock_);
  return cycles_ == cyclesMarked_ ? start(g, GcTrigger::Forced, cycles_ + 1) : Task<>();
}

void Collector::startPeriodicCycleIfDue(M& m, Time now) {
  constexpr Duration kPeriod = 120 * kSecond;
  const Time last = lastCycleEnd_.load(m);
  if (!pacer_.followsGogc() || now - last <= kPeriod || !lastCycleEnd_.compareAndSwap(m, last, kForever))
    return;
  go(m, {GRole::System, internName(m, "forced GC")}, [&](G& g) { return start(g, GcTrigger::Periodic, 0); });
}

bool Collector::stillDue(M& m, GcTrigger why, std::uint32_t cycle) {
  const Locked locked(m, lock_);
  if (cycles_ != cyclesMarked_) return false;
  if (why == GcTrigger::Forced) return cycles_ < cycle;
  return why != GcTrigger::Heap || pacer_.due(pacer_.plan());
}

Task<> Collector::start(G& g, GcTrigger why, std::uint32_t cycle) {
  Runtime& rt = g.m->rt;
  while (stillDue(*g.m, why, cycle)) {
    const bool sweptAny = sweep(*g.m, kSweepChunk);
    if (!sweptAny) break;
    co_await obeyPreemption(g);
  }
  co_await startLock_.acquire(g, WaitReason::WorldLock);
  if (!stillDue(*g.m, why, cycle)) {
    startLock_.release(*g.m, ReadyCause::Gc);
    co_return;
  }
  co_await cycleLock_.acquire(g, WaitReason::WorldLock);
  co_await rt.worldLock.acquire(g, WaitReason::WorldLock);
  g.m->emit(g.id, ev::Gc{GcPhase::Started, why, cycles_ + 1});
  for (; workers_ < rt.sched.procs.peek(); ++workers_) {
    go(*g.m, {GRole::GcWorker, internName(*g.m, "GC worker"), workers_},
       [&](G& worker) { return runWorker(worker); });
    co_await workerStarted_.acquire(g, WaitReason::System);
  }

  M& m = *g.m;
  updateLimiter(m, CpuLimiter::Phase::Off);
  stopTheWorld(m, StwReason::SweepTermination);
  sweepDownTo(m, 0);  // finishsweep_m: a whole cycle may have gone by while we waited for the locks
  m.world.threads.compute(m, rt.costs.sweepTermination, false);
  updateLimiter(m, CpuLimiter::Phase::Stopping);
  beginMarking(m, why);
  startTheWorld(m, StwReason::SweepTermination);
  rt.worldLock.release(m, ReadyCause::Gc);
  startLock_.release(m, ReadyCause::Gc);
}

void Collector::beginMarking(M& m, GcTrigger why) {
  const std::uint32_t procs = m.rt.sched.procs.peek();
  const Locked locked(m, lock_);
  ++cycles_;
  trigger_ = why;
  markStart_ = m.now();
  for (std::uint32_t id = 0; id < m.rt.ps.size(); ++id) countStacks(m.rt.ps[id]);
  tellHeapOfStacks();
  const ScanWork& scan = heap_.beginCycle(markStart_);
  work_ = std::max<std::int64_t>(1, scan.bytes());
  unfinished_ = work_;
  unclaimed_ = work_;
  markTimePerByte_ = markingTime(m, scan) / static_cast<double>(work_);
  credit_ = 0;
  assistTime_ = 0;
  idleTime_ = 0;
  pacer_.beginCycle();
  quota_ = workerQuota(procs);
  dedicatedPlaces_ = quota_.dedicated;
  idlePlaces_ = m.rt.policy.capIdleWorkers ? mostIdleWorkers(procs, quota_, why) : procs;
  for (std::uint32_t id = 0; id < procs; ++id) m.rt.ps[id].fractionalMarkTime = 0;
  lastCycleEnd_.store(m, kForever);
  hasWork_.store(m, true);
  marking_.store(m, true);
  const auto permille = static_cast<std::uint64_t>(quota_.fractional * 1000);
  m.emit(m.curg->id, ev::Gc{GcPhase::Marking, why, cycles_, quota_.dedicated, permille});
  reportHeap(m);
}

Task<> Collector::finishMarking(G& g) {
  Runtime& rt = g.m->rt;
  co_await rt.worldLock.acquire(g, WaitReason::WorldLock);
  M& m = *g.m;
  forEachP(m);  // where Go flushes each P's buffers
  updateLimiter(m, CpuLimiter::Phase::Marking);
  stopTheWorld(m, StwReason::MarkTermination);
  m.world.threads.compute(m, rt.costs.markTermination, false);
  updateLimiter(m, CpuLimiter::Phase::Stopping);

  lock_.lock(m);
  marking_.store(m, false);
  for (std::uint32_t id = 0; id < rt.sched.procs.peek(); ++id) releaseWorker(rt.ps[id]);
  const auto available =
      static_cast<double>(std::max<Duration>(1, m.now() - markStart_)) * rt.sched.procs.peek();
  reportHeap(m);  // its peak
  spans_ = heap_.spans();
  unswept_ = spans_;
  pacer_.endCycle(work_, static_cast<double>(assistTime_) / available,
                  static_cast<double>(idleTime_) / available, trigger_ == GcTrigger::Forced);
  heap_.endCycle();
  cyclesMarked_ = cycles_;
  lastCycleEnd_.store(m, m.now());
  m.emit(g.id, ev::Gc{GcPhase::Finished, trigger_, cycles_});
  reportHeap(m);
  const GList assists = std::exchange(assists_, {});
  const GList waiters = std::exchange(cycleWaiters_, {});
  lock_.unlock(m);

  inject(m, assists, ReadyCause::Gc);
  wakeSweeper(m);
  inject(m, waiters, ReadyCause::Gc);
  startTheWorld(m, StwReason::MarkTermination);
  forEachP(m);  // and here each P's allocation cache
  rt.worldLock.release(m, ReadyCause::Gc);
  cycleLock_.release(m, ReadyCause::Gc);
}

}  // namespace gmpsim::rt
