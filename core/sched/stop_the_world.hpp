// Stopping and starting the world, changing GOMAXPROCS, and forEachP.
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
