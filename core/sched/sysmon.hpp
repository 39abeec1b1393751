// The monitor thread. It has no P: it polls when nobody else does, preempts, and takes Ps from system calls.
#pragma once

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

void startSysmon(M& m);
[[noreturn]] void runSysmon(M& m);
// Ends its deep sleep, if it is in one. Needs the sched lock.
void wakeSysmon(M& m);

// Asks the goroutine that runs on p to stop. False if there is none to ask.
bool requestPreemption(M& m, P& p, Requester by, Duration age = 0);

}  // namespace gmpsim::rt
