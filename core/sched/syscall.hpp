// System calls. A thread that blocks in one must not keep its P from other work, but most calls return in
// microseconds, and handing the P over each time would cost more than they do.
//
// So the P stays with the M, and is merely offered: the M stores itself in P::inSyscall. Whoever swaps that
// back to null has the P. Usually it is the M itself, on its return. If the call lasts, it is sysmon or a
// stop of the world. The one compare-and-swap settles a return that comes just as the P is taken.
//
// An M that has lost its P tries for it again, in case its new M is in a call too, and then for an idle one.
// Failing both, it puts its goroutine on the global queue and parks. It does those two under one lock, so
// that a P which becomes idle at that moment is either found or finds the goroutine.
#pragma once

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

void enterSyscall(G& g, Call call, Fd fd = kNoFd);
// Suspends only if the P is gone and no other is free.
Suspension exitSyscall(G& g, Call call, Fd fd = kNoFd, IoError error = IoError::None, std::int64_t value = 0);
// A system call that blocks for that long.
Task<> blockingCall(G& g, Duration duration);
// A call into C that computes for that long. To the scheduler it is a system call, which no signal cuts
// short.
Task<> cgoCall(G& g, Duration duration);

// Takes p, leaving it Loose, if its M is in a system call.
bool takePFromSyscall(M& m, P& p, const ev::Retake& why);
// For a runnable g that exitSyscall() found no P for. True if m is to run it now; otherwise g is queued,
// and m returns when it has other work to look for.
bool findPAfterSyscall(M& m, G& g);

// As every system call does. Nothing else tells a sysmon that has found all Ps idle that there is work again.
void wakeSysmonIfAsleep(M& m);

}  // namespace gmpsim::rt
