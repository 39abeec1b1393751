// Timers, kept in one heap on each P, so that arming one contends with nobody.
//
// No thread waits for them. A P fires its own whenever it schedules, and a spinning M fires those of others.
// When all are idle, the M that blocks in the poller has the earliest as its timeout. Each heap publishes its
// earliest time, so that all of these can look without its lock.
//
// Two races follow. A new timer may be earlier than the time until which the poller sleeps: wakeNetPoller()
// interrupts the poller, or starts an M if there is none. And a timer fires after its heap's lock has been
// released, so it may have been stopped or set again meanwhile: it carries a sequence number, by which its
// subject knows a stale firing.
//
// A stopped timer leaves its heap at once, where Go's lingers.
#pragma once

#include "core/base/quad_heap.hpp"
#include "core/sched/lock.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim::rt {

struct P;

// Apart from `owner`, guarded by the owner's heap lock.
struct Timer {
  Shared<P*> owner;            // null while in no heap
  std::uint32_t place = 0;     // in that heap
  std::uint32_t subject = 0;   // the slot of its G, or the index of its pollDesc
  std::uint32_t sequence = 0;  // lets the subject tell that a firing is stale
  TimerKind kind = TimerKind::Sleep;
};

struct TimerHeap {
  struct Entry {
    Time key;
    Timer* timer;
    void placeAt(std::size_t index) const { timer->place = static_cast<std::uint32_t>(index); }
  };

  Lock lock;
  Shared<Time> earliest{kForever};
  QuadHeap<Entry> entries;
};

// Puts the timer in m's P's heap, or moves it within the heap that it is in. The callers for one timer
// must exclude each other.
void armTimer(M& m, Timer& timer, TimerKind kind, Time when, std::uint32_t sequence = 0);
void stopTimer(M& m, Timer& timer);
// The rest of runTimers(), once it has seen a timer at `earliest`.
bool runTimersFrom(M& m, P& p, Time earliest, Time& now, int round);
// While the world is stopped: gives a removed P's timers to m's.
void adoptTimers(M& m, P& from);
bool mayStealTimers(M& m, const P& p);
Time earliestTimer(M& m, bool onlyStealable = false);
// Makes sure that some M will be awake at `when`.
void wakeNetPoller(M& m, Time when);

}  // namespace gmpsim::rt
