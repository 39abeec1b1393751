#include "sim/timed_world.hpp"

#include <algorithm>
#include <numbers>

#include "core/base/text.hpp"
#include "sim/simulate.hpp"

namespace gmpsim::sim {

using rt::M;

void simulate(const Scenario& scenario, TraceSink& sink, Progress* progress) {
  EventLog log(rt::headerFor(scenario, Source::Simulated), sink);
  TimedWorld(scenario, log, progress).run();
  log.finish();
}

TimedWorld::Host::Host(M& itsM)
    : m(itsM), fiber([](void* thread) { rt::runThread(*static_cast<M*>(thread)); }, &itsM) {
  id = m.id;
  m.host = this;
}

TimedWorld::TimedWorld(const Scenario& scenario, EventLog& log, Progress* progress)
    : KernelWorld(scenario, log),
      progress_(progress),
      cpus_(scenario.machine, log),
      jitter_(Random::derive(scenario.seed, "jitter")),
      nextLook_(std::min(scenario.duration, kMillisecond)),
      stallWatch_(scenario),
      interpreter_(scenario, *this, &log, rt::simulatedHardware(scenario), this) {}

void TimedWorld::run() {
  addThread(interpreter_.runtime().firstThread(), 0);
  driver_.run([this] { return nextToAct(); });
  interpreter_.runtime().rethrowFailure();
}

void TimedWorld::addThread(M& m, Time when) {
  cpus_.add(hosts_.emplace_back(m));
  cpus_.wake(hosts_.back(), when);
}

void TimedWorld::dispatch(M& m) {
  driver_.dispatch(hostOf(m).fiber, [this] { return nextToAct(); });
}

Fiber* TimedWorld::nextToAct() {
  rt::Runtime& runtime = interpreter_.runtime();
  while (!runtime.ended.load(std::memory_order_relaxed)) {
    const Time inside = cpus_.nextDue();
    const Time outside = peers_.nextDue();
    if (clientsEndTheRun()) {
      runtime.stop(time_, Outcome::Finished, EndReason::ClientsDone);
    } else if (nextLook_ <= std::min(inside, outside)) {
      time_ = nextLook_;
      lookAround();
    } else if (outside <= inside) {
      runOutside(outside);
    } else if (Thread* thread = cpus_.step()) {
      current_ = static_cast<Host*>(thread);
      time_ = current_->m.clock = inside;
      current_->m.horizon = horizon();
      return &current_->fiber;
    }
  }
  return nullptr;
}

// Now and then, whatever the threads are doing: should the run end? Looks change nothing else, and their
// times follow from the run alone, so that a stall is always found at the same moment.
void TimedWorld::lookAround() {
  constexpr std::uint64_t kEventsPerLook = 20'000;
  rt::Runtime& runtime = interpreter_.runtime();
  if (time_ >= scenario_.duration) return runtime.stop(time_, Outcome::Finished, EndReason::Duration);
  if (time_ >= limits::kDuration)
    throw Error("the run has not ended after a year of virtual time; give it a duration");
  if (scenario_.endsOnlyByMishap && log_.count() >= limits::kEndlessEvents)
    rt::failEndlessRun(formatCount(limits::kEndlessEvents) + " events");
  if (log_.failed() || (progress_ != nullptr && progress_->cancel)) {
    return runtime.stop(time_, Outcome::Interrupted, EndReason::Cancelled);
  }
  if (progress_ != nullptr) progress_->fraction = peers_.progress(time_);
  if (scenario_.duration == kForever && stallWatch_.stalled(runtime, peers_, time_)) {
    return runtime.stop(time_, Outcome::Stalled, EndReason::NoProgress);
  }
  const bool quiet = log_.count() - std::exchange(eventsAtLook_, log_.count()) < kEventsPerLook;
  lookEvery_ = std::clamp(quiet ? 2 * lookEvery_ : lookEvery_ / 2, kMillisecond, kSecond);
  nextLook_ = std::min(time_ + lookEvery_, scenario_.duration);
}

void TimedWorld::outsideChanged(M& m) {
  m.horizon = std::min(m.horizon, peers_.nextDue());
  if (clientsEndTheRun()) dispatch(m);
}

void TimedWorld::catchUp(M& m) {
  cpus_.runUntil(hostOf(m), m.clock);
  dispatch(m);
}

void TimedWorld::blockFor(M& m, Duration duration) {
  cpus_.block(hostOf(m), m.clock, after(m.clock, duration));
  dispatch(m);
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
  cpus_.wake(hostOf(m), time_ + wakeDelay(costs_.epollWakeDelay));
  if (current_ != nullptr) current_->m.horizon = std::min(current_->m.horizon, cpus_.nextDue());
}

void TimedWorld::startThread(M& m, M& thread) {
  addThread(thread, m.clock + wakeDelay(costs_.futexWakeDelay));
  m.horizon = std::min(m.horizon, cpus_.nextDue());
}

bool TimedWorld::sleep(M& m, Duration timeout) {
  Host& host = hostOf(m);
  if (!host.woken) {
    host.sleeping = true;
    blockFor(m, withSlack(timeout));
    host.sleeping = false;
  }
  return std::exchange(host.woken, false);
}

void TimedWorld::wake(M& m, M& sleeper) {
  Host& host = hostOf(sleeper);
  if (std::exchange(host.woken, true) || !host.sleeping) return;
  cpus_.wake(host, m.clock + wakeDelay(costs_.futexWakeDelay));
  m.horizon = std::min(m.horizon, cpus_.nextDue());
  m.charge(cpus_.anyIdle() ? costs_.futexWakeCall : costs_.threadSwitch);
}

void TimedWorld::nap(M& m, Duration duration) { blockFor(m, withSlack(duration)); }

void TimedWorld::block(M& m, Duration duration) {
  m.charge(costs_.syscallEntry + costs_.syscall);
  if (duration > 0) blockFor(m, duration);
}

Duration TimedWorld::compute(M& m, Duration duration, bool interruptible) {
  Host& host = hostOf(m);
  host.interruptible = interruptible;
  m.charge(std::min(duration, kForever - m.clock));
  host.interruptible = false;
  return std::exchange(host.unspent, 0);
}

void TimedWorld::signal(M& m, M& target) {
  Host& host = hostOf(target);
  if (std::exchange(host.interruptible, false)) {
    host.unspent = cpus_.interrupt(host, m.clock + costs_.signalDelay);
    m.horizon = std::min(m.horizon, cpus_.nextDue());
  }
  m.charge(costs_.signalCall);
}

void TimedWorld::end(M& m) { driver_.end(hostOf(m).fiber); }

}  // namespace gmpsim::sim
