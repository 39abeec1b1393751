// Stopping and starting the world, changing GOMAXPROCS, and forEachP.
//
// To stop the world is to own every P. The stopper raises a flag under the sched lock, and counts the Ps
// down:
//   - It takes idle Ps, and those in system calls, itself.
//   - It asks each running goroutine to yield. Its M then finds the flag in step 1 of findRunnable.
//   - Whoever gives up the last P wakes the stopper.
//
// A P may be changing between those states as the stopper looks, so each change looks at the flag in its
// turn: on the way to the idle list under the same lock, and on the way into a system call after offering the
// P. A request to yield can also be lost, as an M clears its flag when it picks a goroutine; the stopper
// therefore repeats it every 100 us. The pause is as long as the slowest goroutine takes to obey.
//
// forEachP goes through the same steps with a flag on each P, but a P only answers, and carries on.
#pragma once

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

// The three below block the thread, and their caller holds Runtime::worldLock.
void stopTheWorld(M& m, StwReason reason);
// `procs` is the new GOMAXPROCS, or 0 to keep it.
void startTheWorld(M& m, StwReason reason, std::uint32_t procs = 0);
// Returns once every P has passed a safe point.
void forEachP(M& m);

// Keeps the world stopped for that long.
Task<> pauseWorld(G& g, Duration duration);
Task<> setGomaxprocs(G& g, std::uint32_t procs);

// Step 1 of findRunnable: gives up the P, and parks until the world has restarted.
void stopForWorld(M& m);
// Counts p as stopped; `g` is what held it. Needs the sched lock.
void surrenderP(M& m, P& p, GId g);
// Answers forEachP for p, if it is waiting. Needs the sched lock.
void acknowledgeCallbackLocked(M& m, P& p);
inline void acknowledgeCallback(M& m) {
  if (!m.p->callbackPending.load(m)) return;
  const Locked locked(m, m.rt.sched.lock);
  acknowledgeCallbackLocked(m, *m.p);
}

// Go's procresize, with the sched lock held and every P stopped. m ends up with a P, and the Ms
// reserved for the other Ps that have work are left in Sched::restarted.
void resizeProcs(M& m, std::uint32_t procs);

}  // namespace gmpsim::rt
