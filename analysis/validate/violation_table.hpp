// Every way of breaking a rule. report/violation_text.cpp has the sentence of each.
//
// VIOLATION(Name, the rule that it breaks, the names of its values). The names, also those of the values, are
// keys of `--json`, so they stay as they are.
#pragma once

// clang-format off
#define GMPSIM_VIOLATIONS(VIOLATION) \
  VIOLATION(UnknownGoroutine, StatusChanges, "g") \
  VIOLATION(WrongGoroutineStatus, StatusChanges, "g status expected") \
  VIOLATION(GoroutineExists, StatusChanges, "g") \
  VIOLATION(YieldsForPThatItHas, StatusChanges, "g p") \
  VIOLATION(ReturnFromOtherCall, StatusChanges, "g call") \
  VIOLATION(UnknownP, StatusChanges, "p") \
  VIOLATION(WrongPStatus, StatusChanges, "p status claimed") \
  VIOLATION(ImpossiblePChange, StatusChanges, "from to") \
  VIOLATION(PAgainstGomaxprocs, StatusChanges, "p status gomaxprocs") \
  VIOLATION(WrongThreadStatus, StatusChanges, "m status expected") \
  VIOLATION(ThreadStartsItself, StatusChanges, "m") \
  VIOLATION(ImpossibleThreadChange, StatusChanges, "from to") \
  VIOLATION(ImpossibleGomaxprocs, StatusChanges, "from to") \
  VIOLATION(EventAfterEnd, StatusChanges, "") \
  VIOLATION(InactiveThreadActs, StatusChanges, "m status") \
  VIOLATION(GoroutineNeverCreated, StatusChanges, "g") \
  VIOLATION(OnAnotherThread, OneOwner, "g m acting_m") \
  VIOLATION(ParentNotRunning, OneOwner, "g m") \
  VIOLATION(ThreadStillRunning, OneOwner, "m g") \
  VIOLATION(RunFromOtherHands, OneOwner, "g m acting_m") \
  VIOLATION(WakerNotRunning, OneOwner, "g m") \
  VIOLATION(SearchWhileRunning, OneOwner, "m g") \
  VIOLATION(PHasThread, OneOwner, "p m") \
  VIOLATION(PPromisedToOther, OneOwner, "p m") \
  VIOLATION(ThreadHoldsP, OneOwner, "m p") \
  VIOLATION(TakesOtherThanGiven, OneOwner, "m p taken_p") \
  VIOLATION(ReleaseOfOthersP, OneOwner, "m p holder_m") \
  VIOLATION(UnavailablePGiven, OneOwner, "p m status") \
  VIOLATION(PGivenTwice, OneOwner, "p m") \
  VIOLATION(StopsWhileRunning, OneOwner, "stop g") \
  VIOLATION(NoThreadNamed, OneOwner, "") \
  VIOLATION(ActsOnUnheldP, OneOwner, "m p") \
  VIOLATION(ActsWithoutOwnP, OneOwner, "m p") \
  VIOLATION(UserCodeWithoutP, CodeNeedsP, "g m") \
  VIOLATION(RunWithoutP, CodeNeedsP, "m g") \
  VIOLATION(SearchWithoutP, CodeNeedsP, "m") \
  VIOLATION(ReleaseWhileRunning, CodeNeedsP, "m p g") \
  VIOLATION(GoroutineActsOnUnheldP, CodeNeedsP, "m p") \
  VIOLATION(RunOnUnheldP, CodeNeedsP, "m g") \
  VIOLATION(RunWhileQueued, OneQueue, "g queue") \
  VIOLATION(MoveOfNonRunnable, OneQueue, "g status") \
  VIOLATION(MoveOfUnqueued, OneQueue, "g claimed") \
  VIOLATION(QueuedTwice, OneQueue, "g queue") \
  VIOLATION(MoveFromWrongQueue, OneQueue, "g queue claimed") \
  VIOLATION(MoveFromOtherHands, OneQueue, "g m acting_m") \
  VIOLATION(MoveToNowhere, OneQueue, "g") \
  VIOLATION(MoveFromWrongP, OneQueue, "g p claimed_p") \
  VIOLATION(RunnextTaken, OneQueue, "p") \
  VIOLATION(PickNotTaken, OneQueue, "m g") \
  VIOLATION(RunnableLeftUnqueued, RunnableIsQueued, "m g") \
  VIOLATION(RunsOtherThanPicked, RunnableIsQueued, "m g running_g") \
  VIOLATION(PickNotRun, RunnableIsQueued, "m g") \
  VIOLATION(UnqueuedWhenQuiet, RunnableIsQueued, "m") \
  VIOLATION(TakesWithoutStealing, QueueOrder, "m p") \
  VIOLATION(LeavesOutOfTurn, QueueOrder, "g queue") \
  VIOLATION(JumpsGlobalQueue, QueueOrder, "g") \
  VIOLATION(QueuesWithoutP, QueueOrder, "m") \
  VIOLATION(RingFull, QueueOrder, "p size") \
  VIOLATION(ImpossibleVictim, QueueOrder, "m p") \
  VIOLATION(QueuesForOthersP, QueueOrder, "m") \
  VIOLATION(BatchUnfinished, BatchSizes, "m moves batch") \
  VIOLATION(MoveBeyondBatch, BatchSizes, "m batch") \
  VIOLATION(BelongsOnGlobal, BatchSizes, "g batch") \
  VIOLATION(EarlyOverflow, BatchSizes, "size capacity") \
  VIOLATION(WrongOverflowSize, BatchSizes, "expected moved") \
  VIOLATION(WrongGlobalLength, BatchSizes, "size seen") \
  VIOLATION(WrongGlobalBatch, BatchSizes, "size expected taken") \
  VIOLATION(WrongBatchCount, BatchSizes, "m taken claimed") \
  VIOLATION(WrongRingLength, BatchSizes, "p size seen") \
  VIOLATION(WrongStealSize, BatchSizes, "size expected taken") \
  VIOLATION(StealFromOtherVictim, LastRoundSteals, "m queue p found_queue found_p") \
  VIOLATION(StealBeforeLastRound, LastRoundSteals, "m result round") \
  VIOLATION(RunnextStolenBeforeRing, LastRoundSteals, "seen") \
  VIOLATION(TimerFiresInWrongRound, LastRoundSteals, "m p round") \
  VIOLATION(SliceWronglyInherited, Schedtick, "g") \
  VIOLATION(SliceNotInherited, Schedtick, "g") \
  VIOLATION(WrongTick, Schedtick, "p tick claimed") \
  VIOLATION(FairnessOffPeriod, Schedtick, "tick period") \
  VIOLATION(PLeftWithWork, IdlePs, "p status queued") \
  VIOLATION(IdleListOutOfOrder, IdlePs, "p top_p") \
  VIOLATION(IdlePGiven, IdlePs, "p m") \
  VIOLATION(WrongIdleCount, IdlePs, "m read idle") \
  VIOLATION(RunWhileSpinning, SpinningStates, "m") \
  VIOLATION(TakesPWhilePolling, SpinningStates, "m") \
  VIOLATION(StopsWhileSpinning, SpinningStates, "stop") \
  VIOLATION(StopsWithP, SpinningStates, "stop p") \
  VIOLATION(SpinsTwice, SpinningStates, "m") \
  VIOLATION(NotSpinning, SpinningStates, "m") \
  VIOLATION(SpinsWithoutFreeP, SpinningStates, "m") \
  VIOLATION(SpinEndsWithoutP, SpinningStates, "m") \
  VIOLATION(SpinEndsWithP, SpinningStates, "m") \
  VIOLATION(SpinEndsForUnaskedStop, SpinningStates, "m") \
  VIOLATION(WrongSpinningCount, SpinningCount, "m read spinning") \
  VIOLATION(StealWithoutSpinning, SpinningGuard, "m") \
  VIOLATION(WakepWithoutSpinning, SpinningGuard, "m") \
  VIOLATION(WakepBesideSpinner, SpinningGuard, "m spinning") \
  VIOLATION(TooManySpinners, SpinningGuard, "m spinning idle gomaxprocs") \
  VIOLATION(SecondBlockingPoller, OnePoller, "m") \
  VIOLATION(PollBeforeInit, OnePoller, "m") \
  VIOLATION(PollWhileBlocked, OnePoller, "m") \
  VIOLATION(PollReturnWithoutBlock, OnePoller, "m") \
  VIOLATION(PollBesideBlockedPoller, OnePoller, "m blocked_m") \
  VIOLATION(SecondNonblockingPoller, OnePoller, "m") \
  VIOLATION(StopsWhilePolling, OnePoller, "stop") \
  VIOLATION(PollerCreatedTwice, OnePoller, "") \
  VIOLATION(WorkBesideIdleP, NoLostWakeup, "g queue p") \
  VIOLATION(ParkWithoutAnnouncing, WordChanges, "g") \
  VIOLATION(EventNotHarvested, WordChanges, "m") \
  VIOLATION(NoSuchWord, WordChanges, "pd") \
  VIOLATION(WrongWordState, WordChanges, "direction pd state claimed") \
  VIOLATION(ImpossibleWordChange, WordChanges, "cause from to") \
  VIOLATION(OtherWaiter, WordChanges, "g pd claimed_g") \
  VIOLATION(SecondWaiter, WordChanges, "g fd earlier_g") \
  VIOLATION(ReadyWithoutEvent, WordChanges, "direction pd") \
  VIOLATION(UnblockWithoutClose, WordChanges, "pd") \
  VIOLATION(UnblockWithoutDeadline, WordChanges, "pd") \
  VIOLATION(ParkUndecided, WordWakesOnce, "g") \
  VIOLATION(WokenTwice, WordWakesOnce, "g") \
  VIOLATION(WokenWhileInWord, WordWakesOnce, "g pd") \
  VIOLATION(ParkWronglyRefused, WordWakesOnce, "g") \
  VIOLATION(WakeWithoutRelease, WordWakesOnce, "m g") \
  VIOLATION(CommitWithoutPark, WordWakesOnce, "g") \
  VIOLATION(ParkAfterClose, NoWaitPastClose, "g fd") \
  VIOLATION(ParkAfterDeadline, NoWaitPastClose, "g fd") \
  VIOLATION(StaysParkedPastClose, NoWaitPastClose, "g fd") \
  VIOLATION(StaysParkedPastDeadline, NoWaitPastClose, "g fd") \
  VIOLATION(EventsNotApplied, NoLostEvent, "m events") \
  VIOLATION(CurrentEventDropped, NoLostEvent, "pd") \
  VIOLATION(ReadinessLost, NoLostEvent, "g fd direction") \
  VIOLATION(WrongWaiterCount, WaiterCount, "m read expected") \
  VIOLATION(PdNeverOpened, DescriptorLife, "pd") \
  VIOLATION(StaleEventApplied, DescriptorLife, "tag pd fdseq") \
  VIOLATION(PdNotOpen, DescriptorLife, "pd fd") \
  VIOLATION(FdOpenedTwice, DescriptorLife, "fd") \
  VIOLATION(PdWronglyReused, DescriptorLife, "pd") \
  VIOLATION(PdWronglyNew, DescriptorLife, "pd") \
  VIOLATION(PdStillOpen, DescriptorLife, "pd fd") \
  VIOLATION(WrongFdseq, DescriptorLife, "pd expected fdseq") \
  VIOLATION(PdEvictedTwice, DescriptorLife, "pd") \
  VIOLATION(FreeBeforeEvict, DescriptorLife, "pd") \
  VIOLATION(FreeWithWaiter, DescriptorLife, "pd g") \
  VIOLATION(FreeDuringCall, DescriptorLife, "pd fd") \
  VIOLATION(FdseqJumps, DescriptorLife, "pd from to") \
  VIOLATION(WrongClose, DescriptorLife, "fd") \
  VIOLATION(FdNotOpen, DescriptorLife, "fd") \
  VIOLATION(ExitWithTimer, Timers, "g") \
  VIOLATION(WokenByUnfiredTimer, Timers, "g") \
  VIOLATION(FreeWithTimer, Timers, "pd") \
  VIOLATION(TimerArmedOnWrongP, Timers, "p expected_p") \
  VIOLATION(TimerArmedTwice, Timers, "g") \
  VIOLATION(TimerNotPending, Timers, "op") \
  VIOLATION(WrongTimerTime, Timers, "due_ns claimed_ns") \
  VIOLATION(WrongTimerOwner, Timers, "p claimed_p") \
  VIOLATION(TimerFiresEarly, Timers, "due_ns fired_ns") \
  VIOLATION(TimerFiresWithoutP, Timers, "m") \
  VIOLATION(DeadlineWithoutTimer, Timers, "fd") \
  VIOLATION(StaleDeadline, Timers, "fd") \
  VIOLATION(TimerWithoutPoller, TimerIsWatched, "p due_ns") \
  VIOLATION(PollerSleepsPastTimer, TimerIsWatched, "p due_ns m") \
  VIOLATION(RunsInStoppedWorld, StoppedWorld, "g") \
  VIOLATION(LeavesWorldStopped, StoppedWorld, "g") \
  VIOLATION(PChangesInStoppedWorld, StoppedWorld, "p") \
  VIOLATION(PStopsUnasked, StoppedWorld, "p") \
  VIOLATION(PResumesEarly, StoppedWorld, "p") \
  VIOLATION(TimerFiresInStoppedWorld, StoppedWorld, "") \
  VIOLATION(StopOutOfOrder, StoppedWorld, "phase expected claimed") \
  VIOLATION(OtherStopper, StoppedWorld, "g claimed_g") \
  VIOLATION(PRunsInStoppedWorld, StoppedWorld, "p status") \
  VIOLATION(GomaxprocsOutsideRestart, StoppedWorld, "") \
  VIOLATION(SweepBeforeMark, GcWorkers, "cycle") \
  VIOLATION(GcOutOfOrder, GcWorkers, "cycle phase last_cycle last_phase") \
  VIOLATION(MarkingChangesInRunningWorld, GcWorkers, "") \
  VIOLATION(MarkingEndsUnderWorker, GcWorkers, "role") \
  VIOLATION(GcWorkNotBegun, GcWorkers, "g role") \
  VIOLATION(GcWorkBegunTwice, GcWorkers, "g role") \
  VIOLATION(MarkOutsideCycle, GcWorkers, "g") \
  VIOLATION(TooManyDedicatedWorkers, GcWorkers, "dedicated") \
  VIOLATION(TooManyIdleWorkers, GcWorkers, "working dedicated") \
  VIOLATION(ThreadLockedToOther, LockedThreads, "m g") \
  VIOLATION(GoroutineLockedToOther, LockedThreads, "g m") \
  VIOLATION(LeavesLockedGoroutine, LockedThreads, "m g") \
  VIOLATION(LockedWaitWithoutLock, LockedThreads, "m") \
  VIOLATION(RetakeUnfinished, Sysmon, "m p") \
  VIOLATION(RetakeUnannounced, Sysmon, "p") \
  VIOLATION(NotSysmon, Sysmon, "m") \
  VIOLATION(EarlyPreemption, Sysmon, "age_ns slice_ns") \
  VIOLATION(RetakeOutsideCall, Sysmon, "p g") \
  VIOLATION(RetakeOverlaps, Sysmon, "m") \
  VIOLATION(EarlyRetake, Sysmon, "p age_ns") \
  VIOLATION(MutexLockedTwice, Bookkeeping, "mutex") \
  VIOLATION(MutexNotLocked, Bookkeeping, "mutex") \
  VIOLATION(WriterNotAlone, Bookkeeping, "mutex") \
  VIOLATION(PoolOverfull, Bookkeeping, "pool size") \
  VIOLATION(PoolPlaceNotTaken, Bookkeeping, "pool") \
  VIOLATION(JobsOverlap, Bookkeeping, "g") \
  VIOLATION(ChannelLengthJumps, Bookkeeping, "channel from to") \
  VIOLATION(RequestNeverStarted, Bookkeeping, "connection") \
  VIOLATION(RequestNeverWaited, Bookkeeping, "group") \
  VIOLATION(ListedTwice, Bookkeeping, "fd") \
  VIOLATION(NotListed, Bookkeeping, "fd") \
  VIOLATION(ThrottledTwice, Bookkeeping, "") \
  VIOLATION(NotThrottled, Bookkeeping, "") \
  VIOLATION(TraceWithoutScenario, SameWorkload, "") \
  VIOLATION(RecordedWithoutScenario, SameWorkload, "") \
  VIOLATION(WorkloadsDiffer, SameWorkload, "path") \
  VIOLATION(SeedsDiffer, SameWorkload, "seed recorded_seed") \
  VIOLATION(ActorBeginsTwice, SameSteps, "") \
  VIOLATION(MarkDiffers, SameSteps, "number actor") \
  VIOLATION(StepDiffers, SameSteps, "number actor step recorded_step") \
  VIOLATION(RequestDiffers, SameSteps, "number connection bytes reply") \
  VIOLATION(ExitsEarly, SameSteps, "omission") \
  VIOLATION(RecordedExitsEarly, SameSteps, "omission") \
  VIOLATION(PartialRun, SameSteps, "omission") \
  VIOLATION(RecordedPartialRun, SameSteps, "omission") \
  VIOLATION(EndsEarly, SameSteps, "omission outcome") \
  VIOLATION(RecordedEndsEarly, SameSteps, "omission outcome") \
  VIOLATION(NoSteps, SomethingCompared, "") \
  VIOLATION(DurationTooShort, SomethingCompared, "compared steps run end_ns") \
  VIOLATION(TimingDivergesEarly, SomethingCompared, "compared steps") \
  VIOLATION(OneRunEndsTooSoon, SomethingCompared, "compared steps") \
  VIOLATION(OutsideTolerance, WithinTolerance, "path gap tolerance") \
  VIOLATION(OnlyOneRunStuck, NoHang, "run outcome other_run omission") \
  VIOLATION(RunHangs, NoHang, "run omission other_run due_ns overdue_ns") \
  VIOLATION(EventOfOtherPoller, OnePoller, "") \
  VIOLATION(SetChangesDuringPoll, PollSet, "m polling_m") \
  VIOLATION(WrongSetEntry, PollSet, "fd place") \
  VIOLATION(WrongSetSize, PollSet, "size claimed") \
  VIOLATION(EventsWithoutScan, PollSet, "m") \
  VIOLATION(EventNotArmed, PollSet, "fd") \
  VIOLATION(ParksUnarmed, PollSet, "g fd") \
  VIOLATION(SecondOperation, Operations, "g fd earlier_g") \
  VIOLATION(NoSuchOperation, Operations, "g call fd") \
  VIOLATION(CompletesUnsubmitted, Operations, "call fd") \
  VIOLATION(CompletesBeyondBuffer, Operations, "call fd moved size") \
  VIOLATION(EventWithoutCompletion, Operations, "fd") \
  VIOLATION(WaitsWithoutOperation, Operations, "g fd") \
  VIOLATION(EndsBeforeCompletion, Operations, "g call fd") \
  VIOLATION(FreeDuringOperation, Operations, "fd g") \
  VIOLATION(ResultChanged, Operations, "g call fd") \
  VIOLATION(CancelledTwice, Cancellation, "g fd") \
  VIOLATION(CancelsWithoutCause, Cancellation, "g fd") \
  VIOLATION(CancellationLost, Cancellation, "g call fd") \
  VIOLATION(WrongSubmissionSize, Submissions, "entries claimed") \
  VIOLATION(SubmissionStranded, Submissions, "fd m")
// clang-format on
