#include "sim/cpu/cpu_scheduler.hpp"

#include <bit>

namespace gmpsim::sim {
namespace {

std::vector<Cpu> makeCpus(const Machine& machine) {
  std::vector<Cpu> cpus;
  cpus.reserve(machine.cpus);
  for (CpuId id = 0; id < machine.cpus; ++id) cpus.emplace_back(id, machine.costs.osSlice);
  return cpus;
}

// Linux's base_slice_ns: 0.7 ms, and as much again for each doubling of the CPUs up to eight.
Duration baseSlice(const Machine& machine) {
  const auto factor = static_cast<Duration>(std::bit_width(std::min(machine.cpus, 8U)));
  return std::min(700 * kMicrosecond * factor, machine.costs.osSlice);
}

Duration drawTickPhase(Duration tick, std::uint64_t seed) {
  return static_cast<Duration>(Random(Random::derive(seed, "tick")).below(static_cast<std::uint64_t>(tick)));
}

}  // namespace

CpuScheduler::CpuScheduler(const Machine& machine, std::uint64_t seed, EventLog& log)
    : tick_(machine.costs.osSlice),
      tickPhase_(drawTickPhase(tick_, seed)),
      slice_(baseSlice(machine)),
      log_(log),
      cpus_(makeCpus(machine)),
      balancer_(cpus_, Random::derive(seed, "balancer")),
      quota_(machine, Random::derive(seed, "quota")),
      wakeCosts_(machine.costs, Random::derive(seed, "jitter")),
      neighbours_(machine.neighbours) {}

void CpuScheduler::start(Thread& first) {
  wake(first, 0, WakeKind::OnTime, nullptr);
  auto id = static_cast<CpuId>(cpus_.size());
  for (Thread& neighbour : neighbours_) {
    id = (id == 0 ? static_cast<CpuId>(cpus_.size()) : id) - 1;
    Cpu& cpu = cpus_[id];
    neighbour.owner = CpuHolder::Neighbour;
    neighbour.slice = slice_;
    neighbour.owed = kForever;
    neighbour.cpu = id;
    neighbour.load.add(0, 1);
    neighbour.load.setLevel(0, 1);
    cpu.load.add(0, 1);
    enqueue(cpu, neighbour, 0, slice_);
    offerCpu(cpu, neighbour, 0, WakeKind::OnTime, 0);
  }
}

void CpuScheduler::countUse(Cpu& cpu, Duration time) {
  used_ += time;
  if (quota_.limits()) cpu.runtime -= time;
}

void CpuScheduler::chargeCurrent(Cpu& cpu, Time until) {
  if (until <= cpu.accountedUntil) return;
  const Duration time = until - cpu.accountedUntil;
  cpu.accountedUntil = until;
  cpu.queue.charge(*cpu.current, time);
  if (cpu.current->inProcess()) countUse(cpu, time);
}

// Comes before every change of a CPU's queue. A tick that had nothing to decide has still renewed the slice.
void CpuScheduler::account(Cpu& cpu, Time now) {
  if (cpu.current == nullptr) return;
  chargeCurrent(cpu, lastTick(now));
  chargeCurrent(cpu, now);
}

Duration CpuScheduler::usedUntil(Time now) {
  __int128_t used = used_;
  for (const Cpu& cpu : cpus_) {
    if (cpu.current != nullptr && cpu.current->inProcess())
      used += std::max<Duration>(0, now - cpu.accountedUntil);
  }
  return static_cast<Duration>(std::min<__int128_t>(used, kForever));
}

Thread* CpuScheduler::step() {
  if (threadsDue_.empty() || kernelDue_ <= threadsDue_.firstDue()) {
    runKernel(kernelDue_);
    return nullptr;
  }
  const Time now = threadsDue_.firstDue();
  auto& thread = static_cast<Thread&>(threadsDue_.first());
  threadsDue_.remove(thread);
  if (thread.state == Thread::State::Running) return &thread;
  wake(thread, now, thread.atTimeout, nullptr);
  return nullptr;
}

void CpuScheduler::block(Thread& thread, Time now, Time when, WakeKind atTimeout) {
  Cpu& cpu = cpus_[thread.cpu];
  account(cpu, now);
  thread.state = Thread::State::Blocked;
  thread.atTimeout = atTimeout;
  thread.owed = 0;
  thread.sleptAt = now;
  thread.lastRan = now;
  thread.load.setLevel(now, 0);
  if (when != kForever) threadsDue_.plan(thread, when);
  cpu.current = nullptr;
  cpu.queue.putToSleep(thread);
  balancer_.queueChanged(cpu, now);
  if (quota_.limits()) returnQuotaIfUnused(cpu, now);
  reschedule(cpu, now);
}

Duration CpuScheduler::wake(Thread& thread, Time now, WakeKind kind, Thread* waker) {
  if (thread.state != Thread::State::Blocked) return 0;
  if (thread.planned()) threadsDue_.remove(thread);
  thread.longestSleep = std::max(thread.longestSleep, now - thread.sleptAt);
  if (thread.slice == 0) thread.slice = slice_;
  Cpu& cpu = cpus_[thread.queued ? thread.cpu : balancer_.placeWaking(thread, now, kind, waker)];
  assign(thread, cpu, now);
  thread.load.setLevel(now, 1);
  // The others are on average halfway through their slices, so a new thread starts with half of one.
  enqueue(cpu, thread, now, kind == WakeKind::Creation ? thread.slice / 2 : thread.slice);
  if (cpu.current != nullptr) thread.owed = after(thread.owed, wakeCosts_.ontoBusy(kind));
  const bool remote = waker != nullptr && waker->cpu != cpu.id;
  const bool takesCpu = offerCpu(cpu, thread, now, kind, remote ? wakeCosts_.interruptDelay() : 0);
  return wakeCosts_.call(kind, remote && takesCpu);
}

void CpuScheduler::assign(Thread& thread, Cpu& cpu, Time now) {
  if (thread.cpu == cpu.id) return;
  const double load = thread.load.at(now);
  cpus_[thread.cpu].load.add(now, -load);
  cpu.load.add(now, load);
  thread.cpu = cpu.id;
  thread.lastRan = -kForever;
}

void CpuScheduler::enqueue(Cpu& cpu, Thread& thread, Time now, Duration sliceLeft) {
  account(cpu, now);
  if (thread.queued) {
    cpu.queue.wakeSleeper(thread);
  } else {
    cpu.queue.add(thread, sliceLeft);
  }
  thread.state = Thread::State::Waiting;
  if (thread.inProcess() && quota_.limits()) reviewQuota(cpu, now);
  if (thread.inProcess() && cpu.throttled) hold(cpu, thread, now);
  balancer_.queueChanged(cpu, now);
}

// For a thread that has just been enqueued. True if the CPU will turn to it.
bool CpuScheduler::offerCpu(Cpu& cpu, Thread& thread, Time now, WakeKind kind, Duration preemptDelay) {
  if (!thread.queued) {  // the quota holds it
    planKernel(cpu, now);
    return false;
  }
  if (cpu.current == nullptr) {
    leaveIdle(cpu, now, kind, thread.inProcess());
    switchTo(cpu, thread, now);
    planKernel(cpu, now);
    return true;
  }
  const bool preempts = kind != WakeKind::Creation && cpu.queue.tryPreempt(thread, *cpu.current);
  if (preempts) {
    cpu.rescheduleAt = std::min(cpu.rescheduleAt, std::max(now + preemptDelay, cpu.accountedUntil));
  } else {
    reportWaiting(thread, now, cpu.current->owner);
  }
  planKernel(cpu, now);
  return preempts;
}

void CpuScheduler::leaveIdle(Cpu& cpu, Time now, WakeKind kind, bool forProcess) {
  const Duration idleFor = now - cpu.idleSince;
  const WakeCosts::OntoIdle costs = wakeCosts_.ontoIdle(kind, idleFor);
  cpu.accountedUntil = now + costs.delay;
  if (forProcess) countUse(cpu, std::min(costs.cpuTime, idleFor + costs.delay));
}

void CpuScheduler::reschedule(Cpu& cpu, Time now) {
  account(cpu, now);
  cpu.rescheduleAt = kForever;
  if (cpu.throttled) holdProcess(cpu, now);
  Thread* next = cpu.queue.choose(cpu.current);
  if (next == nullptr) {
    if (Thread* const found = balancer_.findWork(cpu, now)) migrate(*found, cpu, now);
    next = cpu.queue.choose(nullptr);
  }
  if (next == nullptr) {
    cpu.idleSince = now;
  } else {
    if (next != cpu.current) switchTo(cpu, *next, now);
    for (Thread* thread : cpu.queue.threads()) {
      if (thread->state == Thread::State::Waiting) reportWaiting(*thread, now, next->owner);
    }
  }
  planKernel(cpu, now);
}

void CpuScheduler::suspendCurrent(Cpu& cpu, Time now) {
  Thread& thread = *cpu.current;
  const Time due = thread.due;
  thread.owed = due == kForever ? kForever : due - cpu.accountedUntil;
  thread.state = Thread::State::Waiting;
  thread.lastRan = now;
  threadsDue_.remove(thread);
  cpu.current = nullptr;
}

void CpuScheduler::switchTo(Cpu& cpu, Thread& thread, Time now) {
  if (cpu.current != nullptr) suspendCurrent(cpu, now);
  cpu.current = &thread;
  cpu.accountedUntil = std::max(cpu.accountedUntil, now);
  cpu.queue.protect(thread);
  thread.state = Thread::State::Running;
  threadsDue_.plan(thread, after(cpu.accountedUntil, thread.owed));
  if (thread.shownOff) log_.append(Event::outside(now, ev::Descheduled{thread.tracedAs, false}));
  thread.shownOff = false;
  thread.shownBehind = CpuHolder::Process;
}

void CpuScheduler::reportWaiting(Thread& thread, Time now, CpuHolder behind) {
  if (thread.tracedAs == kNoM) return;
  if (!thread.shownOff) log_.append(Event::outside(now, ev::Descheduled{thread.tracedAs, true}));
  if (thread.shownBehind != behind) log_.append(Event::outside(now, ev::CpuWait{thread.tracedAs, behind}));
  thread.shownOff = true;
  thread.shownBehind = behind;
}

Duration CpuScheduler::warmCaches(Thread& thread) {
  if (thread.longestSleep == 0) return 0;
  const Duration cost = wakeCosts_.coldCaches(thread.longestSleep);
  thread.longestSleep = 0;
  return cost;
}

Duration CpuScheduler::interrupt(Thread& thread, Time when) {
  if (thread.state == Thread::State::Waiting) {
    const Duration cut = thread.owed;
    thread.owed = 0;
    return cut;
  }
  const Time stop = std::max(when, cpus_[thread.cpu].accountedUntil);
  const Duration cut = std::max<Duration>(0, thread.due - stop);
  if (cut > 0) threadsDue_.plan(thread, stop);
  return cut;
}

}  // namespace gmpsim::sim
