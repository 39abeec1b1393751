#include "study/derive/observation.hpp"

#include <utility>

namespace gmpsim::derive {
namespace {

Deed deedOf(Call call) {
  if (call == Call::Read || call == Call::Accept) return Deed::SocketRead;
  return call == Call::Write ? Deed::SocketWrite : Deed::Syscall;
}

Duration CollectorObservation::*accountOf(ev::GcWork work) {
  if (!work.begin) return nullptr;
  return work.role == GcRole::Sweep ? &CollectorObservation::sweeping : &CollectorObservation::marking;
}

}  // namespace

void Observer::begin(const TraceHeader& header) { header_ = &header; }

void Observer::write(std::span<const Event> events) {
  for (const Event& event : events) {
    if (observation.acts.size() >= mostActs_) return;
    now_ = event.t - header_->range.from;
    take(event);
  }
}

void Observer::end() {
  for (Slot slot = 0; slot < live_.slots(); ++slot) {
    if (!live_.live(slot)) continue;
    Live& g = live_[slot];
    charge(g);
    if (g.life == kNoLife || (g.burst == 0 && g.status != GStatus::Syscall)) continue;
    if (g.status == GStatus::Syscall) {
      record(g, Deed::Syscall, now_ - g.since);
    } else {
      record(g, Deed::Finish);
      if (g.status == GStatus::Waiting) observation.acts.back().at = g.since;
    }
  }
  setGomaxprocs(0);
  observation.elapsed = now_;
  observation.names = header_->names;
}

void Observer::setGomaxprocs(std::uint64_t count) {
  if (gomaxprocs_ != 0) observation.gomaxprocs[gomaxprocs_] += now_ - gomaxprocsSince_;
  gomaxprocs_ = count;
  gomaxprocsSince_ = now_;
}

void Observer::take(const Event& event) {
  switch (event.kind()) {
    case Kind::Procs:
      return setGomaxprocs(event.as<ev::Procs>().count);
    case Kind::PState:
      processor(event.p) = {.acquired = now_};
      return;
    case Kind::GCreate:
    case Kind::GExisting:
      return admit(event);
    case Kind::Heap:
      return changeHeap(event);
    case Kind::Gc:
      return changeGc(event);
    case Kind::Stw:
      return changeWorld(event.as<ev::Stw>());
    default:
      if (Live* g = live_.find(event.g)) takeOfGoroutine(event, *g);
  }
}

void Observer::admit(const Event& event) {
  const bool created = event.is<ev::GCreate>();
  const ev::GExisting facts =
      created ? ev::GExisting{event.as<ev::GCreate>().role, GStatus::Runnable, event.as<ev::GCreate>().name}
              : event.as<ev::GExisting>();
  Live g{.status = facts.status, .since = now_, .readiedByGoroutine = created};
  identify(g, {facts.role, facts.name});
  if (created && g.life != kNoLife) {
    Live* parent = live_.find(event.as<ev::GCreate>().parent);
    if (parent == nullptr || parent->life == kNoLife) parent = &timersAboutToFire();
    observation.lives[g.life].parent = parent->life;
    charge(*parent);
    record(*parent, Deed::Go, 0, g.life);
  }
  live_.obtain(event.g) = g;
}

void Observer::identify(Live& g, const ev::GNamed& identity) {
  if (header_->names[identity.name] == "runtime.bgsweep") g.work = &CollectorObservation::sweeping;
  if (identity.role == GRole::User && g.life == kNoLife) {
    g.life = static_cast<LifeId>(observation.lives.size());
    observation.lives.push_back({.born = g.since, .started = g.status == GStatus::Waiting ? kForever : now_});
  }
  if (g.life != kNoLife) observation.lives[g.life].name = identity.name;
}

Observer::Live& Observer::timersAboutToFire() {
  if (timers_.life == kNoLife) {
    timers_.life = static_cast<LifeId>(observation.lives.size());
    observation.lives.push_back({.name = kTimerName, .started = 0});
  }
  record(timers_, Deed::Sleep, now_ - std::exchange(timers_.since, now_));
  return timers_;
}

// Brings the burst of a running goroutine up to now.
void Observer::charge(Live& g) {
  if (g.status != GStatus::Running) return;
  (g.work != nullptr ? observation.collector.*g.work : g.burst) += now_ - std::exchange(g.since, now_);
}

void Observer::record(Live& g, Deed deed, Duration length, LifeId other) {
  const Duration burst = std::exchange(g.burst, 0);
  if (g.holding >= 0) g.holding = passesScheduler(deed) ? -1 : g.holding + burst;
  if (g.life == kNoLife) return;
  observation.acts.push_back(
      {now_, static_cast<float>(burst), static_cast<float>(length), g.life, other, deed});
}

void Observer::takeOfGoroutine(const Event& event, Live& g) {
  charge(g);
  GStatus next = GStatus::Running;
  switch (event.kind()) {
    case Kind::GRun:
      run(event, g);
      break;
    case Kind::GYield:
      g.yielded = event.as<ev::GYield>().cause == YieldCause::Gosched;
      g.readiedByGoroutine = false;
      if (event.as<ev::GYield>().cause == YieldCause::SyscallExit) {
        ++observation.returnsWithoutP;
      } else {
        processor(event.p).vacated = now_;
      }
      next = GStatus::Runnable;
      break;
    case Kind::GPark:
      g.reason = event.as<ev::GPark>().reason;
      processor(event.p).vacated = now_;
      next = GStatus::Waiting;
      break;
    case Kind::GReady:
      ready(event, g);
      next = GStatus::Runnable;
      break;
    case Kind::GSyscall:
      next = GStatus::Syscall;
      break;
    case Kind::GSysret:
      record(g, deedOf(event.as<ev::GSysret>().call), now_ - g.since);
      break;
    case Kind::GExit:
      record(g, Deed::Finish);
      if (g.life != kNoLife) observation.lives[g.life].ended = now_;
      processor(event.p).vacated = now_;
      return live_.erase(event.g);
    case Kind::GcWork:
      g.work = accountOf(event.as<ev::GcWork>());
      return;
    case Kind::GStack:
      g.inRuntimeGc = header_->names[event.as<ev::GStack>().stack].find("runtime.GC ") != std::string::npos;
      return;
    case Kind::GNamed:
      return identify(g, event.as<ev::GNamed>());
    default:
      return;
  }
  g.status = next;
  g.since = now_;
}

void Observer::run(const Event& event, Live& g) {
  const Processor was = std::exchange(processor(event.p), {});
  if (was.vacated >= g.since) observation.switching.add(now_ - was.vacated);
  if (was.acquired >= g.since && g.readiedByGoroutine) observation.waking.add(now_ - g.since);
  if (!std::exchange(g.yielded, false)) return;
  if (g.work == &CollectorObservation::sweeping) {
    ++observation.collector.sweeperYields;
  } else if (g.inRuntimeGc) {
    observation.collector.sweeping += std::exchange(g.burst, 0);
  } else {
    record(g, Deed::Yield);
  }
}

void Observer::ready(const Event& event, Live& g) {
  const auto ready = event.as<ev::GReady>();
  g.readiedByGoroutine = ready.by != kNoG;
  // The simulated collector makes these waits itself.
  const bool forCollector = g.reason == WaitReason::GcAssist || g.reason == WaitReason::GcCycle ||
                            g.reason == WaitReason::WorldLock || g.reason == WaitReason::Preempted ||
                            g.inRuntimeGc;
  if (g.life == kNoLife || forCollector) return;
  const Duration length = now_ - g.since;
  observation.lives[g.life].started = std::min(observation.lives[g.life].started, now_);
  if (ready.cause == ReadyCause::Netpoll) return record(g, Deed::Network, length);

  Live* waker = live_.find(ready.by);
  if (waker == nullptr || waker->life == kNoLife) {
    // A wait of no known kind that the runtime ends is from before the trace.
    if (g.reason != WaitReason::Unknown) record(g, Deed::Sleep, length);
    return;
  }
  charge(*waker);
  if (ready.cause == ReadyCause::Mutex) {
    if (waker->holding >= 0) {
      observation.mutexHolds[observation.lives[waker->life].name].add(std::exchange(waker->holding, -1) +
                                                                      waker->burst);
    }
    record(g, Deed::Lock, length);
    g.holding = 0;
  } else {
    record(*waker, Deed::Wake, 0, g.life);
    record(g, observation.lives[waker->life].parent == g.life ? Deed::Join : Deed::Woken, length,
           waker->life);
  }
}

// Null unless the event's goroutine is the program's.
Observer::Live* Observer::ofProgram(const Event& event) {
  Live* g = live_.find(event.g);
  return g != nullptr && g->life != kNoLife ? g : nullptr;
}

void Observer::changeHeap(const Event& event) {
  const ev::Heap before = std::exchange(heap_, event.as<ev::Heap>());
  if (before.bytes == 0 || heap_.bytes <= before.bytes) return;
  const Live* g = ofProgram(event);
  double& allocated = g != nullptr ? observation.lives[g->life].allocated : observation.allocatedByNoOne;
  allocated += static_cast<double>(heap_.bytes - before.bytes);
}

void Observer::changeGc(const Event& event) {
  const auto gc = event.as<ev::Gc>();
  cycleJustFinished_ = gc.phase == GcPhase::Finished;
  if (gc.phase != GcPhase::Started) return;
  CollectorObservation& collector = observation.collector;
  collector.peak.add(static_cast<std::int64_t>(heap_.bytes));
  collector.goal.add(static_cast<std::int64_t>(heap_.goal));
  if (Live* g = ofProgram(event); g != nullptr && gc.trigger == GcTrigger::Forced) {
    charge(*g);
    record(*g, Deed::Collect);
  } else {
    collector.starts[gc.trigger].push_back(now_);
  }
}

void Observer::changeWorld(const ev::Stw& stop) {
  if (stop.phase == StwPhase::Requested) stopRequested_ = now_;
  if (stop.phase != StwPhase::Restarted) return;
  const bool forTracer = header_->names[stop.name].ends_with(" trace");
  if (std::exchange(cycleJustFinished_, false)) {
    ++observation.collector.cycles;
    observation.collector.live.add(static_cast<std::int64_t>(heap_.bytes));
  } else if (stop.reason == StwReason::Other && !forTracer) {
    observation.otherStops.push_back(stopRequested_);
    observation.otherStopLength.add(now_ - stopRequested_);
  }
}

}  // namespace gmpsim::derive
