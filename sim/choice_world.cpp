#include "sim/choice_world.hpp"

#include <algorithm>
#include <array>

namespace gmpsim::sim {

using rt::M;

namespace {

// A thread that never waits must still let the others go, and the clock move.
constexpr std::uint64_t kLongestRun = 1000;
constexpr Duration kLongestRunTakes = 100 * kMicrosecond;

}  // namespace

ChoiceWorld::ChoiceWorld(const Machine& machine, const rt::Workload& workload, EventLog& log,
                         Strategy& strategy, RunRecord& record, bool taped, std::function<bool()> found)
    : spec_(workload.spec()),
      log_(log),
      os_(machine, workload, *this, log),
      strategy_(strategy),
      record_(record),
      taped_(taped),
      found_(std::move(found)),
      turnEnds_(kLongestRun),
      process_(workload, rt::simulatedHardware(machine, spec_.policy),
               taped ? tape_.seams() : rt::World{*this, *poller_, sockets_}, &log, &os_.network) {
  record.switches.clear();
  record.switchEvents.clear();
  record.preempts.clear();
  record.steps = 0;
  record.cutOff = false;
}

void ChoiceWorld::run() {
  rt::Runtime& runtime = process_.runtime();
  startThread(runtime.firstThread(), runtime.firstThread());
  current_ = &threads_.front();
  runFrom(current_->fiber);
  record_.outcome = runtime.outcome;
  runtime.rethrowFailure();
}

void ChoiceWorld::startThread(M& /*m*/, M& thread) {
  const Fiber::Entry entry = [](void* argument) {
    const OsThread& osThread = *static_cast<OsThread*>(argument);
    if (osThread.world->taped_) return osThread.world->turns_.runThread(*osThread.m);
    rt::runThread(*osThread.m);
  };
  // Two Ms may reserve new threads in one order and start them in the other.
  while (threads_.size() <= thread.id) threads_.push_back({this, nullptr, nullptr, kForever});
  while (record_.fibers.size() <= thread.id) record_.fibers.emplace_back(entry, nullptr);
  OsThread& osThread = threads_[thread.id];
  osThread.m = &thread;
  osThread.fiber = &record_.fibers[thread.id];
  osThread.fiber->restart(entry, &osThread);
  thread.osThread = &osThread;
  makeReady(osThread);
}

void ChoiceWorld::makeReady(OsThread& osThread) {
  osThread.readyAt = std::min(osThread.readyAt, os_.clock.now);
  unasked_ = 0;
}

void ChoiceWorld::offerSwitch(M& m) {
  OsThread& osThread = osThreadOf(m);
  if (unasked_ > 0 && record_.steps < turnEnds_) {
    --unasked_;
    ++osThread.place;
    ++record_.steps;
    return;
  }
  overstayed_ = record_.steps >= turnEnds_;
  if (overstayed_) {
    os_.clock.now += kLongestRunTakes;
    turnEnds_ = record_.steps + kLongestRun;
    for (OsThread& each : threads_) each.preempted = each.m != nullptr && each.m->id <= m.id;
  }
  chooseAndSwitch(!overstayed_);
}

void ChoiceWorld::waitFor(M& m, Duration duration) {
  osThreadOf(m).readyAt = after(os_.clock.now, duration);
  chooseAndSwitch(false);
}

bool ChoiceWorld::sleep(M& m, Duration timeout) {
  OsThread& osThread = osThreadOf(m);
  if (!osThread.woken) {
    osThread.sleeping = true;
    waitFor(m, timeout);
    osThread.sleeping = false;
  }
  const bool woken = osThread.woken;
  osThread.woken = false;
  return woken;
}

void ChoiceWorld::wake(M& /*m*/, M& sleeper) {
  OsThread& osThread = osThreadOf(sleeper);
  osThread.woken = true;
  if (osThread.sleeping) makeReady(osThread);
}

// sysmon's rounds come a millisecond apart unless one is chosen sooner, or they would be most of a run. A
// thief's nap is only a chance for the others to go.
void ChoiceWorld::nap(M& m, Duration duration) {
  osThreadOf(m).preempted = !m.isSysmon;
  waitFor(m, m.isSysmon ? std::max(duration, kMillisecond) : 0);
}

Duration ChoiceWorld::compute(M& m, Duration duration, bool interruptible) {
  if (interruptible && m.preempt.peek()) return duration;  // the signal came just before
  const Time done = after(os_.clock.now, duration);
  osThreadOf(m).interruptible = interruptible;
  waitFor(m, duration);
  osThreadOf(m).interruptible = false;
  return std::max<Duration>(0, done - os_.clock.now);
}

void ChoiceWorld::signal(M& /*m*/, M& target) {
  if (osThreadOf(target).interruptible) makeReady(osThreadOf(target));
}

bool ChoiceWorld::faultStrikes(double chance, Random& /*random*/) {
  const std::array<Party, 2> parties{partyOf(current_->m->id), kFault};
  unasked_ = 0;
  ++current_->place;
  ++record_.steps;
  const Party chosen = ask({parties[0], current_->place, record_.steps, true, parties, {}, chance});
  return chosen == kFault;
}

Party ChoiceWorld::ask(const Choice& choice) {
  const Party chosen = strategy_.choose(choice);
  if (chosen == choice.usual()) return chosen;
  record_.switches.push_back({choice.from, choice.place, chosen});
  record_.switchEvents.push_back(log_.count());
  record_.preempts.push_back(choice.running);
  return chosen;
}

void ChoiceWorld::chooseAndSwitch(bool running) {
  currentCouldGoOn_ = running;
  dispatch();
}

Fiber* ChoiceWorld::nextToAct() {
  current_ = chooseThread(currentCouldGoOn_);
  return current_ != nullptr ? current_->fiber : nullptr;
}

Time ChoiceWorld::timeOf(Party party) const {
  return party == kOutside ? peers_.nextDue() : threads_[threadOf(party)].readyAt;
}

// Those that are ready come in the usual order: the running thread, the peers, and the preempted last.
void ChoiceWorld::listParties(bool running) {
  ready_.clear();
  later_.clear();
  const auto add = [&](Party party) {
    const Time when = timeOf(party);
    if (when <= os_.clock.now) return ready_.push_back(party);
    if (when >= spec_.duration) return;
    later_.insert(
        std::find_if(later_.begin(), later_.end(), [&](Party other) { return timeOf(other) > when; }), party);
  };
  if (running) add(partyOf(current_->m->id));
  add(kOutside);
  for (const bool preempted : {false, true}) {
    for (const OsThread& osThread : threads_) {
      if (osThread.m != nullptr && osThread.preempted == preempted && !(running && &osThread == current_))
        add(partyOf(osThread.m->id));
    }
  }
}

void ChoiceWorld::reportQuiescence() {
  for (Fd fd = 0; fd < os_.kernel.fdLimit(); ++fd) {
    const std::uint32_t level = os_.kernel.isSocket(fd) ? os_.kernel.maskOf(fd) : 0;
    if (level != 0) log_.append(Event::outside(os_.clock.now, ev::FdLevel{fd, level}));
  }
  log_.append(Event::outside(os_.clock.now, ev::Quiescent{}));
}

void ChoiceWorld::checkForEnd() {
  rt::Runtime& runtime = process_.runtime();
  const bool open = spec_.duration == kForever;
  const bool onlyDeepSleep = later_.size() == 1 && later_[0] != kOutside &&
                             threads_[threadOf(later_[0])].m->isSysmon &&
                             threads_[threadOf(later_[0])].sleeping;
  record_.cutOff = record_.steps >= kMostSteps;
  if (found_ && found_()) {
    runtime.stop(os_.clock.now, Outcome::Interrupted, EndReason::Finding);
  } else if (record_.cutOff) {
    runtime.stop(os_.clock.now, Outcome::Interrupted, EndReason::Cancelled);
  } else if (!open && (os_.clock.now >= spec_.duration || (ready_.empty() && later_.empty()))) {
    runtime.stop(std::max(os_.clock.now, spec_.duration), Outcome::Finished, EndReason::Duration);
  } else if (open && peers_.finished() && (ready_.empty() || overstayed_)) {
    runtime.stop(os_.clock.now, Outcome::Finished, EndReason::ClientsDone);
  } else if (open && ready_.empty() && (later_.empty() || onlyDeepSleep)) {
    runtime.stop(os_.clock.now, Outcome::Stalled, EndReason::NoProgress);
  }
}

ChoiceWorld::OsThread* ChoiceWorld::chooseThread(bool running) {
  for (;; running = false) {
    listParties(running);
    if (ready_.empty()) reportQuiescence();
    checkForEnd();
    if (process_.runtime().ended.load(std::memory_order_relaxed)) return nullptr;
    const Party from = current_ != nullptr ? partyOf(current_->m->id) : kOutside;
    std::uint32_t& place = current_ != nullptr ? current_->place : outsidePlace_;
    ++place;
    ++record_.steps;
    const Party chosen = ask({from, place, record_.steps, running, ready_, later_, 0, overstayed_});
    overstayed_ = false;
    if (running && chosen != from) current_->preempted = true;
    if (timeOf(chosen) > os_.clock.now) {
      os_.clock.now = timeOf(chosen);
      turnEnds_ = record_.steps + kLongestRun;
    }
    if (chosen == kOutside) {
      current_ = nullptr;
      os_.network.runDue(os_.clock.now);
      continue;
    }
    OsThread& osThread = threads_[threadOf(chosen)];
    osThread.preempted = false;
    osThread.m->clock = os_.clock.now;
    unasked_ = found_ ? 0 : strategy_.freeRun(chosen, osThread.place, record_.steps);
    return &osThread;
  }
}

}  // namespace gmpsim::sim
