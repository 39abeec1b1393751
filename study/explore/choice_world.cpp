#include "study/explore/choice_world.hpp"

#include <algorithm>
#include <array>

namespace gmpsim::sim {

using rt::M;

namespace {

// A thread that never waits must still let the others go, and the clock move.
constexpr std::uint64_t kLongestRun = 1000;
constexpr Duration kLongestRunTakes = 100 * kMicrosecond;

}  // namespace

ChoiceWorld::ChoiceWorld(const Scenario& scenario, EventLog& log, Strategy& strategy, Course& course,
                         bool taped, std::function<bool()> found)
    : KernelWorld(scenario, log),
      strategy_(strategy),
      course_(course),
      taped_(taped),
      found_(std::move(found)),
      turnEnds_(kLongestRun),
      interpreter_(scenario, taped ? static_cast<rt::World&>(tape_) : *this, &log,
                   rt::simulatedHardware(scenario), this) {
  course.switches.clear();
  course.switchEvents.clear();
  course.preempts.clear();
  course.steps = 0;
  course.cutOff = false;
}

void ChoiceWorld::run() {
  rt::Runtime& runtime = interpreter_.runtime();
  startThread(runtime.firstThread(), runtime.firstThread());
  current_ = &hosts_.front();
  driver_.run([this] { return current_->fiber; });
  course_.outcome = runtime.outcome;
  runtime.rethrowFailure();
}

void ChoiceWorld::startThread(M& /*m*/, M& thread) {
  const Fiber::Entry entry = [](void* argument) {
    const Host& host = *static_cast<Host*>(argument);
    if (host.world->taped_) return host.world->tape_.runThread(*host.m);
    rt::runThread(*host.m);
  };
  // Two Ms may reserve new threads in one order and start them in the other.
  while (hosts_.size() <= thread.id) hosts_.push_back({this, nullptr, nullptr, kForever});
  while (course_.fibers.size() <= thread.id) course_.fibers.emplace_back(entry, nullptr);
  Host& host = hosts_[thread.id];
  host.m = &thread;
  host.fiber = &course_.fibers[thread.id];
  host.fiber->restart(entry, &host);
  thread.host = &host;
  makeReady(host);
}

void ChoiceWorld::makeReady(Host& host) {
  host.readyAt = std::min(host.readyAt, time_);
  unasked_ = 0;
}

void ChoiceWorld::offerSwitch(M& m) {
  Host& host = hostOf(m);
  if (unasked_ > 0 && course_.steps < turnEnds_) {
    --unasked_;
    ++host.place;
    ++course_.steps;
    return;
  }
  overstayed_ = course_.steps >= turnEnds_;
  if (overstayed_) {
    time_ += kLongestRunTakes;
    turnEnds_ = course_.steps + kLongestRun;
    for (Host& each : hosts_) each.preempted = each.m != nullptr && each.m->id <= m.id;
  }
  dispatch(*host.fiber, !overstayed_);
}

void ChoiceWorld::waitFor(M& m, Duration duration) {
  hostOf(m).readyAt = after(time_, duration);
  dispatch(*hostOf(m).fiber, false);
}

bool ChoiceWorld::sleep(M& m, Duration timeout) {
  Host& host = hostOf(m);
  if (!host.woken) {
    host.sleeping = true;
    waitFor(m, timeout);
    host.sleeping = false;
  }
  return std::exchange(host.woken, false);
}

void ChoiceWorld::wake(M& /*m*/, M& sleeper) {
  Host& host = hostOf(sleeper);
  host.woken = true;
  if (host.sleeping) makeReady(host);
}

// sysmon's rounds come a millisecond apart unless one is chosen sooner, or they would be most of a run. A
// thief's nap is only a chance for the others to go.
void ChoiceWorld::nap(M& m, Duration duration) {
  hostOf(m).preempted = !m.isSysmon;
  waitFor(m, m.isSysmon ? std::max(duration, kMillisecond) : 0);
}

Duration ChoiceWorld::compute(M& m, Duration duration, bool interruptible) {
  if (interruptible && m.preempt.peek()) return duration;  // the signal came just before
  const Time done = after(time_, duration);
  hostOf(m).interruptible = interruptible;
  waitFor(m, duration);
  hostOf(m).interruptible = false;
  return std::max<Duration>(0, done - time_);
}

void ChoiceWorld::signal(M& /*m*/, M& target) {
  if (hostOf(target).interruptible) makeReady(hostOf(target));
}

bool ChoiceWorld::strikes(double chance) {
  const std::array<Party, 2> parties{partyOf(current_->m->id), kFault};
  unasked_ = 0;
  return ask({parties[0], ++current_->place, ++course_.steps, true, parties, {}, chance}) == kFault;
}

Party ChoiceWorld::ask(const Choice& choice) {
  const Party chosen = strategy_.choose(choice);
  if (chosen == choice.usual()) return chosen;
  course_.switches.push_back({choice.from, choice.place, chosen});
  course_.switchEvents.push_back(log_.count());
  course_.preempts.push_back(choice.running);
  return chosen;
}

void ChoiceWorld::dispatch(Fiber& self, bool running) {
  driver_.dispatch(self, [&] {
    current_ = nextToAct(running);
    return current_ != nullptr ? current_->fiber : nullptr;
  });
}

Time ChoiceWorld::timeOf(Party party) const {
  return party == kOutside ? peers_.nextDue() : hosts_[threadOf(party)].readyAt;
}

// Those that are ready come in the usual order: the running thread, the peers, and the preempted last.
void ChoiceWorld::listParties(bool running) {
  ready_.clear();
  later_.clear();
  const auto add = [&](Party party) {
    const Time when = timeOf(party);
    if (when <= time_) return ready_.push_back(party);
    if (when >= scenario_.duration) return;
    later_.insert(
        std::find_if(later_.begin(), later_.end(), [&](Party other) { return timeOf(other) > when; }), party);
  };
  if (running) add(partyOf(current_->m->id));
  add(kOutside);
  for (const bool preempted : {false, true}) {
    for (const Host& host : hosts_) {
      if (host.m != nullptr && host.preempted == preempted && !(running && &host == current_))
        add(partyOf(host.m->id));
    }
  }
}

void ChoiceWorld::reportQuiescence() {
  for (Fd fd = 0; fd < kernel_.fdLimit(); ++fd) {
    const std::uint32_t level = kernel_.isSocket(fd) ? kernel_.maskOf(fd) : 0;
    if (level != 0) log_.append(Event::outside(time_, ev::FdLevel{fd, level}));
  }
  log_.append(Event::outside(time_, ev::Quiescent{}));
}

bool ChoiceWorld::shouldEnd() {
  rt::Runtime& runtime = interpreter_.runtime();
  const bool open = scenario_.duration == kForever;
  const bool onlyDeepSleep = later_.size() == 1 && later_[0] != kOutside &&
                             hosts_[threadOf(later_[0])].m->isSysmon && hosts_[threadOf(later_[0])].sleeping;
  course_.cutOff = course_.steps >= kMostSteps;
  if (found_ && found_()) {
    runtime.stop(time_, Outcome::Interrupted, EndReason::Finding);
  } else if (course_.cutOff) {
    runtime.stop(time_, Outcome::Interrupted, EndReason::Cancelled);
  } else if (!open && (time_ >= scenario_.duration || (ready_.empty() && later_.empty()))) {
    runtime.stop(std::max(time_, scenario_.duration), Outcome::Finished, EndReason::Duration);
  } else if (open && peers_.finished() && (ready_.empty() || overstayed_)) {
    runtime.stop(time_, Outcome::Finished, EndReason::ClientsDone);
  } else if (open && ready_.empty() && (later_.empty() || onlyDeepSleep)) {
    runtime.stop(time_, Outcome::Stalled, EndReason::NoProgress);
  }
  return runtime.ended.load(std::memory_order_relaxed);
}

ChoiceWorld::Host* ChoiceWorld::nextToAct(bool running) {
  for (;; running = false) {
    listParties(running);
    if (ready_.empty()) reportQuiescence();
    if (shouldEnd()) return nullptr;
    const Party from = current_ != nullptr ? partyOf(current_->m->id) : kOutside;
    const std::uint32_t place = current_ != nullptr ? ++current_->place : ++outsidePlace_;
    const Party chosen =
        ask({from, place, ++course_.steps, running, ready_, later_, 0, std::exchange(overstayed_, false)});
    if (running && chosen != from) current_->preempted = true;
    if (timeOf(chosen) > time_) {
      time_ = timeOf(chosen);
      turnEnds_ = course_.steps + kLongestRun;
    }
    if (chosen == kOutside) {
      current_ = nullptr;
      runOutside(time_);
      continue;
    }
    Host& host = hosts_[threadOf(chosen)];
    host.preempted = false;
    host.m->clock = time_;
    unasked_ = found_ ? 0 : strategy_.freeRun(chosen, host.place, course_.steps);
    return &host;
  }
}

}  // namespace gmpsim::sim
