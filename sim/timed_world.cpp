#include "sim/timed_world.hpp"

#include <algorithm>

#include "core/base/text.hpp"  // for errors
#include "core/base/thread.hpp"

namespace gmpsim::sim {

using rt::M;

TimedWorld::OsThread::OsThread(M& itsM)
    : m(itsM), fiber([](void* thread) { rt::runThread(*static_cast<M*>(thread)); }, &itsM) {
  tracedAs = m.id;
  m.osThread = this;
}

TimedWorld::TimedWorld(const Machine& machine, const rt::Workload& workload, EventLog& log,
                       Progress* progress)
    : spec_(workload.spec()),
      costs_(machine.costs),
      log_(log),
      progress_(progress),
      os_(machine, workload, *this, log),
      cpus_(machine, machine.seed.value_or(spec_.seed), log),
      nextCheck_(std::min(spec_.duration, kMillisecond)),
      stallWatch_(machine, spec_),
      process_(workload, rt::simulatedHardware(machine, spec_.policy), {*this, *poller_, sockets_}, &log,
               &os_.network) {}

void TimedWorld::run() {
  cpus_.start(threads_.emplace_back(process_.runtime().firstThread()));
  if (os_.localPeers) peerThread_.emplace(costs_, os_.network, cpus_);
  runFrom(nextToAct());
  process_.runtime().rethrowFailure();
}

Fiber* TimedWorld::nextToAct() {
  rt::Runtime& runtime = process_.runtime();
  current_ = nullptr;
  while (!runtime.ended.load(std::memory_order_relaxed)) {
    const Time inside = cpus_.nextDue();
    const Time outside = remotePeersDue();
    if (clientsEndTheRun()) {
      runtime.stop(os_.clock.now, Outcome::Finished, EndReason::ClientsDone);
    } else if (nextCheck_ <= std::min(inside, outside)) {
      os_.clock.now = nextCheck_;
      checkForEnd();
    } else if (outside <= inside) {
      os_.network.runDue(outside);
    } else {
      Thread* thread = cpus_.step();
      if (thread == nullptr) continue;
      if (thread->owner == CpuHolder::Peers) {
        runPeerThread(inside);
        continue;
      }
      current_ = static_cast<OsThread*>(thread);
      os_.clock.now = inside;
      current_->m.clock = inside;
      current_->m.horizon = horizon();
      return &current_->fiber;
    }
  }
  return nullptr;
}

void TimedWorld::runPeerThread(Time now) {
  Duration cost = 0;
  for (OsThread* thread : wokenByPeers_) {
    if (thread->inKernel) cost += cpus_.wake(*thread, now, WakeKind::Socket, &*peerThread_);
  }
  wokenByPeers_.clear();
  if (cost > 0) return cpus_.runUntil(*peerThread_, now + cost);
  peerThread_->act(now);
}

// Now and then, whatever the threads are doing: should the run end? Checks change nothing else, and their
// times follow from the run alone, so that a stall is always found at the same moment.
void TimedWorld::checkForEnd() {
  rt::Runtime& runtime = process_.runtime();
  if (os_.clock.now >= spec_.duration) {
    if (peerThread_) os_.network.startOverdue(os_.clock.now);
    return runtime.stop(os_.clock.now, Outcome::Finished, EndReason::Duration);
  }
  if (os_.clock.now >= limits::kDuration)
    throw Error("the run has not ended after a year of virtual time; give it a duration");
  if (spec_.endsOnlyByMishap && log_.count() >= limits::kEndlessEvents)
    rt::failEndlessRun(formatCount(limits::kEndlessEvents) + " events");
  letOthersRun();
  if (log_.failed() || (progress_ != nullptr && progress_->cancel)) {
    return runtime.stop(os_.clock.now, Outcome::Interrupted, EndReason::Cancelled);
  }
  if (progress_ != nullptr) progress_->fraction = peers_.progress(os_.clock.now);
  if (spec_.duration == kForever) stallWatch_.observe(runtime, peers_, os_.clock.now);
  if (stallWatch_.stalled(os_.clock.now))
    return runtime.stop(os_.clock.now, Outcome::Stalled, EndReason::NoProgress);
  planNextCheck();
}

// Checks grow rarer while little happens, so that an idle hour costs little and a busy run still stops soon.
void TimedWorld::planNextCheck() {
  constexpr std::uint64_t kEventsPerCheck = 20'000;
  const bool quiet = log_.count() - eventsAtCheck_ < kEventsPerCheck;
  eventsAtCheck_ = log_.count();
  checkEvery_ = std::clamp(quiet ? 2 * checkEvery_ : checkEvery_ / 2, kMillisecond, kSecond);
  nextCheck_ = std::min(os_.clock.now + checkEvery_, spec_.duration);
}

void TimedWorld::peersChanged(M& m) {
  const Duration cost = peerThread_ ? peerThread_->notify(osThreadOf(m), m.clock) : 0;
  m.horizon = horizon();
  if (cost > 0) m.charge(cost);
  if (clientsEndTheRun()) dispatch();
}

void TimedWorld::catchUp(M& m) {
  cpus_.runUntil(osThreadOf(m), m.clock);
  dispatch();
}

void TimedWorld::blockFor(M& m, Duration duration, WakeKind atEnd) {
  cpus_.block(osThreadOf(m), m.clock, after(m.clock, duration), atEnd);
  dispatch();
}

void TimedWorld::sleepFor(M& m, Duration timeout) {
  blockFor(m, after(timeout, cpus_.timerSlack()), WakeKind::Timer);
}

void TimedWorld::waitInKernel(M& m, Duration timeout) {
  osThreadOf(m).inKernel = true;
  sleepFor(m, timeout);
  osThreadOf(m).inKernel = false;
}

void TimedWorld::resumeFromKernel(M& m) {
  if (current_ == nullptr && peerThread_) return wokenByPeers_.push_back(&osThreadOf(m));
  cpus_.wake(osThreadOf(m), os_.clock.now, WakeKind::Socket, current_);
  if (current_ != nullptr) pullHorizonIn(current_->m);
}

void TimedWorld::startThread(M& m, M& thread) {
  cpus_.wake(threads_.emplace_back(thread), m.clock, WakeKind::Creation, &osThreadOf(m));
  pullHorizonIn(m);
}

bool TimedWorld::sleep(M& m, Duration timeout) {
  OsThread& osThread = osThreadOf(m);
  if (!osThread.woken) {
    osThread.sleeping = true;
    sleepFor(m, timeout);
    osThread.sleeping = false;
  }
  const bool woken = osThread.woken;
  osThread.woken = false;
  return woken;
}

void TimedWorld::wake(M& m, M& sleeper) {
  OsThread& osThread = osThreadOf(sleeper);
  const bool needsWaking = osThread.sleeping && !osThread.woken;
  osThread.woken = true;
  if (!needsWaking) return;
  const Duration cost = cpus_.wake(osThread, m.clock, WakeKind::Futex, &osThreadOf(m));
  pullHorizonIn(m);
  m.charge(cost);
}

void TimedWorld::setQuota(M& m, double cpus) {
  cpus_.setQuota(cpus, m.clock);
  pullHorizonIn(m);
}

void TimedWorld::nap(M& m, Duration duration) { sleepFor(m, duration); }

void TimedWorld::block(M& m, Duration duration) {
  m.charge(costs_.syscallEntry + costs_.syscall);
  if (duration > 0) blockFor(m, duration, WakeKind::OnTime);
}

Duration TimedWorld::compute(M& m, Duration duration, bool interruptible) {
  OsThread& osThread = osThreadOf(m);
  osThread.interruptible = interruptible;
  m.charge(std::min(duration, kForever - m.clock));
  osThread.interruptible = false;
  const Duration unspent = osThread.unspent;
  osThread.unspent = 0;
  return unspent;
}

void TimedWorld::signal(M& m, M& target) {
  OsThread& osThread = osThreadOf(target);
  if (osThread.interruptible) {
    osThread.interruptible = false;
    osThread.unspent = cpus_.interrupt(osThread, m.clock + costs_.signalDelay);
    pullHorizonIn(m);
  }
  m.charge(costs_.signalCall);
}

}  // namespace gmpsim::sim
