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
      return say("noun.requester.for_each_p", "the collector's visit to every P");
    case Requester::GcWorker:
      return say("noun.requester.gc_worker", "a GC worker");
    case Requester::SyscallExit:
      return say("noun.requester.syscall_exit", "a return from a system call");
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
      return narrator.say("event.p_state.idle", "{p} goes on the idle list");
    case PStatus::Loose:
      return fromIdle ? narrator.say("event.p_state.off_idle_list", "{m} takes {p} off the idle list")
                      : narrator.say("event.p_state.loose", "{p} is free to be handed on");
    case PStatus::Running:
      return fromIdle ? narrator.say("event.p_state.takes_idle", "{m} takes the idle {p}")
                      : narrator.say("event.p_state.running", "{m} acquires {p}");
  }
  unknownEnumerator();
}

// "M1 with P2, spinning".
std::string startedThread(const ev::MStart& start) {
  std::string thread = mName(start.target);
  if (start.given != kNoP) thread = say("noun.thread_with_p", "{} with {}", thread, pName(start.given));
  return start.spinning ? say("noun.spinning_thread", "{}, spinning", thread) : thread;
}

// `age` is not the length of this call, so it is told only where it decided the matter, and as what it is.
std::string whyRetaken(const Narrator& narrator, const ev::Retake& retake) {
  if (retake.queued) return narrator.say("event.retake.queued", "{p} has goroutines queued");
  if (retake.spare == 0) return narrator.say("event.retake.none_spare", "no other P is idle and no M spins");
  return narrator.say("event.retake.long_call", "it has noted no new call on {p} for {0}",
                      formatDuration(retake.age));
}

std::string timerName(const Narrator& narrator, const ev::Timer& timer) {
  switch (timer.timer) {
    case TimerKind::Sleep:
      return narrator.say("event.timer.name.sleep", "{g}'s sleep timer");
    case TimerKind::Select:
      return narrator.say("event.timer.name.select", "{g}'s select timer");
    case TimerKind::ReadDeadline:
      return narrator.say("event.timer.name.read_deadline", "the read deadline timer of pollDesc {0}",
                          timer.pd);
    case TimerKind::WriteDeadline:
      return narrator.say("event.timer.name.write_deadline", "the write deadline timer of pollDesc {0}",
                          timer.pd);
  }
  unknownEnumerator();
}

std::string tellTimerFired(const Narrator& narrator, const ev::Timer& timer) {
  const std::string name = timerName(narrator, timer);
  const std::string fires =
      timer.round == 0 ? narrator.say("event.timer.fired", "{0} fires on {1}", name, pName(timer.owner))
                       : narrator.say("event.timer.fired_by_thief", "{m}, out stealing, fires {0} for {1}",
                                      name, pName(timer.owner));
  const bool late = timer.when >= 0 && timer.when < narrator.event.t;
  return late ? narrator.say("event.timer.fired_late", "{0}, {1} late", fires,
                             formatDuration(narrator.event.t - timer.when))
              : fires;
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::Procs& procs) {
  return narrator.say("event.procs", "GOMAXPROCS is {0}", procs.count);
}

std::string tell(const Narrator& narrator, const ev::PState& state) {
  if (state.from == PStatus::Dead && state.to != PStatus::Running)
    return narrator.say("event.p_state.created", "{p} is created");
  std::string clause = pStateClause(narrator, state);
  switch (state.cause) {
    case PCause::Acquire:
    case PCause::Claim:
      return clause;
    case PCause::NoWork:
      return narrator.say("event.p_cause.no_work", "{0}, having no work", clause);
    case PCause::Handoff:
      return narrator.say("event.p_cause.handoff", "{0}, in a handoff", clause);
    case PCause::Retake:
      return narrator.say("event.p_cause.retake", "{0}, taken from a system call", clause);
    case PCause::LockedThread:
      return narrator.say("event.p_cause.locked_thread",
                          "{0}, because of a goroutine that is locked to its thread", clause);
    case PCause::StopTheWorld:
      return narrator.say("event.p_cause.stop_the_world", "{0}, because the world is stopping", clause);
    case PCause::StartTheWorld:
      return narrator.say("event.p_cause.start_the_world", "{0}, as the world restarts", clause);
    case PCause::Resize:
      return narrator.say("event.p_cause.resize", "{0}, as GOMAXPROCS changes", clause);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::MStart& start) {
  const std::string clause =
      start.created
          ? narrator.say("event.m_start.creates", "{m} creates the thread {0}", startedThread(start))
          : narrator.say("event.m_start.wakes", "{m} wakes {0}", startedThread(start));
  switch (start.cause) {
    case StartCause::Boot:
      return narrator.say("event.m_start.boot", "the process starts with the thread {0}",
                          mName(start.target));
    case StartCause::Sysmon:
      return narrator.say("event.m_start.sysmon", "{0} to be sysmon", clause);
    case StartCause::Wakep:
      return narrator.say("event.m_start.wakep", "{0}, because there may be work for an idle P", clause);
    case StartCause::Handoff:
      return narrator.say("event.m_start.handoff", "{0}, in a handoff", clause);
    case StartCause::Inject:
      return narrator.say("event.m_start.inject", "{0}, for goroutines just woken", clause);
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
      return narrator.say("event.m_state.exited", "{m} exits");
    case MStatus::Starting:
      return narrator.say("event.m_state.starting", "{m} is starting");
    case MStatus::Active:
      return narrator.say("event.m_state.active", "{m} is awake");
    case MStatus::Parked:
      return narrator.say("event.m_state.parked", "{m} sleeps until it is given a P");
    case MStatus::LockedWait:
      return narrator.say("event.m_state.locked_wait", "{m} sleeps until the goroutine locked to it can run");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::MSpin& spin) {
  switch (spin.cause) {
    case SpinCause::Search:
      return narrator.say(
          "event.spin.search",
          "{m} starts spinning to look for work: with {0} and {1}, under half of the busy Ps have a spinner",
          counted::spinningMs(spin.spinning), counted::idlePs(spin.idle));
    case SpinCause::NeedSpinning:
      return narrator.say("event.spin.need_spinning", "{m} starts spinning, because a waker found no idle P");
    case SpinCause::Recheck:
      return narrator.say("event.spin.recheck", "{m} spins again, having seen work in its last look");
    case SpinCause::AfterPoll:
      return narrator.say("event.spin.after_poll", "{m} spins again after the blocking poll");
    case SpinCause::FoundWork:
      return narrator.say("event.spin.found_work", "{m} stops spinning, having found work");
    case SpinCause::GaveUp:
      return narrator.say("event.spin.gave_up", "{m} stops spinning, having found nothing");
    case SpinCause::WorldStop:
      return narrator.say("event.spin.world_stop", "{m} stops spinning, because the world is stopping");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Sysmon& sysmon) {
  const std::string delay = formatDuration(sysmon.delay);
  if (sysmon.deep)
    return narrator.say("event.sysmon.deep", "no P is running, so sysmon sleeps for up to {0}", delay);
  return narrator.say("event.sysmon.delay", "sysmon now sleeps {0} between rounds", delay);
}

std::string tell(const Narrator& narrator, const ev::Preempt& preempt) {
  if (preempt.by != Requester::Sysmon)
    return narrator.say("event.preempt.for_request", "{m} asks {g} to stop, for {0}",
                        requesterName(preempt.by));
  return narrator.say("event.preempt.by_sysmon",
                      "sysmon has noted no new time slice on {p} for {0}, and asks {g} to stop",
                      formatDuration(preempt.age));
}

std::string tell(const Narrator& narrator, const ev::Retake& retake) {
  if (retake.by != Requester::Sysmon)
    return narrator.say("event.retake.for_request", "{m} takes {p} from {g}'s system call, for {0}",
                        requesterName(retake.by));
  if (narrator.header.source == Source::Go)
    return narrator.say("event.retake.unexplained", "sysmon takes {p} from {g}'s system call");
  const std::string why = whyRetaken(narrator, retake);
  if (retake.overdue)
    return narrator.say("event.retake.overdue",
                        "sysmon takes {p} from {g}'s system call: {0}, and the time slice is over", why);
  return narrator.say("event.retake.by_sysmon", "sysmon takes {p} from {g}'s system call: {0}", why);
}

std::string tell(const Narrator& narrator, const ev::Hold& hold) {
  const std::string time = formatDuration(hold.duration);
  switch (hold.point) {
    case Point::BeforeWait:
      return narrator.say("event.hold.before_wait",
                          "the scenario holds {m} for {0} between EAGAIN and the wait", time);
    case Point::BeforeAnnounce:
      return narrator.say("event.hold.before_announce",
                          "the scenario holds {m} for {0} before it sets the word to wait", time);
    case Point::BeforeParkCommit:
      return narrator.say("event.hold.before_park_commit",
                          "the scenario holds {m} for {0} before it commits the park", time);
    case Point::AfterHarvest:
      return narrator.say("event.hold.after_harvest",
                          "the scenario holds {m} for {0} between epoll_wait and waking the waiters", time);
    case Point::BeforeSteal:
      return narrator.say("event.hold.before_steal", "the scenario holds {m} for {0} before it steals", time);
    case Point::BeforeReleaseP:
      return narrator.say("event.hold.before_release_p",
                          "the scenario holds {m} for {0} before it gives up its P", time);
    case Point::BeforeBlockingPoll:
      return narrator.say("event.hold.before_blocking_poll",
                          "the scenario holds {m} for {0} before the blocking poll", time);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Timer& timer) {
  switch (timer.op) {
    case TimerOp::Armed:
      return narrator.say("event.timer.armed", "{0} is set on {1} for {2}", timerName(narrator, timer),
                          pName(timer.owner), formatInstant(timer.when));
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
