// A thread of the runtime.
#pragma once

#include <vector>

#include "core/base/random.hpp"
#include "core/sched/frame_pool.hpp"
#include "core/sched/g.hpp"
#include "core/sched/world.hpp"
#include "core/trace/event_log.hpp"

namespace gmpsim::rt {

struct Runtime;

// What a goroutine asks of its M as it suspends: Go's mcall.
struct Mcall {
  // End: the run is over, and the G has frames that RunEnded should not pass through.
  enum class Kind : std::uint8_t { None, Park, Yield, End };
  // Runs once the G is waiting and off its M. False refuses the park.
  using Commit = bool (*)(M& m, G& g, void* argument);

  Kind kind = Kind::None;
  YieldCause cause = YieldCause::Gosched;
  ev::GPark wait;
  Commit commit = nullptr;
  void* argument = nullptr;
};

// Unless marked, a field belongs to the thread itself.
struct alignas(64) M : ThreadContext {
  M(Runtime& runtime, MId itsId);

  [[nodiscard]] Time now() { return mode == Mode::Threads ? world.threads.now() : clock; }

  template <class Fields>
  void emit(GId g, const Fields& fields) {
    emitFor(pid, g, fields);
  }
  // For the events whose `p` is their subject.
  template <class Fields>
  void emitFor(PId subject, GId g, const Fields& fields) {
    if (log != nullptr) log->append(Event::make(clock, id, subject, g, fields));
  }

  Runtime& rt;
  EventLog* const log;  // null if the run is not traced
  PId pid = kNoP;       // p's
  P* p = nullptr;
  G* curg = nullptr;
  G* lockedG = nullptr;
  GId lastG = kNoG;       // the goroutine that it ran last
  bool spinning = false;  // also written by the waker, while the M is parked
  bool isSysmon = false;
  Shared<bool> preempt;  // curg is asked to stop
  Mcall mcall;
  Random random;

  MStatus status = MStatus::Exited;  // sched lock, except for the step from Starting to Active
  P* nextp = nullptr;                // left by the waker
  Note wakeUp;
  Note lockReleased;
  std::uint32_t nextWaiter = 0;  // see Lock

  std::vector<Readiness> polled;  // the buffer of its polls
  FrameCache ownFrames;
  // In virtual time all Ms share the first one's, so that a frame is used again while the host still caches
  // it.
  FrameCache& frames;
};

}  // namespace gmpsim::rt
