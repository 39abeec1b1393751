// What it takes to get a sleeping thread running, worked out from the machine's table.
//
// An idle CPU halts, and a virtual one is given back to its host. The longer it has been idle, the longer it
// takes to come back and the less is left in its caches. The table has these costs for a CPU that has only
// just gone idle and for one that has been idle for a millisecond. Measured between 20 us and 10 ms, the
// difference grows roughly with the square root of the idle time. On some machines it stops growing sooner,
// which is the table's cooling_time.
#pragma once

#include "core/base/random.hpp"
#include "core/config/costs.hpp"
#include "sim/cpu/thread.hpp"

namespace gmpsim::sim {

class WakeCosts {
 public:
  struct OntoIdle {
    Duration delay;    // until the thread runs
    Duration cpuTime;  // the kernel's work of putting it to sleep and resuming it, which lies within its wait
  };

  WakeCosts(const Costs& costs, std::uint64_t seed) : costs_(costs), jitter_(seed) {}

  OntoIdle ontoIdle(WakeKind kind, Duration idleFor);
  // The CPU time that a thread which wakes on a busy CPU needs before it acts.
  [[nodiscard]] Duration ontoBusy(WakeKind kind) const;
  // For the waker, which may have to interrupt another CPU.
  [[nodiscard]] Duration call(WakeKind kind, bool interrupts) const;
  // For the first socket write of a thread that has slept for that long.
  [[nodiscard]] Duration coldCaches(Duration slept) const;
  // Until an interrupt lands on a busy CPU.
  [[nodiscard]] Duration interruptDelay() const { return costs_.signalDelay; }
  // How late the kernel sets a timer, in order to fire several together.
  [[nodiscard]] Duration timerSlack() const;

 private:
  Duration varied(Duration median, double coldness);
  Duration rareDelay();
  [[nodiscard]] Duration timerDelay(Duration idleFor) const;

  const Costs& costs_;
  Random jitter_;
};

}  // namespace gmpsim::sim
