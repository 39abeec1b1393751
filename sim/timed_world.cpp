#include "sim/timed_world.hpp"

#include <algorithm>
#include <numbers>

#include "core/base/text.hpp"  // for errors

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
      cpus_(machine, log),
      jitter_(Random::derive(spec_.seed, "jitter")),
      nextCheck_(std::min(spec_.duration, kMillisecond)),
      stallWatch_(machine, spec_),
      process_(workload, rt::simulatedHardware(machine, spec_.policy), {*this, poller_, sockets_}, &log,
               &os_.network) {}

void TimedWorld::run() {
  addThread(process_.runtime().firstThread(), 0);
  runFrom(nextToAct());
  process_.runtime().rethrowFailure();
}

void TimedWorld::addThread(M& m, Time when) { cpus_.wake(threads_.emplace_back(m), when); }

Fiber* TimedWorld::nextToAct() {
  rt::Runtime& runtime = process_.runtime();
  while (!runtime.ended.load(std::memory_order_relaxed)) {
    const Time inside = cpus_.nextDue();
    const Time outside = peers_.nextDue();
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
      current_ = static_cast<OsThread*>(thread);
      os_.clock.now = inside;
      current_->m.clock = inside;
      current_->m.horizon = horizon();
      return &current_->fiber;
    }
  }
  return nullptr;
}

// Now and then, whatever the threads are doing: should the run end? Checks change nothing else, and their
// times follow from the run alone, so that a stall is always found at the same moment.
void TimedWorld::checkForEnd() {
  rt::Runtime& runtime = process_.runtime();
  if (os_.clock.now >= spec_.duration)
    return runtime.stop(os_.clock.now, Outcome::Finished, EndReason::Duration);
  if (os_.clock.now >= limits::kDuration)
    throw Error("the run has not ended after a year of virtual time; give it a duration");
  if (spec_.endsOnlyByMishap && log_.count() >= limits::kEndlessEvents)
    rt::failEndlessRun(formatCount(limits::kEndlessEvents) + " events");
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
  m.horizon = std::min(m.horizon, peers_.nextDue());
  if (clientsEndTheRun()) dispatch();
}

void TimedWorld::catchUp(M& m) {
  cpus_.runUntil(osThreadOf(m), m.clock);
  dispatch();
}

void TimedWorld::blockFor(M& m, Duration duration) {
  cpus_.block(osThreadOf(m), m.clock, after(m.clock, duration));
  dispatch();
}

// A longer sleep ends later still, as the CPU has gone into a deeper idle state.
Duration TimedWorld::withSlack(Duration timeout) const {
  constexpr Duration kLongSleep = 5 * kMillisecond;
  if (timeout == kForever) return kForever;
  const double depth = static_cast<double>(std::min(timeout, kLongSleep)) / kLongSleep;
  const auto extra =
      static_cast<Duration>(static_cast<double>(costs_.longSleepSlack - costs_.sleepSlack) * depth);
  return after(timeout, costs_.sleepSlack + extra);
}

Duration TimedWorld::wakeDelay(Duration median) {
  if (!cpus_.anyIdle()) return costs_.threadSwitch;
  // A delay that has been set far below its default varies less, and stays positive.
  const auto jitter = static_cast<double>(std::min(costs_.wakeJitter, median));
  return median + static_cast<Duration>(jitter * (jitter_.exponential() - std::numbers::ln2));
}

void TimedWorld::resumeFromKernel(M& m) {
  cpus_.wake(osThreadOf(m), os_.clock.now + wakeDelay(costs_.epollWakeDelay));
  if (current_ != nullptr) current_->m.horizon = std::min(current_->m.horizon, cpus_.nextDue());
}

void TimedWorld::startThread(M& m, M& thread) {
  addThread(thread, m.clock + wakeDelay(costs_.futexWakeDelay));
  m.horizon = std::min(m.horizon, cpus_.nextDue());
}

bool TimedWorld::sleep(M& m, Duration timeout) {
  OsThread& osThread = osThreadOf(m);
  if (!osThread.woken) {
    osThread.sleeping = true;
    blockFor(m, withSlack(timeout));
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
  cpus_.wake(osThread, m.clock + wakeDelay(costs_.futexWakeDelay));
  m.horizon = std::min(m.horizon, cpus_.nextDue());
  m.charge(cpus_.anyIdle() ? costs_.futexWakeCall : costs_.threadSwitch);
}

void TimedWorld::nap(M& m, Duration duration) { blockFor(m, withSlack(duration)); }

void TimedWorld::block(M& m, Duration duration) {
  m.charge(costs_.syscallEntry + costs_.syscall);
  if (duration > 0) blockFor(m, duration);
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
    m.horizon = std::min(m.horizon, cpus_.nextDue());
  }
  m.charge(costs_.signalCall);
}

}  // namespace gmpsim::sim
