// Which CPU a thread goes to, by the rules of Linux's kernel/sched/fair.c for CPUs that share one cache.
//
// Linux keeps no queue for the whole machine. It places a thread as it wakes, by a search that it cuts short
// when the machine is busy, and corrects mistakes later: when a CPU runs out of work, and at ticks. It is
// slow to move a thread that has just run, whose data is in that CPU's cache. So a thread can wait for
// milliseconds behind another while a CPU is idle, and that is much of the tail of a busy server.
//
// This only decides. CpuScheduler moves the threads, and reports each change of a queue.
#pragma once

#include "core/base/index_set.hpp"
#include "core/base/random.hpp"
#include "sim/cpu/cpu.hpp"

namespace gmpsim::sim {

class Balancer {
 public:
  struct Move {
    Thread* thread;
    CpuId to;
  };

  Balancer(std::vector<Cpu>& cpus, std::uint64_t seed);

  void queueChanged(Cpu& cpu, Time now);

  // select_task_rq_fair. `waker` is null for an interrupt.
  CpuId placeWaking(Thread& thread, Time now, WakeKind kind, Thread* waker);
  // sched_balance_newidle: a waiting thread for a CPU that has run out of work, or null.
  Thread* findWork(const Cpu& idle, Time now);
  // The periodic balancing, at a tick of a CPU on which threads wait.
  std::optional<Move> relieve(Cpu& crowded, Time now);

 private:
  [[nodiscard]] CpuId count() const { return static_cast<CpuId>(cpus_.size()); }
  [[nodiscard]] CpuId leastBusy(CpuId near) const;
  [[nodiscard]] bool wakesMany(const Thread& waker, const Thread& thread) const;
  bool prefersWakersCpu(Thread& thread, Time now, bool sync, Thread& waker);
  CpuId idleNear(Thread& thread, CpuId target, Time now);
  CpuId searchLength(Time now);
  [[nodiscard]] Thread* movable(const Cpu& from, const Cpu& to, Time now) const;
  [[nodiscard]] Thread* pullFromBusiest(const Cpu& idle, Time now) const;

  std::vector<Cpu>& cpus_;
  IndexSet idle_;
  IndexSet crowded_;  // those on which a thread waits
  LoadAverage busyCpus_;
  Random random_;
  bool maybeCrowded_ = false;  // a CPU has been crowded since the last look

  // A CPU that runs out of work looks for more about as often as such looks have lately found any.
  static constexpr std::uint32_t kLookWindow = 1024;
  std::uint32_t looks_ = kLookWindow / 2;
  std::uint32_t finds_ = kLookWindow / 4;
  std::uint32_t findsPerWindow_ = kLookWindow / 2;
};

}  // namespace gmpsim::sim
