// Step 11 of findRunnable: a spinning M looks through the other Ps' queues and timers.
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
