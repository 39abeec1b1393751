// The rules that a trace is held to. Their numbers are for users: docs/validation.md states each.
#pragma once

#include <vector>

#include "analysis/state/records.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// In order, from rule 1. The five after Bookkeeping are those of `validate --against`.
GMPSIM_ENUM(Rule, StatusChanges, OneOwner, CodeNeedsP, OneQueue, RunnableIsQueued, QueueOrder, BatchSizes,
            LastRoundSteals, Schedtick, IdlePs, SpinningStates, SpinningCount, SpinningGuard, OnePoller,
            NoLostWakeup, WordChanges, WordWakesOnce, NoWaitPastClose, NoLostEvent, WaiterCount,
            DescriptorLife, Timers, TimerIsWatched, StoppedWorld, GcWorkers, LockedThreads, Sysmon,
            Bookkeeping, SameWorkload, SameSteps, SomethingCompared, WithinTolerance, NoHang, PollSet,
            Operations, Cancellation, Submissions)

constexpr int numberOf(Rule rule) { return static_cast<int>(rule) + 1; }

// The invariants that such a trace has the events for.
std::vector<Rule> rulesFor(const TraceHeader& header);

struct IndexedEvent {
  EventIndex index = kNoEvent;
  Event event;
};

}  // namespace gmpsim
