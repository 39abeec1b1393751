// The sentences about Ps, Ms, sysmon and timers.
#include "report/narration/narrator.hpp"

namespace gmpsim::narration {
namespace {

std::string requesterName(Requester by) {
  switch (by) {
    case Requester::Sysmon:
      return say("noun.requester.sysmon", "sysmon");
    case Requester::StopTheWorld:
      return say("noun.requester.stop_the_world", "a stop of the world");
    case Requester::ForEachP:
      return say("noun.requester.for_each_p", "a GC step that every P must take");
    case Requester::GcWorker:
      return say("noun.requester.gc_worker", "a GC worker");
    case Requester::SyscallExit:
      return say("noun.requester.syscall_exit", "a goroutine that is back from its own system call");
  }
  unknownEnumerator();
}

std::string pStateClause(const Narrator& narrator, const ev::PState& state) {
  const bool fromIdle = state.from == PStatus::Idle;
  switch (state.to) {
    case PStatus::Dead:
      return narrator.say("event.p_state.dead", "{p} is removed");
    case PStatus::Stopped:
      return narrator.say("event.p_state.stopped", "{p} stops");
    case PStatus::Idle:
      return narrator.say("event.p_state.idle", "{p} becomes idle");
    case PStatus::Loose:
      return fromIdle ? narrator.say("event.p_state.off_idle_list", "{m} takes {p} off the list of idle Ps")
                      : narrator.say("event.p_state.loose", "{p} is free for another thread to take");
    case PStatus::Running:
      return fromIdle ? narrator.say("event.p_state.takes_idle", "{m} takes the idle {p}")
                      : narrator.say("event.p_state.running", "{m} now holds {p}");
  }
  unknownEnumerator();
}

// "M0 wakes thread M1 and hands it P2".
std::string startClause(const Narrator& narrator, const ev::MStart& start) {
  const std::string thread = mName(start.target);
  if (start.given == kNoP) {
    return start.created ? narrator.say("event.m_start.creates", "{m} creates thread {0}", thread)
                         : narrator.say("event.m_start.wakes", "{m} wakes thread {0}", thread);
  }
  return start.created ? narrator.say("event.m_start.creates_with_p",
                                      "{m} creates thread {0} and hands it {1}", thread, pName(start.given))
                       : narrator.say("event.m_start.wakes_with_p", "{m} wakes thread {0} and hands it {1}",
                                      thread, pName(start.given));
}

// `age` is not the length of this call, so it is told only where it decided the matter, and as what it is.
std::string whyRetaken(const Narrator& narrator, const ev::Retake& retake) {
  if (retake.queued) return narrator.say("event.retake.queued", "other goroutines are waiting for {p}");
  if (retake.spare == 0)
    return narrator.say("event.retake.none_spare", "no other P is free to take new work");
  return narrator.say("event.retake.long_call", "it has seen no new call begin on {p} for {0}",
                      formatDuration(retake.age));
}

std::string timerName(const Narrator& narrator, const ev::Timer& timer) {
  switch (timer.timer) {
    case TimerKind::Sleep:
      return narrator.say("event.timer.name.sleep", "{g}'s sleep timer");
    case TimerKind::Select:
      return narrator.say("event.timer.name.select", "{g}'s select timer");
    case TimerKind::ReadDeadline:
      return narrator.say("event.timer.name.read_deadline", "the timer of a read deadline");
    case TimerKind::WriteDeadline:
      return narrator.say("event.timer.name.write_deadline", "the timer of a write deadline");
  }
  unknownEnumerator();
}

std::string tellTimerFired(const Narrator& narrator, const ev::Timer& timer) {
  const std::string name = timerName(narrator, timer);
  const std::string fires =
      timer.round == 0
          ? narrator.say("event.timer.fired", "{0} fires on {1}", name, pName(timer.owner))
          : narrator.say("event.timer.fired_by_thief", "{m}, looking for work, fires {0} on behalf of {1}",
                         name, pName(timer.owner));
  const bool late = timer.when >= 0 && timer.when < narrator.event.t;
  return late ? narrator.say("event.timer.fired_late", "{0}, {1} late", fires,
                             formatDuration(narrator.event.t - timer.when))
              : fires;
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::Procs& procs) {
  return narrator.say(
      "event.procs", "GOMAXPROCS is {0}: that is the number of Ps, and so of goroutines that can run at once",
      procs.count);
}

std::string tell(const Narrator& narrator, const ev::PState& state) {
  if (state.from == PStatus::Dead && state.to != PStatus::Running)
    return narrator.say("event.p_state.created", "{p} is created; a thread must hold a P to run goroutines");
  std::string clause = pStateClause(narrator, state);
  switch (state.cause) {
    case PCause::Acquire:
    case PCause::Claim:
      return state.to == PStatus::Running
                 ? narrator.say("event.p_cause.acquire", "{0}, so it can run goroutines", clause)
                 : clause;
    case PCause::NoWork:
      return narrator.say("event.p_cause.no_work", "{0}, because {m} has found no work for it", clause);
    case PCause::Handoff:
      return narrator.say("event.p_cause.handoff", "{0}, since the thread that had it cannot use it", clause);
    case PCause::Retake:
      return narrator.say("event.p_cause.retake", "{0}, since the thread that had it is in a system call",
                          clause);
    case PCause::LockedThread:
      return narrator.say("event.p_cause.locked_thread",
                          "{0}, because of a goroutine that is locked to its thread", clause);
    case PCause::StopTheWorld:
      return narrator.say("event.p_cause.stop_the_world", "{0}, because the world is stopping", clause);
    case PCause::StartTheWorld:
      return narrator.say("event.p_cause.start_the_world", "{0}, as the scheduler sets the Ps going", clause);
    case PCause::Resize:
      return narrator.say("event.p_cause.resize", "{0}, as GOMAXPROCS changes", clause);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::MStart& start) {
  const std::string clause = startClause(narrator, start);
  switch (start.cause) {
    case StartCause::Boot:
      return narrator.say("event.m_start.boot", "the process starts with one thread, {0}",
                          mName(start.target));
    case StartCause::Sysmon:
      return narrator.say("event.m_start.sysmon",
                          "{0} to be sysmon, the monitor that watches the other threads and needs no P",
                          clause);
    case StartCause::Wakep:
      return narrator.say("event.m_start.wakep", "{0}, because that P was idle and there may be work for it",
                          clause);
    case StartCause::Handoff:
      if (start.spinning)
        return narrator.say("event.m_start.handoff_spinning", "{0}, so that some thread is looking for work",
                            clause);
      return narrator.say("event.m_start.handoff", "{0}, so that the P does not go unused", clause);
    case StartCause::Inject:
      return narrator.say("event.m_start.inject", "{0}, to run a goroutine that has just woken", clause);
    case StartCause::StartTheWorld:
      return narrator.say("event.m_start.start_the_world", "{0}, as the world restarts", clause);
    case StartCause::LockedThread:
      return narrator.say("event.m_start.locked_thread", "{0}, to run the goroutine that is locked to it",
                          clause);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::MState& state) {
  switch (state.to) {
    case MStatus::Exited:
      return narrator.say("event.m_state.exited", "thread {m} exits");
    case MStatus::Starting:
      return narrator.say("event.m_state.starting", "thread {m} is starting");
    case MStatus::Active:
      return narrator.say("event.m_state.active", "thread {m} is awake");
    case MStatus::Parked:
      return narrator.say("event.m_state.parked", "thread {m} sleeps until another hands it a P");
    case MStatus::LockedWait:
      return narrator.say("event.m_state.locked_wait",
                          "thread {m} sleeps until the goroutine locked to it can run");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::MSpin& spin) {
  switch (spin.cause) {
    case SpinCause::Search:
      return narrator.say(
          "event.spin.search",
          "{m} has no work, so it starts spinning: it stays awake to look for goroutines on other Ps");
    case SpinCause::NeedSpinning:
      return narrator.say(
          "event.spin.need_spinning",
          "{m} starts spinning to look for work, because another thread had some and found no idle P for it");
    case SpinCause::Recheck:
      return narrator.say("event.spin.recheck",
                          "{m} starts spinning again, because its last look before sleeping showed new work");
    case SpinCause::AfterPoll:
      return narrator.say("event.spin.after_poll",
                          "{m} is back from waiting for the network, and spins again to look for work");
    case SpinCause::FoundWork:
      return narrator.say("event.spin.found_work", "{m} has found work, so it stops spinning");
    case SpinCause::GaveUp:
      return narrator.say("event.spin.gave_up",
                          "{m} has found no work, so it stops spinning and wastes no more CPU");
    case SpinCause::WorldStop:
      return narrator.say("event.spin.world_stop", "{m} stops spinning, because the world is stopping");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Sysmon& sysmon) {
  const std::string delay = formatDuration(sysmon.delay);
  if (sysmon.deep)
    return narrator.say("event.sysmon.deep",
                        "no P is running, so sysmon has nothing to watch, and sleeps for up to {0}", delay);
  return narrator.say("event.sysmon.delay", "sysmon now sleeps {0} between its checks on the Ps", delay);
}

std::string tell(const Narrator& narrator, const ev::Preempt& preempt) {
  if (preempt.by != Requester::Sysmon)
    return narrator.say("event.preempt.for_request", "{m} asks {g} to stop running, for {0}",
                        requesterName(preempt.by));
  return narrator.say(
      "event.preempt.by_sysmon",
      "sysmon has seen no new time slice begin on {p} for {0}, so it asks {g} to stop and let others run",
      formatDuration(preempt.age));
}

std::string tell(const Narrator& narrator, const ev::Retake& retake) {
  if (retake.by != Requester::Sysmon)
    return narrator.say("event.retake.for_request",
                        "{m} takes {p} away from {g}, which is in a system call, for {0}",
                        requesterName(retake.by));
  if (narrator.header.source == Source::Go)
    return narrator.say("event.retake.unexplained",
                        "sysmon takes {p} away from {g}, which is in a system call");
  const std::string why = whyRetaken(narrator, retake);
  if (retake.overdue)
    return narrator.say(
        "event.retake.overdue",
        "sysmon takes {p} away from {g}, which is in a system call: {0}, and the time slice is over", why);
  return narrator.say("event.retake.by_sysmon",
                      "sysmon takes {p} away from {g}, which is in a system call: {0}", why);
}

std::string tell(const Narrator& narrator, const ev::Hold& hold) {
  const std::string time = formatDuration(hold.duration);
  switch (hold.point) {
    case Point::BeforeWait:
      return narrator.say(
          "event.hold.before_wait",
          "to bring a race about, the scenario pauses {m} for {0} between EAGAIN and the wait", time);
    case Point::BeforeAnnounce:
      return narrator.say(
          "event.hold.before_announce",
          "to bring a race about, the scenario pauses {m} for {0} just before it stores pdWait", time);
    case Point::BeforeParkCommit:
      return narrator.say("event.hold.before_park_commit",
                          "to bring a race about, the scenario pauses {m} for {0} just before it replaces "
                          "pdWait with the goroutine",
                          time);
    case Point::AfterHarvest:
      return narrator.say("event.hold.after_harvest",
                          "to bring a race about, the scenario pauses {m} for {0} between {wait} and "
                          "waking the goroutines",
                          time);
    case Point::BeforeSteal:
      return narrator.say("event.hold.before_steal",
                          "to bring a race about, the scenario pauses {m} for {0} before it steals", time);
    case Point::BeforeReleaseP:
      return narrator.say("event.hold.before_release_p",
                          "to bring a race about, the scenario pauses {m} for {0} before it gives up its P",
                          time);
    case Point::BeforeBlockingPoll:
      return narrator.say("event.hold.before_blocking_poll",
                          "to bring a race about, the scenario pauses {m} for {0} before it blocks in {wait}",
                          time);
    case Point::BeforeCancel:
      return narrator.say(
          "event.hold.before_cancel",
          "to bring a race about, the scenario pauses {m} for {0} just before it cancels the operation",
          time);
    case Point::AfterIdleCount:
      return narrator.say(
          "event.hold.after_idle_count",
          "to bring a race about, the scenario pauses {m} for {0} after it has counted the idle Ps", time);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Timer& timer) {
  switch (timer.op) {
    case TimerOp::Armed:
      return narrator.say("event.timer.armed", "{0} is set for {2}, among {1}'s timers",
                          timerName(narrator, timer), pName(timer.owner), formatInstant(timer.when));
    case TimerOp::Stopped:
      return narrator.say("event.timer.stopped", "{0} is stopped", timerName(narrator, timer));
    case TimerOp::Fired:
      return tellTimerFired(narrator, timer);
    case TimerOp::Moved:
      return narrator.say("event.timer.moved", "{0} moves to {1}, because its P is removed",
                          timerName(narrator, timer), pName(timer.owner));
  }
  unknownEnumerator();
}

}  // namespace gmpsim::narration
