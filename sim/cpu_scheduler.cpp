#include "sim/cpu_scheduler.hpp"

#include <algorithm>

namespace gmpsim::sim {

CpuScheduler::CpuScheduler(const Machine& machine, EventLog& log)
    : cpuCount_(machine.cpus),
      slice_(machine.costs.osSlice),
      sleepCost_(machine.costs.threadSleep),
      log_(log),
      quota_(machine) {
  for (std::uint32_t id = 0; id < cpuCount_; ++id) idle_.push_back({id});
}

void CpuScheduler::takeCpu(Thread& thread, Time now) {
  thread.state = Thread::State::Running;
  thread.cpu = idle_.begin();
  thread.cpu->thread = &thread;
  thread.cpu->since = now;
  busy_.splice(busy_.end(), idle_, thread.cpu);
}

void CpuScheduler::releaseCpu(Thread& thread, Thread::State next) {
  thread.state = next;
  thread.cpu->thread = nullptr;
  idle_.splice(idle_.begin(), busy_, thread.cpu);
}

void CpuScheduler::block(Thread& thread, Time now, Time when) {
  account(now);
  releaseCpu(thread, Thread::State::Blocked);
  if (when != kForever) agenda_.plan(thread, when);
  fillCpus(now);
}

void CpuScheduler::wake(Thread& thread, Time when) {
  if (thread.state != Thread::State::Blocked) return;
  if (!thread.planned() || when < agenda_.dueOf(thread)) agenda_.plan(thread, when);
}

Duration CpuScheduler::interrupt(Thread& thread, Time when) {
  if (thread.state == Thread::State::Waiting) {
    const Duration cut = thread.owed;
    thread.owed = 0;
    return cut;
  }
  const Duration cut = std::max<Duration>(0, agenda_.dueOf(thread) - when);
  if (cut > 0) agenda_.plan(thread, when);
  return cut;
}

Thread* CpuScheduler::step() {
  if (agenda_.empty() || nextTick_ <= agenda_.firstDue()) {
    tick(nextTick_);
    return nullptr;
  }
  const Time now = agenda_.firstDue();
  auto& thread = static_cast<Thread&>(agenda_.first());
  agenda_.remove(thread);
  if (thread.state == Thread::State::Blocked) admit(thread, now);
  return thread.state == Thread::State::Running ? &thread : nullptr;
}

void CpuScheduler::admit(Thread& thread, Time now) {
  account(now);
  // The kernel's work of putting it to sleep and resuming it lies within its wait, but counts as CPU time.
  if (anyIdle()) use(std::min<__int128_t>(sleepCost_, __int128_t{now} * cpuCount_ - used_));
  thread.owed = 0;
  if (quota_.throttled()) {
    thread.state = Thread::State::Waiting;
    waiting_.push_back(&thread);
  } else {
    if (!anyIdle()) waiting_.push_front(&deschedule(now));  // its slice was cut short, so it is next
    takeCpu(thread, now);
  }
  planTick(now);
}

Thread& CpuScheduler::deschedule(Time now) {
  Thread& thread = *busy_.front().thread;
  thread.owed = agenda_.dueOf(thread) - now;
  agenda_.remove(thread);
  releaseCpu(thread, Thread::State::Waiting);
  if (!quota_.throttled()) show(thread, now, true);  // one Throttle event stands for all threads
  return thread;
}

void CpuScheduler::fillCpus(Time now) {
  while (!waiting_.empty() && !quota_.throttled() && anyIdle()) {
    Thread& thread = *waiting_.front();
    waiting_.pop_front();
    takeCpu(thread, now);
    agenda_.plan(thread, after(now, thread.owed));
    show(thread, now, false);
  }
  planTick(now);
}

void CpuScheduler::show(Thread& thread, Time now, bool off) {
  if (thread.shownOff == off || thread.tracedAs == kNoM) return;
  thread.shownOff = off;
  log_.append(Event::outside(now, ev::Descheduled{thread.tracedAs, off}));
}

Duration CpuScheduler::usedUntil(Time now) {
  account(now);
  return static_cast<Duration>(std::min<__int128_t>(used_, kForever));
}

void CpuScheduler::use(__int128_t time) {
  used_ += time;
  if (quota_.limits()) quota_.spend(static_cast<Duration>(time));
}

// Comes before every change in the number of busy CPUs.
void CpuScheduler::account(Time now) {
  use(__int128_t{now - accountedUntil_} * static_cast<Duration>(busy_.size()));
  accountedUntil_ = now;
  if (quota_.limits()) quota_.refillIfDue(now);
}

void CpuScheduler::tick(Time now) {
  account(now);
  const bool wasThrottled = quota_.throttled();
  if (quota_.limits()) quota_.review();
  const bool throttled = quota_.throttled();
  if (throttled != wasThrottled) {
    log_.append(Event::outside(now, ev::Throttle{throttled}));
    while (throttled && !busy_.empty()) waiting_.push_back(&deschedule(now));
  } else if (!waiting_.empty() && !busy_.empty() && now - busy_.front().since >= slice_) {
    waiting_.push_back(&deschedule(now));
  }
  fillCpus(now);
  if (!wasThrottled || throttled) return;
  for (Thread* thread : waiting_) show(*thread, now, true);  // the quota no longer explains their wait
}

void CpuScheduler::planTick(Time now) {
  const bool sharing = !waiting_.empty() && !quota_.throttled();
  nextTick_ = sharing ? std::max(now, busy_.front().since + slice_) : kForever;
  if (quota_.limits()) nextTick_ = std::min(nextTick_, quota_.nextReview(now, busy_.size()));
}

}  // namespace gmpsim::sim
