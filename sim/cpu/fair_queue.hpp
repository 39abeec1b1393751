// The threads of one CPU, and which of them runs: Linux's EEVDF (kernel/sched/fair.c), with equal weights.
//
// A thread's virtual time grows as it runs. One whose virtual time is not above the queue's average has had
// no more than its share, and is eligible. Of the eligible, the one whose slice would end first is chosen. It
// is then protected for that slice, unless it ceases to be eligible.
//
// A thread keeps its distance from the average, its lag, while it sleeps. One that goes to sleep after more
// than its share stays on the queue until it would be chosen, so that a short sleep does not wipe out its
// debt. If it wakes before then, it wakes here, even if another CPU is idle.
#pragma once

#include <vector>

#include "sim/cpu/thread.hpp"

namespace gmpsim::sim {

class FairQueue {
 public:
  explicit FairQueue(Duration tick) : tick_(tick) {}

  // With the one that is running, and the sleepers that have not left yet.
  [[nodiscard]] const std::vector<Thread*>& threads() const { return threads_; }
  [[nodiscard]] std::size_t runnable() const { return threads_.size() - sleepers_; }

  // `sliceLeft` is less than a slice for a new thread, and for one that comes from another queue.
  void add(Thread& thread, Duration sliceLeft);
  void remove(Thread& thread);
  // These two come after the thread has become Blocked, and before it ceases to be.
  void putToSleep(Thread& thread);
  void wakeSleeper(Thread& thread);

  // The running thread has used that much CPU time.
  void charge(Thread& current, Duration time);
  // Who should run, given that `current` does, which may be null. Null if nobody can.
  Thread* choose(Thread* current);
  // The chosen thread takes over.
  void protect(Thread& thread) const;
  // For a thread that has just been added. True if it should run at once, and choose() will now give it. It
  // may shorten the protection of `current`, and drop sleepers.
  bool tryPreempt(const Thread& woken, Thread& current);

 private:
  [[nodiscard]] Time average() const;
  [[nodiscard]] bool eligible(const Thread& thread) const;
  [[nodiscard]] Duration shortestSlice() const;
  [[nodiscard]] Thread* earliestEligible(Thread* current) const;
  void dropSleeper(Thread& thread);

  Duration tick_;
  std::vector<Thread*> threads_;
  std::size_t sleepers_ = 0;
  __int128_t virtualTimes_ = 0;  // their sum
};

}  // namespace gmpsim::sim
