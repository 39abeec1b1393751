// The part of the translator that follows threads, Ps, stops of the world and the collector.
#include <utility>

#include "analysis/gotrace/translator.hpp"
#include "core/base/limits.hpp"
#include "core/base/size.hpp"

namespace gmpsim::gotrace {

Thread& Translator::meetThread(std::uint64_t tid, std::uint64_t position) {
  Thread& thread = entities_.thread(tid, position);
  if (!thread.introduced && thread.id != kNoM) emitAt(thread.id, kNoP, kNoG, ev::ThreadId{tid});
  thread.introduced = true;
  return thread;
}

void Translator::readWallClock(std::uint64_t unixNanos, Time at) {
  emitAt(kNoM, kNoP, kNoG, ev::WallClock{unixNanos + static_cast<std::uint64_t>(now_ - at)});
}

void Translator::setGomaxprocs(const Thread& thread, std::uint64_t count, std::uint64_t position) {
  if (count == 0) throw BrokenTrace(position, "GOMAXPROCS is 0");
  entities_.proc(count - 1, position);
  if (count != gomaxprocs_) resize(thread.id, toSize(count), false);
}

// A removed P that is still held goes when its thread lets go of it.
void Translator::resize(MId m, std::size_t count, bool inferred) {
  const std::size_t before = std::exchange(gomaxprocs_, count);
  emitAt(m, kNoP, kNoG, ev::Procs{count}, inferred);
  for (std::size_t id = std::min(before, count); id < std::max(before, count); ++id) {
    Proc& p = *entities_.findProc(id);
    if (p.shown != PStatus::Running) showProc(p, PStatus::Idle, m, PCause::Resize, inferred);
  }
}

void Translator::showProc(Proc& p, PStatus status, MId m, PCause cause, bool inferred) {
  if (status == PStatus::Idle && p.id >= gomaxprocs_) status = PStatus::Dead;
  if (p.shown == PStatus::Running) --runningProcs_;
  if (status == PStatus::Running) ++runningProcs_;
  p.shownOn = status == PStatus::Running ? m : kNoM;
  emitAt(m, p.id, kNoG, ev::PState{std::exchange(p.shown, status), status, cause}, inferred);
}

void Translator::foundProc(Proc& p) {
  if (p.thread == nullptr) return;
  p.thread->everHeldP = true;
  if (p.shownOn != p.thread->id) acquiredProc(*p.thread);
}

void Translator::acquiredProc(Thread& thread) {
  Proc& p = *thread.p;
  if (p.id >= gomaxprocs_) resize(thread.id, p.id + 1U, kInferred);
  thread.everHeldP = thread.justAcquiredP = true;
  p.lastRan = kNoG;
  showProc(p, PStatus::Running, thread.id, PCause::Acquire, false);
}

// Go does not say why a thread gives up its P.
void Translator::releasedProc(const Thread& thread, Proc& p, bool retaken) {
  if (p.shown != PStatus::Running) return;
  PCause cause = PCause::Retake;
  if (!retaken && thread.g != nullptr) {
    cause = thread.g->status == GoStatus::Syscall ? PCause::Handoff : PCause::Resize;
  } else if (!retaken) {
    cause = stop_.event.phase == StwPhase::Requested ? PCause::StopTheWorld : PCause::NoWork;
  }
  showProc(p, PStatus::Idle, thread.id, cause, !retaken);
  noticeStopped(p.lastRan);
}

void Translator::requestedStop(const Thread& thread, std::size_t kind, std::size_t stack) {
  // No counter orders two stops, so with skewed clocks one may seem to begin inside another.
  if (stop_.stopper != nullptr) restartedWorld(thread);
  stop_ = {{StwPhase::Requested, stwReasonOf(symbols_.string(kind)), kNoG, symbols_.name(kind)}, thread.g};
  emit(thread, stop_.event);
  showStack(thread.id, thread.pId(), *thread.g, stack, true);
  noticeStopped(kNoG);
}

// Go records the request and the restart. The world is taken to stand once only the stopper has a P.
void Translator::noticeStopped(GId straggler) {
  if (stop_.event.phase == StwPhase::Requested && runningProcs_ <= 1) showStopped(straggler);
}

void Translator::showStopped(GId straggler) {
  stop_.event.phase = StwPhase::Stopped;
  ev::Stw stopped = stop_.event;
  stopped.straggler = straggler;
  const Thread* thread = stop_.stopper->thread;
  emitAt(thread != nullptr ? thread->id : kNoM, thread != nullptr ? thread->pId() : kNoP, stop_.stopper->id,
         stopped, kInferred);
}

void Translator::restartedWorld(const Thread& thread) {
  if (stop_.stopper == nullptr) return;
  if (stop_.event.phase == StwPhase::Requested) showStopped(kNoG);
  if (stop_.event.reason == StwReason::SweepTermination && cycle_.phase == GcPhase::Started)
    showCycle(thread, GcPhase::Marking, kInferred);
  stop_.event.phase = StwPhase::Restarted;
  emitAt(thread.id, thread.pId(), stop_.stopper->id, stop_.event, thread.g != stop_.stopper);
  stop_.stopper = nullptr;
}

void Translator::showCycle(const Thread& thread, GcPhase phase, bool inferred) {
  if (phase == GcPhase::Started) ++cycle_.cycle;
  cycle_.phase = phase;
  emit(thread, cycle_, inferred);
}

void Translator::foundCycle(const Thread& thread) {
  showCycle(thread, GcPhase::Started, kInferred);
  showCycle(thread, GcPhase::Marking, kInferred);
}

void Translator::startedCycle(const Thread& thread, std::size_t stack) {
  cycle_.trigger = symbols_.facts(stack).trigger;
  showCycle(thread, GcPhase::Started, false);
}

void Translator::finishedCycle(const Thread& thread) {
  if (cycle_.phase == GcPhase::Started) showCycle(thread, GcPhase::Marking, kInferred);
  showCycle(thread, GcPhase::Finished, false);
}

// A goroutine has one role at a time: a sweep inside an assist or a worker's run is part of that.
void Translator::beganWork(const Thread& thread, Goroutine& g, GcRole role) {
  if (g.work) return;
  g.work = role;
  emitAt(thread.id, thread.pId(), g.id, ev::GcWork{role, true});
}

void Translator::endedWork(const Thread& thread, GcRole role) {
  if (thread.g == nullptr || thread.g->work != role) return;
  thread.g->work.reset();
  emit(thread, ev::GcWork{role, false});
}

// Go reports every span that the allocator takes. Steps of under 1% cannot be seen, and are left out.
void Translator::setHeap(const Thread& thread, std::uint64_t bytes) {
  constexpr std::uint64_t kPartsOfLeastDrop = 16, kPartsOfLeastRise = 128;
  bytes = std::min<std::uint64_t>(bytes, limits::kHeapBytes);
  const bool collected = bytes < heap_.bytes - heap_.bytes / kPartsOfLeastDrop;
  if (collected && heap_.bytes != heapShown_) showHeap(thread);  // the peak
  heap_.bytes = bytes;
  if (collected || bytes > heapShown_ + heapShown_ / kPartsOfLeastRise) showHeap(thread);
}

void Translator::setHeapGoal(const Thread& thread, std::uint64_t bytes) {
  heap_.goal = std::min<std::uint64_t>(bytes, limits::kHeapBytes);
  if (heap_.bytes != 0) showHeap(thread);
}

void Translator::showHeap(const Thread& thread) {
  heapShown_ = heap_.bytes;
  emit(thread, heap_);
}

}  // namespace gmpsim::gotrace
