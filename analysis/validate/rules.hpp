// The rules that a trace is held to. Their numbers are for users: docs/validation.md states each.
#pragma once

#include <string>
#include <vector>

#include "analysis/state/records.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// In order, from rule 1. The last five are those of `validate --against`.
GMPSIM_ENUM(Rule, StatusChanges, OneOwner, CodeNeedsP, OneQueue, RunnableIsQueued, QueueOrder, BatchSizes,
            LastRoundSteals, Schedtick, IdlePs, SpinningStates, SpinningCount, SpinningGuard, OnePoller,
            NoLostWakeup, WordChanges, WordWakesOnce, NoWaitPastClose, NoLostEvent, WaiterCount,
            DescriptorLife, Timers, TimerIsWatched, StoppedWorld, GcWorkers, LockedThreads, Sysmon,
            Bookkeeping, SameWorkload, SameSteps, SomethingCompared, WithinTolerance, NoHang)

constexpr int numberOf(Rule rule) { return static_cast<int>(rule) + 1; }

// The invariants that a trace from that source has the events for.
std::vector<Rule> rulesFor(Source source);

struct IndexedEvent {
  EventIndex index = kNoEvent;
  Event event;
};

struct Finding {
  Rule rule = Rule::StatusChanges;
  std::string message;               // may hold users' names as they are: see printable()
  IndexedEvent at;                   // the first event that is wrong; none if the fault lies in no one event
  std::vector<IndexedEvent> leadUp;  // earlier events of the goroutines, threads, Ps and pollDescs involved
};

}  // namespace gmpsim
