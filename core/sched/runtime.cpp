// The beginning and the end of a run.
#include "core/sched/runtime.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/sched/goroutine.hpp"
#include "core/sched/schedule.hpp"
#include "core/sched/stop_the_world.hpp"
#include "core/sched/sysmon.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

// Only the first ending counts.
void recordEnd(Runtime& rt, Event last, const std::exception_ptr& failure = nullptr) {
  const std::lock_guard<std::mutex> locked(rt.endMutex);
  if (rt.ended) return;
  rt.ended = true;
  rt.outcome = last.as<ev::RunEnd>().outcome;
  rt.failure = failure;
  if (rt.log != nullptr) rt.log->close(last);
}

Event endEvent(M& m, Outcome outcome, EndReason reason, std::string_view message) {
  const GId g = m.curg != nullptr ? m.curg->id : kNoG;
  return Event::make(m.clock, m.id, m.pid, g,
                     ev::RunEnd{outcome, reason, internName(m, message), m.world.threads.cpuUsed(m.clock)});
}

void boot(M& m) {
  Runtime& rt = m.rt;
  rt.sched.threads = 1;
  rt.sched.busyThreads = 1;
  m.emit(kNoG, ev::MStart{m.id, kNoP, StartCause::Boot, false, true});
  m.status = MStatus::Starting;
  setStatus(m, MStatus::Active);
  {
    const Locked locked(m, rt.sched.lock);
    resizeProcs(m, rt.initialProcs);
  }
  G& g = createGoroutine(m, {GRole::User, rt.mainName, 0});
  setBody(g, rt.main(g));
  m.p->queue.putNext(m, g, MoveCause::Go);
  startSysmon(m);
}

}  // namespace

M::M(Runtime& runtime, MId itsId)
    : ThreadContext(runtime.world, runtime.world.threads.mode(), itsId),
      rt(runtime),
      log(runtime.log),
      random(Random::derive(Random::derive(runtime.seed, "threads"), itsId)),
      ownFrames(runtime.frames),
      frames(mode == Mode::Timed && itsId > 0 ? runtime.firstThread().ownFrames : ownFrames) {}

std::uint32_t defaultProcs(const Policy& policy, std::uint32_t cpus, double quota) {
  if (!policy.quotaAware || quota <= 0) return cpus;
  return static_cast<std::uint32_t>(std::min<double>(cpus, std::max(2.0, std::ceil(quota))));
}

Runtime::Runtime(World itsWorld, const Config& config, EventLog* itsLog, NameId itsMainName, Main itsMain)
    : world(itsWorld),
      policy(config.policy),
      costs(config.costs),
      cpus(config.cpus),
      initialProcs(config.procs),
      seed(config.seed),
      log(itsLog),
      mainName(itsMainName),
      main(std::move(itsMain)),
      poller(config.policy),
      gc(config.policy, config.gc),
      holds(config.holds) {
  ms.append(*this, MId{0});
}

void Runtime::stop(Time now, Outcome why, EndReason reason) {
  recordEnd(*this, Event::outside(now, ev::RunEnd{why, reason, 0, world.threads.cpuUsed(now)}));
}

void Runtime::destroyGoroutines() {
  for (std::uint32_t slot = 0; slot < gs.size(); ++slot) gs[slot].m = nullptr;
  for (std::uint32_t slot = 0; slot < gs.size(); ++slot) {
    const std::coroutine_handle<> root = std::exchange(gs[slot].root, nullptr);
    if (root) root.destroy();
  }
}

void Runtime::rethrowFailure() const {
  if (failure == nullptr) return;
  try {
    std::rethrow_exception(failure);
  } catch (const InternalError& error) {
    const std::string where = log != nullptr ? ", at event " + std::to_string(log->count()) : "";
    throw InternalError(error.what() + (", with seed " + std::to_string(seed)) + where);
  }
}

void runThread(M& m) {
  try {
    if (m.id == 0) {
      boot(m);
    } else {
      beginThread(m);
    }
    if (m.isSysmon) runSysmon(m);
    schedule(m);
  } catch (...) {
    failRun(m, std::current_exception());
  }
}

void failRun(M& m, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const RunEnded&) {
    return;
  } catch (const std::exception& error) {
    recordEnd(m.rt, endEvent(m, Outcome::Panic, EndReason::Exception, error.what()), failure);
  } catch (...) {
    recordEnd(m.rt, endEvent(m, Outcome::Panic, EndReason::Exception, {}), failure);
  }
  m.world.threads.end(m);
}

void endRun(M& m, Outcome outcome, EndReason reason, std::string_view message) {
  recordEnd(m.rt, endEvent(m, outcome, reason, message));
  m.world.threads.end(m);
  throw RunEnded();
}

void holdIfAsked(M& m, Point point) {
  Duration duration = 0;
  for (Hold& hold : m.rt.holds) {
    if (hold.point != point || m.now() < hold.from) continue;
    const Locked locked(m, m.rt.holdLock);
    if (hold.times == 0) continue;
    if (hold.times != kEndless) --hold.times;
    duration += hold.duration;
  }
  if (duration == 0) return;
  m.emit(kNoG, ev::Hold{point, duration});
  m.world.threads.compute(m, duration, false);
}

}  // namespace gmpsim::rt
