// The simulated operating system's scheduler: which thread has which CPU, in virtual time.
//
// Go's scheduler assumes that an M which is awake is running. It is not when the kernel has put it behind
// another thread, or when a quota has been spent, and the M then stands still with its P and whatever locks
// it holds. This supplies that, as Linux does it:
//
//   Balancer    which CPU's queue a thread joins     CpuQuota     whether the process may run there
//   FairQueue   which thread of a queue runs         WakeCosts    how long a wake-up takes
//
// A thread says when it will next act, and is put on the agenda for then. If it loses its CPU first, it is
// taken off, and keeps the CPU time that it still needs; that is planned again once it has a CPU.
//
// A thread loses its CPU only in step(), never while it acts. A wake-up that should preempt it puts its CPU
// on a second agenda, as Linux sets need_resched. So does the next tick, but only if there is something to
// decide then: a thread that has a CPU to itself costs nothing, however many CPUs there are.
#pragma once

#include <algorithm>
#include <vector>

#include "core/trace/event_log.hpp"
#include "sim/cpu/balancer.hpp"
#include "sim/cpu/cpu_quota.hpp"
#include "sim/cpu/wake_costs.hpp"

namespace gmpsim::sim {

class CpuScheduler {
 public:
  // The machine must outlive it.
  CpuScheduler(const Machine& machine, std::uint64_t seed, EventLog& log);

  // The run begins, with that thread running and the neighbours already busy.
  void start(Thread& first);
  // The thread, which is running, next acts at `when`.
  void runUntil(Thread& thread, Time when) { threadsDue_.plan(thread, when); }
  // It gives up its CPU until it is woken, or until `when`, which may be kForever.
  void block(Thread& thread, Time now, Time when, WakeKind atTimeout);
  // For a thread that has never run.
  void setAlarm(Thread& thread, Time when) { threadsDue_.plan(thread, when); }
  // Wakes the thread, if it is blocked. `waker` is a running thread, or null for an interrupt. Returns the
  // CPU time that this takes the waker. A thread that has no slice of its own gets the kernel's.
  Duration wake(Thread& thread, Time now, WakeKind kind, Thread* waker);
  // Makes a thread that is using the CPU act no later than `when`. Returns the CPU time that this cuts off.
  Duration interrupt(Thread& thread, Time when);
  // In CPUs; 0 for none.
  void setQuota(double quota, Time now);
  // The thread is about to use the network. Returns the CPU time that its sleeps since the last time add.
  Duration warmCaches(Thread& thread);
  // The CPU time of the process's threads.
  Duration usedUntil(Time now);
  [[nodiscard]] Duration timerSlack() const { return wakeCosts_.timerSlack(); }

  // When step() is next needed, or kForever.
  [[nodiscard]] Time nextDue() const {
    return threadsDue_.empty() ? kernelDue_ : std::min(kernelDue_, threadsDue_.firstDue());
  }
  // Carries out what is due then. Returns the thread that is to act now, if there is one.
  Thread* step();

 private:
  // cpu_scheduler.cpp: sleeping, waking and switching.
  void account(Cpu& cpu, Time now);
  void chargeCurrent(Cpu& cpu, Time until);
  void countUse(Cpu& cpu, Duration time);
  void assign(Thread& thread, Cpu& cpu, Time now);
  void enqueue(Cpu& cpu, Thread& thread, Time now, Duration sliceLeft);
  bool offerCpu(Cpu& cpu, Thread& thread, Time now, WakeKind kind, Duration preemptDelay);
  void leaveIdle(Cpu& cpu, Time now, WakeKind kind, bool forProcess);
  void reschedule(Cpu& cpu, Time now);
  void suspendCurrent(Cpu& cpu, Time now);
  void switchTo(Cpu& cpu, Thread& thread, Time now);
  void reportWaiting(Thread& thread, Time now, CpuHolder behind);

  // cpu_ticks.cpp: what the kernel does of its own accord.
  [[nodiscard]] Time lastTick(Time now) const { return now - (now + tickPhase_) % tick_; }
  void planKernel(Cpu& cpu, Time now);
  void runKernel(Time now);
  void tick(Cpu& cpu, Time now);
  void migrate(Thread& thread, Cpu& to, Time now);
  void reviewQuota(Cpu& cpu, Time now);
  void returnQuotaIfUnused(Cpu& cpu, Time now);
  void hold(Cpu& cpu, Thread& thread, Time now);
  void holdProcess(Cpu& cpu, Time now);
  void releaseThrottled(Time now);

  const Duration tick_;
  const Duration tickPhase_;
  const Duration slice_;
  EventLog& log_;

  std::vector<Cpu> cpus_;
  Balancer balancer_;
  CpuQuota quota_;
  WakeCosts wakeCosts_;
  std::vector<Thread> neighbours_;
  Agenda threadsDue_;
  Agenda cpusDue_;
  Time kernelDue_ = kForever;  // the earliest of cpusDue_ and the quota
  __int128_t used_ = 0;
};

}  // namespace gmpsim::sim
