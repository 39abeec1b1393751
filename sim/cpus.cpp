#include "sim/cpus.hpp"

#include <algorithm>
#include <utility>

namespace gmpsim::sim {

Cpus::Cpus(const Machine& machine, EventLog& log)
    : cpus_(machine.cpus),
      slice_(machine.costs.osSlice),
      sleepCost_(machine.costs.threadSleep),
      period_(machine.quotaPeriod),
      budget_(machine.quota > 0 ? static_cast<Duration>(
                                      std::clamp(machine.quota * static_cast<double>(period_), 1.0, 0x1p60))
                                : 0),
      log_(log),
      periodEnd_(period_) {}

void Cpus::add(Thread& thread) { thread.node = blocked_.insert(blocked_.end(), &thread); }

void Cpus::plan(Thread& thread, Time when) {
  const Entry entry{static_cast<__uint128_t>(when) << 64 | planned_++, &thread};
  if (thread.place == Thread::kNowhere) return agenda_.push(entry);
  agenda_.replace(thread.place, entry);
}

void Cpus::unplan(Thread& thread) {
  agenda_.erase(thread.place);
  thread.place = Thread::kNowhere;
}

std::list<Thread*>& Cpus::listOf(Thread::State state) {
  return state == Thread::State::Blocked ? blocked_ : (state == Thread::State::Running ? running_ : waiting_);
}

void Cpus::move(Thread& thread, Thread::State state, bool front) {
  std::list<Thread*>& to = listOf(state);
  to.splice(front ? to.begin() : to.end(), listOf(thread.state), thread.node);
  thread.state = state;
}

void Cpus::block(Thread& thread, Time now, Time when) {
  account(now);
  move(thread, Thread::State::Blocked);
  if (when != kForever) plan(thread, when);
  fillCpus(now);
}

void Cpus::wake(Thread& thread, Time when) {
  if (thread.state != Thread::State::Blocked) return;
  if (thread.place == Thread::kNowhere || when < plannedFor(thread)) plan(thread, when);
}

Duration Cpus::interrupt(Thread& thread, Time when) {
  if (thread.state == Thread::State::Waiting) return std::exchange(thread.owed, 0);
  const Duration cut = std::max<Duration>(0, plannedFor(thread) - when);
  if (cut > 0) plan(thread, when);
  return cut;
}

Thread* Cpus::step() {
  if (agenda_.empty() || upkeep_ <= agenda_.top().when()) {
    doUpkeep(upkeep_);
    return nullptr;
  }
  const Time now = agenda_.top().when();
  Thread& thread = *agenda_.top().thread;
  unplan(thread);
  if (thread.state == Thread::State::Blocked) admit(thread, now);
  return thread.state == Thread::State::Running ? &thread : nullptr;
}

void Cpus::admit(Thread& thread, Time now) {
  account(now);
  // The kernel's work of putting it to sleep and resuming it lies within its wait, but counts as CPU time.
  if (anyIdle()) use(std::min<__int128_t>(sleepCost_, __int128_t{now} * cpus_ - usedInAll_));
  thread.owed = 0;
  thread.since = now;
  if (!throttled_ && !anyIdle()) deschedule(*running_.front(), now, true);
  move(thread, throttled_ ? Thread::State::Waiting : Thread::State::Running);
  planUpkeep(now);
}

void Cpus::deschedule(Thread& thread, Time now, bool front) {
  thread.owed = plannedFor(thread) - now;
  unplan(thread);
  move(thread, Thread::State::Waiting, front);
  if (!throttled_) show(thread, now, true);
}

void Cpus::fillCpus(Time now) {
  while (!waiting_.empty() && !throttled_ && anyIdle()) {
    Thread& thread = *waiting_.front();
    move(thread, Thread::State::Running);
    thread.since = now;
    plan(thread, after(now, thread.owed));
    show(thread, now, false);
  }
  planUpkeep(now);
}

void Cpus::show(Thread& thread, Time now, bool off) {
  if (std::exchange(thread.shownOff, off) != off)
    log_.append(Event::outside(now, ev::Descheduled{thread.id, off}));
}

Duration Cpus::usedUntil(Time now) {
  account(now);
  return static_cast<Duration>(std::min<__int128_t>(usedInAll_, kForever));
}

void Cpus::use(__int128_t time) {
  usedInAll_ += time;
  if (budget_ != 0) used_ += static_cast<Duration>(time);
}

// Under a quota, upkeep comes at each period's end while any thread runs, so no stretch here spans one.
void Cpus::account(Time now) {
  use(__int128_t{now - std::exchange(accounted_, now)} * static_cast<Duration>(running_.size()));
  if (budget_ == 0 || now < periodEnd_) return;
  used_ = 0;
  periodEnd_ = now - now % period_ + period_;
}

void Cpus::doUpkeep(Time now) {
  account(now);
  const bool spent = budget_ != 0 && used_ >= budget_;
  const bool thaws = throttled_ && !spent;
  if (spent != throttled_) {
    throttled_ = spent;
    log_.append(Event::outside(now, ev::Throttle{spent}));
    while (spent && !running_.empty()) deschedule(*running_.front(), now, false);
  } else if (!waiting_.empty() && !running_.empty() && now - running_.front()->since >= slice_) {
    deschedule(*running_.front(), now, false);
  }
  fillCpus(now);
  if (!thaws) return;
  for (Thread* thread : waiting_) show(*thread, now, true);
}

void Cpus::planUpkeep(Time now) {
  upkeep_ = waiting_.empty() || throttled_ ? kForever : std::max(now, running_.front()->since + slice_);
  if (budget_ == 0 || (running_.empty() && !throttled_ && used_ < budget_)) return;
  upkeep_ = std::min(upkeep_, periodEnd_);
  if (throttled_) return;
  const auto users = std::max<Duration>(1, static_cast<Duration>(running_.size()));
  upkeep_ = std::min(upkeep_, now + std::max<Duration>(0, (budget_ - used_ + users - 1) / users));
}

}  // namespace gmpsim::sim
