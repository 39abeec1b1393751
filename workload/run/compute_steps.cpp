// The steps that occupy a thread or give it up, and those that allocate.
#include <algorithm>
#include <cmath>

#include "core/sched/syscall.hpp"
#include "workload/run/actor_steps.hpp"

namespace gmpsim::rt {

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& actor, const step::Cpu& cpu) {
  const Duration time = draw(actor, cpu.time);
  if (cpu.allocRate > 0 || cpu.whileMarking > 1) {
    co_await computeInPieces(g, time, cpu);
  } else {
    co_await compute(g, time, cpu.preemptible);
  }
  co_return IoResult();
}

// So that assists, and the beginnings and ends of cycles, fall inside the computing.
Task<> Actor::ComputeSteps::computeInPieces(G& g, Duration time, const step::Cpu& cpu) {
  constexpr double kMostBytes = 32 << 10, kMostTime = 200 * kMicrosecond;
  const double perNanosecond = static_cast<double>(cpu.allocRate) / kSecond;
  const auto longest =
      static_cast<Duration>(kMostBytes / std::max(perNanosecond, kMostBytes / kMostTime)) + 1;
  while (time > 0) {
    const Duration piece = std::min(time, longest);
    time -= piece;
    const double slowdown = g.m->rt.gc.marking(*g.m) ? cpu.whileMarking : 1;
    co_await compute(g, static_cast<Duration>(slowdown * static_cast<double>(piece)), cpu.preemptible);
    const std::int64_t bytes = std::llround(perNanosecond * static_cast<double>(piece));
    const Allocation allocation{objectsOf(bytes, GcSettings::kUsualObject, false), GcSettings::kUsualObject,
                                false};
    co_await g.m->rt.gc.allocate(g, allocation);
  }
}

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& /*actor*/, const step::Yield& /*step*/) {
  co_await yield(g);
  co_return IoResult();
}

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& actor, const step::Syscall& syscall) {
  const Duration time = draw(actor, syscall.time);
  co_await blockingCall(g, time);
  co_return IoResult();
}

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& actor, const step::Cgo& cgo) {
  const Duration time = draw(actor, cgo.time);
  co_await cgoCall(g, time);
  co_return IoResult();
}

HeapBytes Actor::ComputeSteps::liveObjects(const step::Objects& objects, std::int64_t bytes) {
  return objectsOf(bytes, objects.object, !objects.pointerFree);
}

Allocation Actor::ComputeSteps::drawAllocation(Actor& actor, const step::Objects& objects, bool retained) {
  const std::int64_t bytes = std::min(draw(actor, objects.size), limits::kHeapBytes);
  return {retained ? liveObjects(objects, bytes) : objectsOf(bytes, objects.object, false), objects.object,
          retained};
}

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& actor, const step::Alloc& alloc) {
  const Allocation allocation = drawAllocation(actor, alloc.objects, alloc.kept);
  co_await g.m->rt.gc.allocate(g, allocation);
  if (alloc.kept) g.m->rt.gc.dropAfter(*g.m, alloc.keep.draw(actor.random_), allocation.objects);
  co_return IoResult();
}

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& actor, const step::Retain& retain) {
  const Allocation allocation = drawAllocation(actor, retain.objects, true);
  co_await g.m->rt.gc.allocate(g, allocation);
  openBlock(actor, allocation.objects.all);
  co_return IoResult();
}

Task<IoResult> Actor::ComputeSteps::leave(G& g, Actor& /*actor*/, const step::Retain& retain,
                                          const Block& block, bool /*complete*/) {
  chargeStep(g);
  g.m->rt.gc.drop(*g.m, liveObjects(retain.objects, block.value));
  return {};
}

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& actor, const step::Release& release) {
  chargeStep(g);
  g.m->rt.gc.release(*g.m, draw(actor, release.size));
  return {};
}

Task<IoResult> Actor::ComputeSteps::perform(G& g, Actor& /*actor*/, const step::Gc& /*step*/) {
  co_await g.m->rt.gc.collect(g);
  co_return IoResult();
}

}  // namespace gmpsim::rt
