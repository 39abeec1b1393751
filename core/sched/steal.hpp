// Step 11 of findRunnable: a spinning M looks through the other Ps' queues and timers.
//
// Producers never balance the load; the idle do, so a busy program pays nothing for it. A thief takes half of
// a ring, which spreads a burst over N Ps in about log N steals. steal_order.hpp has the order of its visits.
//
// There are four rounds, as a little more searching is cheaper than sleeping and being woken. Only the last
// takes what the victim would do better to keep: its due timers, which need its lock, and its runnext, which
// it is probably about to run. Each visit looks for a stop of the world, which would otherwise wait for the
// search.
#pragma once

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

struct StealOutcome {
  G* g = nullptr;
  bool inherit = false;
  bool restart = false;  // it ran a timer or saw a world stop, so there may be other work
  Time earliestTimer = kForever;
};

// `now` is read from the clock if it is 0 and needed.
StealOutcome stealWork(M& m, Time& now);

}  // namespace gmpsim::rt
