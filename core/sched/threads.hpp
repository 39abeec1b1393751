// How Ps pass between Ms, and how Ms are woken and parked.
//
// Runnable work should not wait while a P is idle. But waking a thread for each readied goroutine costs far
// more than the goroutine's own switch, and often the work is gone by the time that the thread arrives. The
// way out is the spinning M: one that has a P and is searching, and is counted in nmspinning.
//   - Whoever makes work calls wakep(). That starts one M, as a spinner, only if none spins already.
//   - A spinner that finds work stops spinning and calls wakep() in its turn. So Ms join one by one for as
//     long as there is work to find, and a burst wakes no herd.
//   - A spinner that finds none gives up its P and parks.
//
// The danger is a producer that counts on a spinner which is just giving up. No wake-up is lost because the
// two sides act in opposite order: a producer queues work and then reads nmspinning; a spinner lowers
// nmspinning and then looks at the queues again. At least one sees the other.
//
// That leaves the case in which the one that sees finds no idle P, because an M that is not spinning is about
// to give one up. It then sets needspinning under the sched lock, and that M spins instead of parking.
#pragma once

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

void setStatus(M& m, MStatus to);
void setStatus(M& m, P& p, PStatus to, PCause cause);
void acquireP(M& m, P& p, PCause cause = PCause::Acquire);
// The caller gives the P its next status.
P& detachP(M& m);

// These need the sched lock.
void putIdleP(M& m, P& p, PCause cause);
P* takeIdleP(M& m);
// On behalf of a spinner: if there is none, the next M to run out of work is told to spin instead.
P* takeIdlePForSpinner(M& m);
// Reserves an M for p: `preferred` if it is idle, else any idle one, else a new one. signalM() follows.
Wakeup reserveM(M& m, P* p, StartCause cause, bool spinning, M* preferred = nullptr);

// These need it free.
void signalM(M& m, Wakeup wakeup);
void startM(M& m, P& p, StartCause cause, bool spinning);
// Starts a non-spinning M on each of up to `count` idle Ps.
void startIdlePs(M& m, std::uint32_t count);
// Starts one spinning M, unless one spins already.
void wakep(M& m);
// Disposes of a Loose P.
void handoffP(M& m, P& p);
// Parks until another M leaves us a P.
void stopM(M& m);
// A new thread takes up what its creator left it.
void beginThread(M& m);

// LockOSThread: m sleeps until its own G is picked; m gives its P to the M of the G that it picked; m's G
// has exited, and takes the thread with it.
void waitForLockedG(M& m);
void passPToLockedM(M& m, G& g);
void exitThread(M& m);

void becomeSpinning(M& m, ev::MSpin why);
void stopSpinning(M& m, SpinCause why);
// Interrupts the blocking poller if it would sleep past `when`. True if it did.
bool breakPollerFor(M& m, Time when);

}  // namespace gmpsim::rt
