// What the kernel does of its own accord: at ticks, and at the ends of the quota's periods.
#include <utility>

#include "sim/cpu/cpu_scheduler.hpp"

namespace gmpsim::sim {

void CpuScheduler::planKernel(Cpu& cpu, Time now) {
  const bool ticks = cpu.current != nullptr &&
                     (cpu.queue.threads().size() > 1 || (quota_.limits() && cpu.current->inProcess()));
  Time when = cpu.rescheduleAt;
  if (ticks) when = std::min(when, lastTick(std::max(now, cpu.accountedUntil)) + tick_);
  // A tick that is due at this very moment has not been taken yet.
  if (ticks && cpu.planned()) when = std::min(when, cpu.due);
  if (when == kForever) {
    if (cpu.planned()) cpusDue_.remove(cpu);
  } else if (!cpu.planned() || when != cpu.due) {
    cpusDue_.plan(cpu, when);
  }
  kernelDue_ = cpusDue_.empty() ? quota_.nextDue() : std::min(quota_.nextDue(), cpusDue_.firstDue());
}

void CpuScheduler::runKernel(Time now) {
  if (quota_.nextDue() <= now) return releaseThrottled(now);
  auto& cpu = static_cast<Cpu&>(cpusDue_.first());
  cpusDue_.remove(cpu);
  account(cpu, now);
  if (quota_.limits() && cpu.current != nullptr && cpu.current->inProcess()) reviewQuota(cpu, now);
  if (now == lastTick(now)) return tick(cpu, now);
  reschedule(cpu, now);
}

// A thread that is still within its slice goes on, even if it has had more than its share.
void CpuScheduler::tick(Cpu& cpu, Time now) {
  const Thread* const current = cpu.current;
  if (current == nullptr || cpu.rescheduleAt <= now || current->virtualTime >= current->protectedUntil)
    reschedule(cpu, now);
  const auto move = cpu.queue.runnable() > 1 ? balancer_.relieve(cpu, now) : std::nullopt;
  if (move) {
    Cpu& to = cpus_[move->to];
    migrate(*move->thread, to, now);
    offerCpu(to, *move->thread, now, WakeKind::Futex, 0);
  }
  planKernel(cpu, now);
}

void CpuScheduler::migrate(Thread& thread, Cpu& to, Time now) {
  Cpu& from = cpus_[thread.cpu];
  account(from, now);
  from.queue.remove(thread);
  balancer_.queueChanged(from, now);
  assign(thread, to, now);
  enqueue(to, thread, now, thread.deadline - thread.virtualTime);
}

// As tg_set_cfs_bandwidth does, this forgives every debt and takes back what the CPUs have drawn.
void CpuScheduler::setQuota(double quota, Time now) {
  for (Cpu& cpu : cpus_) {
    account(cpu, now);
    cpu.runtime = 1;
  }
  quota_.change(quota, now);
  for (Cpu& cpu : cpus_) planKernel(cpu, now);
}

void CpuScheduler::reviewQuota(Cpu& cpu, Time now) {
  const bool wasThrottled = quota_.anyThrottled();
  quota_.review(cpu, now);
  if (!cpu.throttled) return;
  if (!wasThrottled) log_.append(Event::outside(now, ev::Throttle{true}));
  if (cpu.current != nullptr && cpu.current->inProcess()) cpu.rescheduleAt = now;
}

void CpuScheduler::returnQuotaIfUnused(Cpu& cpu, Time now) {
  const auto wantsCpu = [](const Thread* thread) {
    return thread->inProcess() && thread->state != Thread::State::Blocked;
  };
  if (std::any_of(cpu.queue.threads().begin(), cpu.queue.threads().end(), wantsCpu))
    return reviewQuota(cpu, now);
  quota_.takeBack(cpu, now);
}

void CpuScheduler::hold(Cpu& cpu, Thread& thread, Time now) {
  cpu.queue.remove(thread);
  cpu.held.push_back(&thread);
  reportWaiting(thread, now, CpuHolder::Quota);
}

void CpuScheduler::holdProcess(Cpu& cpu, Time now) {
  if (cpu.current != nullptr && cpu.current->inProcess()) suspendCurrent(cpu, now);
  const std::vector<Thread*> threads = cpu.queue.threads();
  for (Thread* thread : threads) {
    if (thread->inProcess() && thread->state == Thread::State::Waiting) hold(cpu, *thread, now);
  }
  balancer_.queueChanged(cpu, now);
}

void CpuScheduler::releaseThrottled(Time now) {
  const std::vector<Cpu*> released = quota_.distribute(now);
  if (!quota_.anyThrottled()) log_.append(Event::outside(now, ev::Throttle{false}));
  for (Cpu* cpu : released) {
    const std::vector<Thread*> held = std::exchange(cpu->held, {});
    for (Thread* thread : held) {
      enqueue(*cpu, *thread, now, thread->deadline - thread->virtualTime);
      offerCpu(*cpu, *thread, now, WakeKind::OnTime, 0);
    }
  }
  planKernel(cpus_.front(), now);
}

}  // namespace gmpsim::sim
