// The loop of an M: find a goroutine, run it, carry out what it asks as it suspends.
#pragma once

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

struct Pick {
  G* g = nullptr;
  bool inherit = false;  // it continues the current time slice
  bool wakeAnother = false;
};

// Blocks until there is a goroutine to run, and returns with a P.
Pick findRunnable(M& m);
[[noreturn]] void schedule(M& m);

}  // namespace gmpsim::rt
