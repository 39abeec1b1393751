// The sentence of each violation, in the order of analysis/validate/violation_table.hpp. It is one switch,
// however long, so that the compiler names a violation that has no sentence.
#include "report/finding_text.hpp"
#include "report/finding_values.hpp"
#include "report/message.hpp"

namespace gmpsim {

std::string findingMessage(const Finding& finding) {
  const WordedValues values(finding);
  switch (finding.violation) {
    case Violation::UnknownGoroutine:
      return values.say("violation.unknown_goroutine", "G{g} does not exist");
    case Violation::WrongGoroutineStatus:
      return values.say("violation.wrong_goroutine_status", "G{g} is {status}, not {expected}");
    case Violation::GoroutineExists:
      return values.say("violation.goroutine_exists", "G{g} exists already");
    case Violation::YieldsForPThatItHas:
      return values.say("violation.yields_for_p_that_it_has", "G{g} gives way for want of a P, but has P{p}");
    case Violation::ReturnFromOtherCall:
      return values.say("violation.return_from_other_call", "G{g} returns from another call than its {call}");
    case Violation::UnknownP:
      return values.say("violation.unknown_p", "P{p} does not exist");
    case Violation::WrongPStatus:
      return values.say("violation.wrong_p_status", "P{p} is {status}, not {claimed}");
    case Violation::ImpossiblePChange:
      return values.say("violation.impossible_p_change", "a P never goes from {from} to {to}");
    case Violation::PAgainstGomaxprocs:
      return values.say("violation.p_against_gomaxprocs",
                        "P{p} becomes {status} with GOMAXPROCS at {gomaxprocs}");
    case Violation::WrongThreadStatus:
      return values.say("violation.wrong_thread_status", "M{m} is {status}, not {expected}");
    case Violation::ThreadStartsItself:
      return values.say("violation.thread_starts_itself", "M{m} starts itself");
    case Violation::ImpossibleThreadChange:
      return values.say("violation.impossible_thread_change", "an M never goes from {from} to {to}");
    case Violation::ImpossibleGomaxprocs:
      return values.say("violation.impossible_gomaxprocs", "GOMAXPROCS goes from {from} to {to}");
    case Violation::EventAfterEnd:
      return values.say("violation.event_after_end", "the run has already ended");
    case Violation::InactiveThreadActs:
      return values.say("violation.inactive_thread_acts", "M{m} acts, but it is {status}");
    case Violation::GoroutineNeverCreated:
      return values.say("violation.goroutine_never_created", "G{g} appears without having been created");
    case Violation::OnAnotherThread:
      return values.say("violation.on_another_thread", "G{g} is on M{m}, not on M{acting_m}");
    case Violation::ParentNotRunning:
      return values.say("violation.parent_not_running",
                        "G{g} starts a goroutine, but M{m} is not running it");
    case Violation::ThreadStillRunning:
      return values.say("violation.thread_still_running", "M{m} is still running G{g}");
    case Violation::RunFromOtherHands:
      return values.say("violation.run_from_other_hands", "G{g} is in the hands of M{m}, not of M{acting_m}");
    case Violation::WakerNotRunning:
      return values.say("violation.waker_not_running", "G{g} wakes a goroutine, but M{m} is not running it");
    case Violation::SearchWhileRunning:
      return values.say("violation.search_while_running", "M{m} looks for work while it is running G{g}");
    case Violation::PHasThread:
      return values.say("violation.p_has_thread", "P{p} has M{m} already");
    case Violation::PPromisedToOther:
      return values.say("violation.p_promised_to_other", "P{p} has been left for M{m}");
    case Violation::ThreadHoldsP:
      return values.say("violation.thread_holds_p", "M{m} holds P{p} already");
    case Violation::TakesOtherThanGiven:
      return values.say("violation.takes_other_than_given", "M{m} was left P{p}, not P{taken_p}");
    case Violation::ReleaseOfOthersP:
      return values.say("violation.release_of_others_p", "M{m} gives up P{p}, which is held by M{holder_m}");
    case Violation::UnavailablePGiven:
      return values.say("violation.unavailable_p_given", "P{p} is given to M{m}, but it is {status}");
    case Violation::PGivenTwice:
      return values.say("violation.p_given_twice", "P{p} has been left for M{m} already");
    case Violation::StopsWhileRunning:
      return values.say("violation.stops_while_running", "{stop} while it is running G{g}");
    case Violation::NoThreadNamed:
      return values.say("violation.no_thread_named", "no thread is named");
    case Violation::ActsOnUnheldP:
      return values.say("violation.acts_on_unheld_p", "M{m} acts on P{p}, but holds no P");
    case Violation::ActsWithoutOwnP:
      return values.say("violation.acts_without_own_p", "M{m} acts without P{p}, which it holds");
    case Violation::UserCodeWithoutP:
      return values.say("violation.user_code_without_p", "G{g} runs on M{m}, which holds no P");
    case Violation::RunWithoutP:
      return values.say("violation.run_without_p", "M{m} runs G{g} without a P");
    case Violation::SearchWithoutP:
      return values.say("violation.search_without_p", "M{m} looks for work without a P");
    case Violation::ReleaseWhileRunning:
      return values.say("violation.release_while_running", "M{m} gives up P{p} while it is running G{g}");
    case Violation::GoroutineActsOnUnheldP:
      return values.say("violation.goroutine_acts_on_unheld_p", "M{m} acts on P{p}, but holds no P");
    case Violation::RunOnUnheldP:
      return values.say("violation.run_on_unheld_p", "M{m} runs G{g} without holding that P");
    case Violation::RunWhileQueued:
      return values.say("violation.run_while_queued", "G{g} runs while it is still in {queue}");
    case Violation::MoveOfNonRunnable:
      return values.say("violation.move_of_non_runnable", "G{g} is moved between queues, but it is {status}");
    case Violation::MoveOfUnqueued:
      return values.say("violation.move_of_unqueued", "G{g} is in no queue, not in {claimed}");
    case Violation::QueuedTwice:
      return values.say("violation.queued_twice", "G{g} is in {queue} already");
    case Violation::MoveFromWrongQueue:
      return values.say("violation.move_from_wrong_queue", "G{g} is in {queue}, not in {claimed}");
    case Violation::MoveFromOtherHands:
      return values.say("violation.move_from_other_hands",
                        "G{g} is in the hands of M{m}, not of M{acting_m}");
    case Violation::MoveToNowhere:
      return values.say("violation.move_to_nowhere", "G{g} is moved from no queue to none");
    case Violation::MoveFromWrongP:
      return values.say("violation.move_from_wrong_p", "G{g} is queued on P{p}, not on P{claimed_p}");
    case Violation::RunnextTaken:
      return values.say("violation.runnext_taken", "runnext of P{p} is taken already");
    case Violation::PickNotTaken:
      return values.say("violation.pick_not_taken", "M{m} picks G{g} without having taken it");
    case Violation::RunnableLeftUnqueued:
      return values.say("violation.runnable_left_unqueued",
                        "M{m} goes on, and leaves the runnable G{g} in no queue");
    case Violation::RunsOtherThanPicked:
      return values.say("violation.runs_other_than_picked", "M{m} has picked G{g}, not G{running_g}");
    case Violation::PickNotRun:
      return values.say("violation.pick_not_run", "M{m} has picked G{g}, and has not run it");
    case Violation::UnqueuedWhenQuiet:
      return values.say("violation.unqueued_when_quiet",
                        "all is quiet, but M{m} has left a runnable goroutine in no queue");
    case Violation::TakesWithoutStealing:
      return values.say("violation.takes_without_stealing",
                        "M{m} takes from P{p}, which is not its own, without stealing");
    case Violation::LeavesOutOfTurn:
      return values.say("violation.leaves_out_of_turn", "G{g} leaves {queue} before those ahead of it");
    case Violation::JumpsGlobalQueue:
      return values.say("violation.jumps_global_queue", "G{g} jumps to the front of the global run queue");
    case Violation::QueuesWithoutP:
      return values.say("violation.queues_without_p", "M{m} adds to a local run queue, but holds no P");
    case Violation::RingFull:
      return values.say("violation.ring_full", "the local run queue of P{p} is full, with {size}");
    case Violation::ImpossibleVictim:
      return values.say("violation.impossible_victim", "M{m} cannot steal from P{p}");
    case Violation::QueuesForOthersP:
      return values.say("violation.queues_for_others_p",
                        "M{m} queues a goroutine for a P that is not its own");
    case Violation::BatchUnfinished:
      return values.say("violation.batch_unfinished", "M{m} still owes {moves} moves of its {batch}");
    case Violation::MoveBeyondBatch:
      return values.say("violation.move_beyond_batch", "M{m} moves more than its {batch} announced");
    case Violation::BelongsOnGlobal:
      return values.say("violation.belongs_on_global",
                        "G{g} of this {batch} belongs on the global run queue");
    case Violation::EarlyOverflow:
      return values.say("violation.early_overflow",
                        "a local run queue of {size} overflows, but it takes {capacity}");
    case Violation::WrongOverflowSize:
      return values.say("violation.wrong_overflow_size", "an overflow moves {expected}, not {moved}");
    case Violation::WrongGlobalLength:
      return values.say("violation.wrong_global_length", "the global run queue holds {size}, not {seen}");
    case Violation::WrongGlobalBatch:
      return values.say("violation.wrong_global_batch",
                        "a batch from a global run queue of {size} is {expected}, not {taken}");
    case Violation::WrongBatchCount:
      return values.say("violation.wrong_batch_count", "M{m} has taken {taken} goroutines, not {claimed}");
    case Violation::WrongRingLength:
      return values.say("violation.wrong_ring_length",
                        "the local run queue of P{p} holds {size}, not {seen}");
    case Violation::WrongStealSize:
      return values.say("violation.wrong_steal_size",
                        "a steal from a local run queue of {size} takes {expected}, not {taken}");
    case Violation::StealFromOtherVictim:
      return values.say(
          "violation.steal_from_other_victim",
          "M{m} steals from {queue} of P{p}, but its search ended at {found_queue} of P{found_p}");
    case Violation::StealBeforeLastRound:
      return values.say("violation.steal_before_last_round", "M{m} steals a {result} in round {round}");
    case Violation::RunnextStolenBeforeRing:
      return values.say("violation.runnext_stolen_before_ring",
                        "runnext is stolen after seeing a local run queue of {seen}");
    case Violation::TimerFiresInWrongRound:
      return values.say("violation.timer_fires_in_wrong_round",
                        "M{m} fires a timer of P{p} in steal round {round}");
    case Violation::SliceWronglyInherited:
      return values.say(
          "violation.slice_wrongly_inherited",
          "G{g} inherits the time slice, but comes neither from runnext nor from a refused park");
    case Violation::SliceNotInherited:
      return values.say("violation.slice_not_inherited",
                        "G{g} comes from runnext or from a refused park, so the tick must not rise");
    case Violation::WrongTick:
      return values.say("violation.wrong_tick", "the tick of P{p} is {tick}, not {claimed}");
    case Violation::FairnessOffPeriod:
      return values.say("violation.fairness_off_period",
                        "the global run queue goes first at tick {tick}, which is no multiple of {period}");
    case Violation::PLeftWithWork:
      return values.say("violation.p_left_with_work",
                        "P{p} becomes {status} with {queued} goroutines queued");
    case Violation::IdleListOutOfOrder:
      return values.say("violation.idle_list_out_of_order",
                        "P{p} leaves the idle list, but P{top_p} is on top");
    case Violation::IdlePGiven:
      return values.say("violation.idle_p_given", "P{p} is given to M{m} while it is on the idle list");
    case Violation::WrongIdleCount:
      return values.say("violation.wrong_idle_count", "M{m} reads npidle as {read}, but {idle} Ps are idle");
    case Violation::RunWhileSpinning:
      return values.say("violation.run_while_spinning", "M{m} runs a goroutine while it counts as spinning");
    case Violation::TakesPWhilePolling:
      return values.say("violation.takes_p_while_polling",
                        "M{m} takes a P while it is blocked in the poller");
    case Violation::StopsWhileSpinning:
      return values.say("violation.stops_while_spinning", "{stop} while it counts as spinning");
    case Violation::StopsWithP:
      return values.say("violation.stops_with_p", "{stop} with P{p}");
    case Violation::SpinsTwice:
      return values.say("violation.spins_twice", "M{m} is spinning already");
    case Violation::NotSpinning:
      return values.say("violation.not_spinning", "M{m} is not spinning");
    case Violation::SpinsWithoutFreeP:
      return values.say("violation.spins_without_free_p",
                        "M{m} begins to spin without a P, or while it runs a goroutine");
    case Violation::SpinEndsWithoutP:
      return values.say("violation.spin_ends_without_p",
                        "M{m} stops spinning without a P, which does not fit its cause");
    case Violation::SpinEndsWithP:
      return values.say("violation.spin_ends_with_p",
                        "M{m} stops spinning with a P, which does not fit its cause");
    case Violation::SpinEndsForUnaskedStop:
      return values.say("violation.spin_ends_for_unasked_stop",
                        "M{m} stops spinning for a stop of the world that nobody has asked for");
    case Violation::WrongSpinningCount:
      return values.say("violation.wrong_spinning_count",
                        "M{m} reads nmspinning as {read}, but {spinning} Ms are spinning");
    case Violation::StealWithoutSpinning:
      return values.say("violation.steal_without_spinning", "M{m} steals without spinning");
    case Violation::WakepWithoutSpinning:
      return values.say("violation.wakep_without_spinning", "wakep starts M{m} without its spinning");
    case Violation::WakepBesideSpinner:
      return values.say("violation.wakep_beside_spinner",
                        "M{m} is started spinning, but nmspinning was not 0: {spinning} spin");
    case Violation::TooManySpinners:
      return values.say(
          "violation.too_many_spinners",
          "M{m} begins to spin, having read {spinning} spinning and {idle} of {gomaxprocs} Ps idle");
    case Violation::SecondBlockingPoller:
      return values.say("violation.second_blocking_poller", "M{m} is blocked in the poller already");
    case Violation::PollBeforeInit:
      return values.say("violation.poll_before_init", "M{m} polls before the poller exists");
    case Violation::PollWhileBlocked:
      return values.say("violation.poll_while_blocked", "M{m} polls while it is blocked in the poller");
    case Violation::PollReturnWithoutBlock:
      return values.say("violation.poll_return_without_block",
                        "M{m} returns from a poll in which it was not blocked");
    case Violation::PollBesideBlockedPoller:
      return values.say("violation.poll_beside_blocked_poller",
                        "M{m} polls although M{blocked_m} is blocked in the poller, so that lastpoll is 0");
    case Violation::SecondNonblockingPoller:
      return values.say("violation.second_nonblocking_poller", "M{m} is in findRunnable's poll already");
    case Violation::StopsWhilePolling:
      return values.say("violation.stops_while_polling", "{stop} while it is blocked in the poller");
    case Violation::PollerCreatedTwice:
      return values.say("violation.poller_created_twice", "the poller is created twice");
    case Violation::WorkBesideIdleP:
      return values.say(
          "violation.work_beside_idle_p",
          "G{g} is queued in {queue} and P{p} is idle, but no thread is spinning or on its way");
    case Violation::ParkWithoutAnnouncing:
      return values.say("violation.park_without_announcing",
                        "G{g} parks on a socket without having set its word to wait");
    case Violation::EventNotHarvested:
      return values.say("violation.event_not_harvested", "M{m} applies an event that it has not harvested");
    case Violation::NoSuchWord:
      return values.say("violation.no_such_word", "pollDesc {pd} has no such word");
    case Violation::WrongWordState:
      return values.say("violation.wrong_word_state",
                        "the {direction} word of pollDesc {pd} is {state}, not {claimed}");
    case Violation::ImpossibleWordChange:
      return values.say("violation.impossible_word_change", "{cause} never takes a word from {from} to {to}");
    case Violation::OtherWaiter:
      return values.say("violation.other_waiter", "it is G{g} that waits on pollDesc {pd}, not G{claimed_g}");
    case Violation::SecondWaiter:
      return values.say("violation.second_waiter",
                        "G{g} waits on fd{fd} before G{earlier_g} has come back from its wait");
    case Violation::ReadyWithoutEvent:
      return values.say("violation.ready_without_event",
                        "the {direction} word of pollDesc {pd} becomes ready without an event for it");
    case Violation::UnblockWithoutClose:
      return values.say("violation.unblock_without_close",
                        "a close unblocks pollDesc {pd}, which is not closing");
    case Violation::UnblockWithoutDeadline:
      return values.say("violation.unblock_without_deadline",
                        "a deadline that has not expired unblocks pollDesc {pd}");
    case Violation::ParkUndecided:
      return values.say("violation.park_undecided", "the park of G{g} was neither committed nor refused");
    case Violation::WokenTwice:
      return values.say("violation.woken_twice", "G{g} is woken a second time from one wait on a socket");
    case Violation::WokenWhileInWord:
      return values.say("violation.woken_while_in_word", "G{g} is woken while pollDesc {pd} still holds it");
    case Violation::ParkWronglyRefused:
      return values.say("violation.park_wrongly_refused",
                        "the park of G{g} is refused, but nothing has changed its word");
    case Violation::WakeWithoutRelease:
      return values.say("violation.wake_without_release",
                        "M{m} wakes G{g} without having taken it out of its word");
    case Violation::CommitWithoutPark:
      return values.say("violation.commit_without_park", "G{g} is put in a word without having parked");
    case Violation::ParkAfterClose:
      return values.say("violation.park_after_close",
                        "G{g} parks on fd{fd}, which was closed before it announced itself");
    case Violation::ParkAfterDeadline:
      return values.say("violation.park_after_deadline",
                        "G{g} parks on fd{fd}, whose deadline expired before it announced itself");
    case Violation::StaysParkedPastClose:
      return values.say("violation.stays_parked_past_close", "G{g} stays parked on fd{fd}, which is closing");
    case Violation::StaysParkedPastDeadline:
      return values.say("violation.stays_parked_past_deadline",
                        "G{g} stays parked on fd{fd}, whose deadline has expired");
    case Violation::EventsNotApplied:
      return values.say("violation.events_not_applied", "M{m} has not applied {events} harvested events");
    case Violation::CurrentEventDropped:
      return values.say("violation.current_event_dropped",
                        "an event for the present user of pollDesc {pd} is dropped");
    case Violation::ReadinessLost:
      return values.say(
          "violation.readiness_lost",
          "G{g} is parked on fd{fd}, which is ready to {direction}, but no event for it is on its way");
    case Violation::WrongWaiterCount:
      return values.say("violation.wrong_waiter_count",
                        "M{m} reads netpollWaiters as {read}, but it should be {expected}");
    case Violation::PdNeverOpened:
      return values.say("violation.pd_never_opened", "pollDesc {pd} has never been opened");
    case Violation::StaleEventApplied:
      return values.say("violation.stale_event_applied",
                        "an event tagged {tag} is applied to pollDesc {pd}, whose fdseq is {fdseq} by now");
    case Violation::PdNotOpen:
      return values.say("violation.pd_not_open", "pollDesc {pd} is not open for fd{fd}");
    case Violation::FdOpenedTwice:
      return values.say("violation.fd_opened_twice", "fd{fd} is opened again without having been closed");
    case Violation::PdWronglyReused:
      return values.say("violation.pd_wrongly_reused", "pollDesc {pd} has not served before");
    case Violation::PdWronglyNew:
      return values.say("violation.pd_wrongly_new", "pollDesc {pd} has served before");
    case Violation::PdStillOpen:
      return values.say("violation.pd_still_open", "pollDesc {pd} is still open for fd{fd}");
    case Violation::WrongFdseq:
      return values.say("violation.wrong_fdseq", "the fdseq of pollDesc {pd} is {expected}, not {fdseq}");
    case Violation::PdEvictedTwice:
      return values.say("violation.pd_evicted_twice", "pollDesc {pd} is evicted twice");
    case Violation::FreeBeforeEvict:
      return values.say("violation.free_before_evict", "pollDesc {pd} is freed without having been evicted");
    case Violation::FreeWithWaiter:
      return values.say("violation.free_with_waiter", "pollDesc {pd} is freed while G{g} waits on it");
    case Violation::FreeDuringCall:
      return values.say("violation.free_during_call",
                        "pollDesc {pd} is freed during a system call on fd{fd}");
    case Violation::FdseqJumps:
      return values.say("violation.fdseq_jumps", "the fdseq of pollDesc {pd} goes from {from} to {to}");
    case Violation::WrongClose:
      return values.say("violation.wrong_close", "fd{fd} is closed twice, or before it has left the poller");
    case Violation::FdNotOpen:
      return values.say("violation.fd_not_open", "fd{fd} is used, but is not open");
    case Violation::ExitWithTimer:
      return values.say("violation.exit_with_timer", "G{g} exits with its timer still in a heap");
    case Violation::WokenByUnfiredTimer:
      return values.say("violation.woken_by_unfired_timer", "G{g} is woken by a timer that has not fired");
    case Violation::FreeWithTimer:
      return values.say("violation.free_with_timer", "pollDesc {pd} is freed with its timer still in a heap");
    case Violation::TimerArmedOnWrongP:
      return values.say("violation.timer_armed_on_wrong_p",
                        "the timer is put in the heap of P{p}, not of P{expected_p}");
    case Violation::TimerArmedTwice:
      return values.say("violation.timer_armed_twice", "the timer of G{g} is armed already");
    case Violation::TimerNotPending:
      return values.say("violation.timer_not_pending", "a timer that is in no heap is {op}");
    case Violation::WrongTimerTime:
      return values.say("violation.wrong_timer_time",
                        "the timer is due at {due_ns} ns, not at {claimed_ns} ns");
    case Violation::WrongTimerOwner:
      return values.say("violation.wrong_timer_owner",
                        "the timer is in the heap of P{p}, not of P{claimed_p}");
    case Violation::TimerFiresEarly:
      return values.say("violation.timer_fires_early",
                        "a timer that is due at {due_ns} ns fires at {fired_ns} ns");
    case Violation::TimerFiresWithoutP:
      return values.say("violation.timer_fires_without_p", "M{m} fires a timer without holding a P");
    case Violation::DeadlineWithoutTimer:
      return values.say("violation.deadline_without_timer",
                        "the deadline of fd{fd} expires without its timer having fired");
    case Violation::StaleDeadline:
      return values.say("violation.stale_deadline", "a stale timer expires the deadline of fd{fd}");
    case Violation::TimerWithoutPoller:
      return values.say(
          "violation.timer_without_poller",
          "every P is idle and a timer of P{p} is due at {due_ns} ns, but no thread is in the poller");
    case Violation::PollerSleepsPastTimer:
      return values.say("violation.poller_sleeps_past_timer",
                        "every P is idle and a timer of P{p} is due at {due_ns} ns, but M{m} will sleep past "
                        "it in the poller");
    case Violation::RunsInStoppedWorld:
      return values.say("violation.runs_in_stopped_world", "G{g} runs while the world is stopped");
    case Violation::LeavesWorldStopped:
      return values.say("violation.leaves_world_stopped",
                        "G{g} leaves its thread without having restarted the world");
    case Violation::PChangesInStoppedWorld:
      return values.say("violation.p_changes_in_stopped_world", "P{p} changes while the world is stopped");
    case Violation::PStopsUnasked:
      return values.say("violation.p_stops_unasked", "P{p} stops, but nobody is stopping the world");
    case Violation::PResumesEarly:
      return values.say("violation.p_resumes_early", "P{p} goes on before the world is restarted");
    case Violation::TimerFiresInStoppedWorld:
      return values.say("violation.timer_fires_in_stopped_world", "a timer fires while the world is stopped");
    case Violation::StopOutOfOrder:
      return values.say("violation.stop_out_of_order",
                        "the world is {phase}, so it must next be {expected}, not {claimed}");
    case Violation::OtherStopper:
      return values.say("violation.other_stopper", "it is G{g} that is stopping the world, not G{claimed_g}");
    case Violation::PRunsInStoppedWorld:
      return values.say("violation.p_runs_in_stopped_world",
                        "the world counts as stopped, but P{p} is {status}");
    case Violation::GomaxprocsOutsideRestart:
      return values.say("violation.gomaxprocs_outside_restart",
                        "GOMAXPROCS changes outside a restart of the world");
    case Violation::SweepBeforeMark:
      return values.say("violation.sweep_before_mark", "cycle {cycle} is swept before it has been marked");
    case Violation::GcOutOfOrder:
      return values.say("violation.gc_out_of_order",
                        "cycle {cycle} is {phase} after cycle {last_cycle} was {last_phase}");
    case Violation::MarkingChangesInRunningWorld:
      return values.say("violation.marking_changes_in_running_world",
                        "marking begins or ends while the world is running");
    case Violation::MarkingEndsUnderWorker:
      return values.say("violation.marking_ends_under_worker", "marking ends while a {role} worker is at it");
    case Violation::GcWorkNotBegun:
      return values.say("violation.gc_work_not_begun", "G{g} ends {role} work that it has not begun");
    case Violation::GcWorkBegunTwice:
      return values.say("violation.gc_work_begun_twice", "G{g} is at {role} work already");
    case Violation::MarkOutsideCycle:
      return values.say("violation.mark_outside_cycle", "G{g} marks outside the two stops of a cycle");
    case Violation::TooManyDedicatedWorkers:
      return values.say("violation.too_many_dedicated_workers", "all {dedicated} dedicated places are taken");
    case Violation::TooManyIdleWorkers:
      return values.say("violation.too_many_idle_workers",
                        "{working} idle workers are marking already, beside {dedicated} dedicated places");
    case Violation::ThreadLockedToOther:
      return values.say("violation.thread_locked_to_other", "M{m} is locked to G{g}");
    case Violation::GoroutineLockedToOther:
      return values.say("violation.goroutine_locked_to_other", "G{g} is locked to M{m}");
    case Violation::LeavesLockedGoroutine:
      return values.say("violation.leaves_locked_goroutine", "M{m} leaves G{g}, to which it is locked");
    case Violation::LockedWaitWithoutLock:
      return values.say("violation.locked_wait_without_lock",
                        "M{m} waits for a goroutine, but is locked to none");
    case Violation::RetakeUnfinished:
      return values.say("violation.retake_unfinished", "M{m} has not taken P{p}");
    case Violation::RetakeUnannounced:
      return values.say("violation.retake_unannounced", "P{p} is taken without a look at its system call");
    case Violation::NotSysmon:
      return values.say("violation.not_sysmon", "M{m} is not sysmon");
    case Violation::EarlyPreemption:
      return values.say("violation.early_preemption",
                        "sysmon asks for preemption after {age_ns} ns, but the time slice is {slice_ns} ns");
    case Violation::RetakeOutsideCall:
      return values.say("violation.retake_outside_call",
                        "P{p} is taken, but is not held by G{g} in a system call");
    case Violation::RetakeOverlaps:
      return values.say("violation.retake_overlaps", "M{m} has not taken the P before");
    case Violation::EarlyRetake:
      return values.say("violation.early_retake",
                        "sysmon takes P{p} after {age_ns} ns, with nothing queued on it and others to spare");
    case Violation::MutexLockedTwice:
      return values.say("violation.mutex_locked_twice", "mutex {mutex} is locked already");
    case Violation::MutexNotLocked:
      return values.say("violation.mutex_not_locked", "mutex {mutex} is not locked");
    case Violation::WriterNotAlone:
      return values.say("violation.writer_not_alone", "a writer does not have mutex {mutex} to itself");
    case Violation::PoolOverfull:
      return values.say("violation.pool_overfull", "all {size} places of pool {pool} are taken already");
    case Violation::PoolPlaceNotTaken:
      return values.say("violation.pool_place_not_taken", "no place of pool {pool} is taken");
    case Violation::JobsOverlap:
      return values.say("violation.jobs_overlap", "G{g} does not end each job before it begins the next");
    case Violation::ChannelLengthJumps:
      return values.say("violation.channel_length_jumps",
                        "channel {channel} goes from {from} values to {to}");
    case Violation::RequestNeverStarted:
      return values.say("violation.request_never_started",
                        "a request ends on connection {connection}, which has none under way");
    case Violation::RequestNeverWaited:
      return values.say("violation.request_never_waited",
                        "a request of client group {group} stops waiting at the client, where none waits");
    case Violation::ListedTwice:
      return values.say("violation.listed_twice", "fd{fd} is in the ready list already");
    case Violation::NotListed:
      return values.say("violation.not_listed", "fd{fd} is not in the ready list");
    case Violation::ThrottledTwice:
      return values.say("violation.throttled_twice", "the process is throttled already");
    case Violation::NotThrottled:
      return values.say("violation.not_throttled", "the process is not throttled");
    case Violation::TraceWithoutScenario:
      return values.say("violation.trace_without_scenario",
                        "the trace carries no scenario, so it has no steps to compare");
    case Violation::RecordedWithoutScenario:
      return values.say("violation.recorded_without_scenario",
                        "the recorded trace carries no scenario, so it has no steps to compare");
    case Violation::WorkloadsDiffer:
      return values.say("violation.workloads_differ", "the workloads differ at {path}");
    case Violation::SeedsDiffer:
      return values.say("violation.seeds_differ",
                        "the seed is {seed}, but {recorded_seed} in the recorded trace");
    case Violation::ActorBeginsTwice:
      return values.say("violation.actor_begins_twice", "an actor begins a second time");
    case Violation::MarkDiffers:
      return values.say("violation.mark_differs",
                        "step {number} of {actor} notes another label or index than in the recorded trace");
    case Violation::StepDiffers:
      return values.say("violation.step_differs",
                        "step {number} of {actor} is {step}, but in the recorded trace {recorded_step}");
    case Violation::RequestDiffers:
      return values.say("violation.request_differs",
                        "request {number} of connection {connection} sends {bytes} bytes for {reply} in the "
                        "recorded trace");
    case Violation::ExitsEarly:
      return values.say("violation.exits_early", "{omission} before it exits");
    case Violation::RecordedExitsEarly:
      return values.say("violation.recorded_exits_early", "in the recorded trace {omission}");
    case Violation::PartialRun:
      return values.say("violation.partial_run", "{omission}, and the run is partial");
    case Violation::RecordedPartialRun:
      return values.say("violation.recorded_partial_run",
                        "in the recorded trace {omission}, and the run is partial");
    case Violation::EndsEarly:
      return values.say("violation.ends_early", "{omission}, and the run ends as {outcome}");
    case Violation::RecordedEndsEarly:
      return values.say("violation.recorded_ends_early",
                        "in the recorded trace {omission}, and the run ends as {outcome}");
    case Violation::NoSteps:
      return values.say("violation.no_steps",
                        "no goroutine completes a step, so there is nothing to compare");
    case Violation::DurationTooShort:
      return values.say("violation.duration_too_short",
                        "only {compared} of the goroutines' {steps} steps could be compared: {run} ends at "
                        "{end_ns}, and most of them come later; give both runs the same duration");
    case Violation::TimingDivergesEarly:
      return values.say("violation.timing_diverges_early",
                        "only {compared} of the goroutines' {steps} steps could be compared: a match needs a "
                        "tenth, and timing sent the runs different ways before that");
    case Violation::OneRunEndsTooSoon:
      return values.say("violation.one_run_ends_too_soon",
                        "only {compared} of the goroutines' {steps} steps could be compared: a match needs a "
                        "tenth, and one run ended before it had come that far");
    case Violation::OutsideTolerance:
      return values.say("violation.outside_tolerance", "{path} differs by {gap}, and {tolerance} is allowed");
    case Violation::OnlyOneRunStuck:
      return values.say("violation.only_one_run_stuck",
                        "{run} ends as {outcome}, and {other_run} does not: {omission}");
    case Violation::RunHangs:
      return values.say("violation.run_hangs",
                        "{run} hangs: {omission}, which going by {other_run} was due at {due_ns}, "
                        "{overdue_ns} before the end");
    case Violation::EventOfOtherPoller:
      return values.say("violation.event_of_other_poller",
                        "this event belongs to another poller than the run's");
    case Violation::SetChangesDuringPoll:
      return values.say("violation.set_changes_during_poll",
                        "M{m} uses the set while the kernel has it from M{polling_m}");
    case Violation::WrongSetEntry:
      return values.say("violation.wrong_set_entry", "fd{fd} is not entry {place} of the set");
    case Violation::WrongSetSize:
      return values.say("violation.wrong_set_size", "the set has {size} sockets, not {claimed}");
    case Violation::EventsWithoutScan:
      return values.say("violation.events_without_scan",
                        "M{m} has events from poll, but has not passed it the set");
    case Violation::EventNotArmed:
      return values.say("violation.event_not_armed",
                        "poll reports what the entry of fd{fd} does not ask for");
    case Violation::ParksUnarmed:
      return values.say("violation.parks_unarmed",
                        "G{g} is parked on fd{fd}, but the set does not ask for that direction");
    case Violation::SecondOperation:
      return values.say("violation.second_operation",
                        "G{g} begins an operation on fd{fd}, where that of G{earlier_g} is still under way");
    case Violation::NoSuchOperation:
      return values.say("violation.no_such_operation", "G{g} has no {call} under way on fd{fd}");
    case Violation::CompletesUnsubmitted:
      return values.say("violation.completes_unsubmitted",
                        "the {call} on fd{fd} completes, but the kernel does not have it");
    case Violation::CompletesBeyondBuffer:
      return values.say("violation.completes_beyond_buffer",
                        "the {call} on fd{fd} moves {moved} bytes with a buffer of {size}");
    case Violation::EventWithoutCompletion:
      return values.say("violation.event_without_completion",
                        "a poll has an event for fd{fd}, but no operation has completed there");
    case Violation::WaitsWithoutOperation:
      return values.say("violation.waits_without_operation",
                        "G{g} waits on fd{fd} with no operation under way, so nothing will wake it");
    case Violation::EndsBeforeCompletion:
      return values.say("violation.ends_before_completion",
                        "G{g} goes on while the kernel still has its {call} on fd{fd}, and its buffer");
    case Violation::FreeDuringOperation:
      return values.say("violation.free_during_operation",
                        "fd{fd} is being closed while the operation of G{g} is under way");
    case Violation::ResultChanged:
      return values.say("violation.result_changed",
                        "G{g} takes another result than the one with which its {call} on fd{fd} completed");
    case Violation::CancelledTwice:
      return values.say("violation.cancelled_twice", "G{g} cancels its operation on fd{fd} a second time");
    case Violation::CancelsWithoutCause:
      return values.say(
          "violation.cancels_without_cause",
          "G{g} cancels its operation on fd{fd}, though no deadline has passed and the socket is open");
    case Violation::CancellationLost:
      return values.say("violation.cancellation_lost",
                        "G{g} cancelled its {call} on fd{fd} too late, but reports an error: what the kernel "
                        "had done is lost");
    case Violation::WrongSubmissionSize:
      return values.say("violation.wrong_submission_size",
                        "the submission queue has {entries} entries, not {claimed}");
    case Violation::SubmissionStranded:
      return values.say("violation.submission_stranded",
                        "an entry for fd{fd} lies in the submission queue, while M{m} sleeps in the poller "
                        "and nobody will submit it");
  }
  unknownEnumerator();
}

}  // namespace gmpsim
