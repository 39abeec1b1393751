// The loop of an M: find a goroutine, run it, and carry out what it asks as it suspends.
//
// A goroutine cannot put itself in a queue or on a wait list, because another M could take it from there and
// resume it while it is still running on this one. Go switches to the thread's own stack first, by mcall.
// Here the coroutine leaves an Mcall in its M and suspends back to this loop, which marks it as waiting or
// runnable and only then publishes it. A park's commit function may find that the wake-up has come meanwhile;
// the park is then refused, and the goroutine goes on in the same time slice.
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
