// Go's sync.Mutex. Normally a woken waiter competes with newcomers, who usually win as they are already
// running. A waiter that has lost for over a millisecond puts the mutex in starvation mode, in which
// Unlock hands it straight to the longest waiter.
#pragma once

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

class Mutex {
 public:
  // `id` and `name` label it in the trace.
  explicit Mutex(std::uint32_t id = 0, NameId name = 0) : id_(id), name_(name) {}

  Task<> lock(G& g);
  // Yields only to hand the mutex over in starvation mode.
  Suspension unlock(G& g) { return release(g) ? yield(g, YieldCause::Handoff) : Suspension(g); }
  // Unlocks, and says whether the goroutine should yield. Throws Error if it was not locked.
  bool release(G& g);

 private:
  static constexpr std::int32_t kLocked = 1, kWoken = 2, kStarving = 4, kWaiter = 8;

  Task<> lockContended(G& g);
  void takeOver(G& g, std::int32_t state, bool starving);
  void report(G& g, MutexOp op) const { g.m->emit(g.id, ev::Mutex{op, id_, name_}); }

  Shared<std::int32_t> state_;  // the three flags, and the number of waiters above them
  Semaphore waiters_;
  std::uint32_t id_;
  NameId name_;
};

}  // namespace gmpsim::rt
