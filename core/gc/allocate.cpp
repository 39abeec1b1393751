// Allocation: its own time, and the sweeping, assisting and starting of cycles that come with it. Also how
// the collector learns what the program still holds.
#include <algorithm>

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {
namespace {

constexpr std::int64_t kReportEvery = 256 << 10;
// While a cycle marks, each new object is marked too, and storing its address passes the write barrier. Timed
// apart from assists, objects of 8 KiB took 1.4 times as long then, and objects of 64 bytes 2.6 times.
constexpr double kSlowdownWhileMarking = 2;
constexpr std::int64_t kLargestHeap = std::int64_t{1} << 54;  // events have 56 bits for it

// A large object costs only its clearing. The table's cost for small ones is that of the usual size, and each
// object more or less changes it.
double costPerByte(const Costs& costs, const Allocation& allocation) {
  if (allocation.objects.large > 0) return static_cast<double>(costs.clearPerMib) / kBytesInMib;
  const auto object = static_cast<double>(std::min(allocation.object, kLargestSmallObject));
  const double extraObjects = 1 / object - 1.0 / GcSettings::kUsualObject;
  return std::max(0.0, static_cast<double>(costs.allocPerMib) / kBytesInMib +
                           static_cast<double>(costs.allocObject) * extraObjects);
}

}  // namespace

// Small objects go a span's worth at a time. A large one is a single step of the heap, and is in use at least
// until it has been cleared, which comes after it may have started a cycle.
Task<> Collector::allocate(G& g, Allocation allocation) {
  const bool large = allocation.objects.large > 0;
  const double perByte = costPerByte(g.m->rt.costs, allocation);
  const double perFreshByte = static_cast<double>(g.m->rt.costs.freshHeapPerMib) / kBytesInMib;
  for (std::int64_t left = allocation.objects.all; left > 0;) {
    const HeapBytes piece =
        allocation.objects.part(std::min(left, large ? allocation.object : kLargestSmallObject));
    left -= piece.all;
    if (marking_.peek()) {  // it changes only while the world is stopped
      addDebt(g, piece.all);
      if (g.assistCredit < 0) {
        co_await assist(g);
      }
    }
    const Growth growth = grow(*g.m, piece, allocation.retained || large);
    if (growth.heap > kLargestHeap) throw Error("the heap has grown past 16 PiB, which is the limit");
    if (growth.unsweptAllowed) sweepDownTo(*g.m, *growth.unsweptAllowed);
    if (growth.cycleDue) {
      co_await start(g, GcTrigger::Heap, 0);
    }
    const double faults = perFreshByte * static_cast<double>(growth.freshBytes);
    const double slowdown = !large && marking_.peek() ? kSlowdownWhileMarking : 1;
    const double cost =
        std::min(slowdown * perByte * static_cast<double>(piece.all) + faults, kLargestAmount);
    co_await compute(g, static_cast<Duration>(cost) + 1);
    if (large && !allocation.retained) drop(*g.m, piece);
  }
}

Collector::Growth Collector::grow(M& m, const HeapBytes& objects, bool retained) {
  const Locked locked(m, lock_);
  tellHeapOfStacks();
  if (reportedOverhead_ == 0) reportHeap(m);  // readers count what is allocated from here
  const std::int64_t before = heap_.size();
  heap_.allocate(objects);
  if (retained) heap_.retain(objects);
  if (cycles_ == 0) warmPacer(m);
  if (heap_.size() / kReportEvery != before / kReportEvery) reportHeap(m);
  const HeapPacer::Plan plan = pacer_.plan();
  // Sweeping keeps pace with allocation, so that it is over when the next cycle is due.
  const double unsweptShare = 1 - pacer_.sweptShareDue(plan);
  const auto allowed = static_cast<std::int64_t>(static_cast<double>(spans_) * unsweptShare);
  const std::int64_t freshBytes = heap_.touchFreshPages();
  return {heap_.size(), freshBytes, unswept_ > allowed ? std::optional(allowed) : std::nullopt,
          cycles_ == cyclesMarked_ && pacer_.due(plan)};
}

// A server that has been running has learnt from earlier cycles how early to start one. They are taken to
// have met the rate of allocation that this run has had so far, and to have filled the heap to its goal.
// Needs the lock.
void Collector::warmPacer(M& m) {
  const double rate =
      static_cast<double>(heap_.allocatedInRun()) / static_cast<double>(std::max<Time>(1, m.now()));
  const double workers = kBackgroundShare * m.rt.sched.procs.peek();
  pacer_.assumeRunway(rate * markingTime(m, heap_.lastScan()) / workers);
  heap_.assumeTouched(pacer_.plan().goal);
}

// Needs the lock.
void Collector::reportHeap(M& m) {
  const HeapPacer::Plan plan = pacer_.plan();
  const std::int64_t overhead = heap_.overhead();
  if (plan.limited != reportedLimited_ || std::abs(overhead - reportedOverhead_) >= kReportEvery) {
    reportedLimited_ = plan.limited;
    reportedOverhead_ = overhead;
    m.emit(kNoG, ev::Memory{static_cast<std::uint64_t>(overhead),
                            static_cast<std::uint64_t>(pacer_.memoryLimit()), plan.limited});
  }
  m.emit(kNoG, ev::Heap{static_cast<std::uint64_t>(heap_.size()), static_cast<std::uint64_t>(plan.goal)});
}

void Collector::drop(M& m, const HeapBytes& objects) {
  const Locked locked(m, lock_);
  heap_.drop(objects);
}

void Collector::dropAfter(M& m, Duration time, const HeapBytes& objects) {
  const Locked locked(m, lock_);
  if (time >= kForever) return heap_.dropOnRelease(objects);
  const Time now = m.now();
  heap_.dropAt(after(now, time), objects, now);
}

void Collector::release(M& m, std::int64_t bytes) {
  const Locked locked(m, lock_);
  heap_.release(bytes);
}

// As in Go, a P keeps small changes to itself, so that goroutines start and end without contention.
void Collector::changeStacks(M& m, const Stacks& change) {
  constexpr std::int64_t kSlack = 64 << 10;
  m.p->uncountedStacks += change;
  if (std::abs(m.p->uncountedStacks.reserved) >= kSlack) countStacks(*m.p);
}

// Needs the P, or a stopped world.
void Collector::countStacks(P& p) {
  stacks_.count += p.uncountedStacks.count;
  stacks_.used += p.uncountedStacks.used;
  stacks_.reserved += p.uncountedStacks.reserved;
  p.uncountedStacks = {};
}

// Needs the lock. One P may have counted the end of a goroutine whose start another has yet to count.
void Collector::tellHeapOfStacks() {
  const auto read = [](const std::atomic<std::int64_t>& figure) { return std::max<std::int64_t>(0, figure); };
  heap_.setStacks({read(stacks_.count), read(stacks_.used), read(stacks_.reserved)});
}

}  // namespace gmpsim::rt
